import { at, isArray, isObject, type Json, members } from './json.ts';

export function formatPointer(path: readonly (string | number)[]): string {
  return path.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

/** The same place in every element of a list. */
export function withAnyIndex(pointer: string): string {
  return pointer.replace(/\/\d+(?=\/|$)/g, '/*');
}

/** The steps of an RFC 6901 pointer, or `undefined` if it is not one. */
export function parsePointer(pointer: string): string[] | undefined {
  if (pointer !== '' && !pointer.startsWith('/')) return undefined;
  return pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function resolvePath(root: Json | undefined, path: readonly string[]): Json | undefined {
  return path.reduce((value, step) => (isArray(value) ? value[Number(step)] : at(value, step)), root);
}

/** A copy without what `path` points at. The step `*` stands for every key or index. */
export function omitPath(value: Json, [step, ...rest]: readonly string[]): Json {
  const isHit = (key: string): boolean => step === key || step === '*';
  if (isArray(value)) {
    // An element becomes null instead of being removed, so that later elements keep their index.
    return value.map((item, index) => {
      if (!isHit(String(index))) return item;
      return rest.length > 0 ? omitPath(item, rest) : null;
    });
  }
  if (!isObject(value)) return value;
  const kept = members(value).filter(([key]) => rest.length > 0 || !isHit(key));
  return Object.fromEntries(kept.map(([key, item]) => [key, isHit(key) ? omitPath(item, rest) : item]));
}
