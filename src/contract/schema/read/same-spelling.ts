import { at, isArray, isObject, type Json, members } from '../../../base/json.ts';
import { resolvePath } from '../../../base/json-pointer.ts';
import { sameJson } from '../../../base/json-write.ts';
import { idOf, type SchemaTerm, type Term } from '../model/term.ts';
import { subschemaPaths } from './document.ts';
import {
  constrains,
  NEWER_KEYWORDS,
  REFERENCE_KEYWORDS,
  SUBSCHEMA_KEYWORDS,
  SUBSCHEMA_MAPS,
} from './keywords.ts';
import { Reader } from './reader.ts';

const MOST_PAIRS = 2000;

type Pair = readonly [Term, Term];

/**
 * Whether two terms have the same constraints, word for word, behind their references too. It spares the
 * unchanged parts of a schema any reasoning, so that what is undecidable in them causes no finding.
 */
export function sameSpelling(left: Term, right: Term): boolean {
  const pending: Pair[] = [[left, right]];
  const seen = new Set<string>();
  for (const [a, b] of pending) {
    const key = `${idOf(a)} ${idOf(b)}`;
    if (a === b || seen.has(key)) continue;
    const inner = innerPairs(a, b);
    if (!inner || seen.add(key).size > MOST_PAIRS) return false;
    for (const pair of inner) pending.push(pair);
  }
  return true;
}

/** The pairs that must be the same for these two to be; nothing if they already differ. */
function innerPairs(a: Term, b: Term): Pair[] | undefined {
  if (a.op === 'not' && b.op === 'not') return [[a.part, b.part]];
  if (a.op === 'all' && b.op === 'all') return zip(a.parts, b.parts);
  if (a.op !== 'schema' || b.op !== 'schema' || !sameJson(outline(a), outline(b))) return undefined;
  const targets = (term: SchemaTerm): Term[] =>
    new Reader(term).references().filter((target) => typeof target !== 'string');
  const children = subschemaPaths(a.schema)
    .filter((path) => constrains(path[0] ?? '') && isObject(resolvePath(a.schema, path)))
    .map((path): Pair => [a.document.child(a, ...path), b.document.child(b, ...path)]);
  return zip(targets(a), targets(b))?.concat(children);
}

function zip(left: readonly Term[], right: readonly Term[]): Pair[] | undefined {
  return left.length === right.length ? left.map((term, index) => [term, right[index] ?? term]) : undefined;
}

/** The constraints of one schema object, with `{}` in place of each schema inside it. */
function outline(term: SchemaTerm): Json {
  const stub = (value: Json): Json => (isObject(value) ? {} : value);
  const entries = members(term.schema)
    .filter(([keyword]) => constrains(keyword))
    .map(([keyword, value]): [string, Json] => {
      if (SUBSCHEMA_KEYWORDS.has(keyword)) return [keyword, isArray(value) ? value.map(stub) : stub(value)];
      if (SUBSCHEMA_MAPS.has(keyword))
        return [keyword, Object.fromEntries(members(value).map(([name, item]) => [name, stub(item)]))];
      const isFollowed =
        REFERENCE_KEYWORDS.has(keyword) && typeof value === 'string' && term.document.resolve(term, value);
      return [keyword, isFollowed ? true : value];
    });
  const dependsOnDialect = ['prefixItems', ...NEWER_KEYWORDS].some(
    (key) => at(term.schema, key) !== undefined,
  );
  return [Object.fromEntries(entries), dependsOnDialect ? term.document.dialect : null];
}
