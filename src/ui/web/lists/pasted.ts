import { asArray, at, isObject, type Json, members } from '../../../core/base/json.ts';
import type { EditableList } from './list.ts';

/** The items of a pasted list. It may also be a whole listing as MCP sends it, or one item alone. */
export function pastedItems({ path }: EditableList, pasted: Json): readonly Json[] {
  const key = path.split('/').at(-1) ?? '';
  const listing = at(pasted, 'result') ?? pasted;
  return asArray(at(listing, key) ?? at(listing, 'resourceTemplates') ?? listing) ?? [listing];
}

/** People paste from MCP, which writes `inputSchema` where the API has `input_schema`. */
export function inApiSpelling({ unsupported = [] }: EditableList, item: Json): Json {
  if (!isObject(item)) return item;
  const snakeCase = (key: string): string =>
    key.replace(/(?<=[a-z])[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  // What was pasted wins over what a field of the form began with.
  const isOverridden = (key: string): boolean =>
    Object.keys(item).some((other) => other !== key && snakeCase(other) === key);
  return Object.fromEntries(
    members(item)
      .filter(([key]) => !unsupported.includes(key) && !isOverridden(key))
      .map(([key, value]) => [snakeCase(key), value]),
  );
}

export function unsupportedIn({ unsupported = [] }: EditableList, items: readonly Json[]): string[] {
  return unsupported.filter((key) => items.some((item) => (at(item, key) ?? null) !== null));
}
