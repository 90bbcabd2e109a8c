/** A number whose digits a double would change, such as 9007199254740993 or 1.50. */
export class ExactNumber {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Json = null | boolean | number | ExactNumber | string | readonly Json[] | JsonObject;

/** A member that is `undefined` is absent, and is left out when written. */
export type JsonObject = { readonly [key: string]: Json | undefined };

export function isArray(value: Json | undefined): value is readonly Json[] {
  return Array.isArray(value);
}

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !isArray(value) && !(value instanceof ExactNumber);
}

export function asObject(value: Json | undefined): JsonObject | undefined {
  return isObject(value) ? value : undefined;
}

export function asArray(value: Json | undefined): readonly Json[] | undefined {
  return isArray(value) ? value : undefined;
}

export function asString(value: Json | undefined): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** The nearest double. Compare with `sameJson` where every digit counts. */
export function asNumber(value: Json | undefined): number | undefined {
  if (value instanceof ExactNumber) return Number(value.text);
  return typeof value === 'number' ? value : undefined;
}

export function stringsIn(value: Json | undefined): string[] {
  return asArray(value)?.filter((item) => typeof item === 'string') ?? [];
}

export function objectsIn(value: Json | undefined): JsonObject[] {
  return asArray(value)?.filter(isObject) ?? [];
}

/** Follows own members only, so that a key such as "constructor" finds nothing inherited. */
export function at(value: Json | undefined, ...path: readonly string[]): Json | undefined {
  let current = value;
  for (const key of path) {
    if (!isObject(current) || !Object.hasOwn(current, key)) return undefined;
    current = current[key];
  }
  return current;
}

export function members(value: Json | undefined): [key: string, value: Json][] {
  if (!isObject(value)) return [];
  const entries: [string, Json][] = [];
  for (const key of Object.keys(value)) {
    const item = value[key];
    if (item !== undefined) entries.push([key, item]);
  }
  return entries;
}

export function without(object: JsonObject, ...keys: readonly string[]): JsonObject {
  return Object.fromEntries(members(object).filter(([key]) => !keys.includes(key)));
}
