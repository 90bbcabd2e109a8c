import { asArray, asNumber, asString, at, isArray, isObject, type Json, stringsIn } from '../base/json.ts';
import { tryParseJson } from '../base/json-parse.ts';
import { parsePointer, resolvePath } from '../base/json-pointer.ts';

const MOST_SCHEMAS_VISITED = 1000;

export function typeOf(value: Json): string {
  if (value === null) return 'null';
  if (asNumber(value) !== undefined) return 'number';
  return isArray(value) ? 'array' : isObject(value) ? 'object' : typeof value;
}

/** A schema with those that it refers to or is combined from. */
export function branchesOf(schema: Json | undefined, root: Json | undefined): Json[] {
  const found = new Set<Json>(schema === undefined ? [] : [schema]);
  for (const branch of found) {
    if (found.size > MOST_SCHEMAS_VISITED) break;
    const reference = asString(at(branch, '$ref'));
    const path = reference?.startsWith('#') ? parsePointer(reference.slice(1)) : undefined;
    const referred = path && resolvePath(root, path);
    if (referred !== undefined) found.add(referred);
    for (const key of ['anyOf', 'oneOf', 'allOf'])
      for (const inner of asArray(at(branch, key)) ?? []) found.add(inner);
  }
  return [...found];
}

/** The JSON types that a schema names, or nothing if it names none. Integers count as numbers. */
export function typesOf(schema: Json | undefined, root: Json | undefined): Set<string> {
  const types = branchesOf(schema, root).flatMap((branch) => {
    const [type = null, constant] = [at(branch, 'type'), at(branch, 'const')];
    const values = constant === undefined ? (asArray(at(branch, 'enum')) ?? []) : [constant];
    return [...stringsIn(isArray(type) ? type : [type]), ...values.map(typeOf)];
  });
  return new Set(types.map((type) => (type === 'integer' ? 'number' : type)));
}

/** The schema of one argument, wherever the object's schema declares it. */
export function propertyOf(objectSchema: Json | undefined, name: string): Json | undefined {
  const branches = branchesOf(objectSchema, objectSchema);
  const declared = branches
    .map((branch) => at(branch, 'properties', name))
    .filter((schema) => schema !== undefined);
  return declared.length > 0 ? { anyOf: declared } : at(objectSchema, 'additionalProperties');
}

/**
 * Reads what a person typed as a value of one of `types`, or nothing if it is none of them.
 * Where text is allowed it stays text, so that a zip code keeps its zeros; without types, JSON is JSON.
 */
export function typedValue(text: string, types: ReadonlySet<string>): Json | undefined {
  const parsed = tryParseJson(text);
  if (types.size === 0) return parsed === undefined ? text : parsed;
  if (parsed !== undefined && typeof parsed !== 'string' && types.has(typeOf(parsed))) return parsed;
  return types.has('string') ? text : undefined;
}
