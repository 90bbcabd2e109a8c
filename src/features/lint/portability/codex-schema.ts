import {
  asString,
  at,
  isArray,
  isObject,
  type Json,
  type JsonObject,
  members,
} from '../../../core/base/json.ts';
import { parsePointer } from '../../../core/base/json-pointer.ts';
import { SchemaDocument } from '../../../core/schema/read/document.ts';
import { schemaNodes, UNIONS } from './schema-nodes.ts';

const DEFINITIONS = ['$defs', 'definitions'];
const KEPT = [
  ...UNIONS,
  '$ref',
  'type',
  'description',
  'enum',
  'const',
  'properties',
  'required',
  'additionalProperties',
  'items',
];

/** An input schema as Codex measures it: without the keywords that it drops, and without unused definitions. */
export function asCodexReads(root: JsonObject): JsonObject {
  const document = new SchemaDocument(root);
  const body = withKeptKeywords(root);
  const tables = new Map<string, Map<string, Json>>();
  const pending = [body];
  for (const part of pending) {
    for (const { schema } of schemaNodes(part)) {
      const reference = asString(at(schema, '$ref'));
      if (reference === undefined || typeof document.root === 'boolean') continue;
      const target = document.resolve(document.root, reference);
      // A reference into a definition keeps the whole of it.
      const [keyword = '', name = ''] = (typeof target === 'object' && parsePointer(target.pointer)) || [];
      const definition = at(root, keyword, name);
      const table = tables.get(keyword) ?? new Map<string, Json>();
      if (!DEFINITIONS.includes(keyword) || !isObject(definition) || table.has(name)) continue;
      const kept = withKeptKeywords(definition);
      tables.set(keyword, table.set(name, kept));
      pending.push(kept);
    }
  }
  const used = [...tables].map(([keyword, table]) => [keyword, Object.fromEntries(table)] as const);
  return { ...body, ...Object.fromEntries(used) };
}

function withKeptKeywords(root: JsonObject): JsonObject {
  const copies = new Map<Json, JsonObject>();
  const copyOf = (value: Json): Json => copies.get(value) ?? value;
  const copyAt = (keyword: string, value: Json): Json => {
    if (keyword === 'properties')
      return Object.fromEntries(members(value).map(([name, schema]) => [name, copyOf(schema)]));
    return isArray(value) ? value.map(copyOf) : copyOf(value);
  };
  // Backwards, so that a schema's parts are copied before it, at any depth.
  for (const { schema } of schemaNodes(root).toReversed()) {
    if (!isObject(schema)) continue;
    const kept = members(schema).filter(([keyword]) => KEPT.includes(keyword));
    copies.set(schema, Object.fromEntries(kept.map(([keyword, value]) => [keyword, copyAt(keyword, value)])));
  }
  return copies.get(root) ?? root;
}
