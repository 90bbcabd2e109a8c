import type { Candidate } from '../candidate.ts';
import { LiteralSearch } from '../literal-search.ts';
import type { Names } from '../name-kind.ts';
import { COMMAND_FINDERS, schemeFinder } from './commands.ts';
import type { Finder, Scan } from './finder.ts';
import { kubernetesFinder } from './kubernetes.ts';
import { namedValueFinder } from './named-values.ts';
import { privateKeyFinder } from './private-keys.ts';
import { TOKEN_FINDERS } from './tokens.ts';
import { queryFinder, urlUserFinder } from './urls.ts';

const FINDERS: readonly Finder[] = [
  ...TOKEN_FINDERS,
  privateKeyFinder,
  schemeFinder,
  urlUserFinder,
  queryFinder,
  ...COMMAND_FINDERS,
  kubernetesFinder,
  namedValueFinder,
];

/** In these spellings, raw JSON hides a trigger: needless escapes, and UTF-16. */
const DISGUISES = [...[2, 3, 4, 5, 6, 7].map((digit) => `\\u00${digit}`), '\\/', '\0'];

let search: LiteralSearch<Finder | undefined> | undefined;

function triggerSearch(): LiteralSearch<Finder | undefined> {
  search ??= new LiteralSearch<Finder | undefined>([
    ...FINDERS.flatMap((finder) => finder.triggers.map((trigger) => [trigger, finder] as const)),
    ...FINDERS.flatMap((finder) => finder.triggers.flatMap(escapedInJson)).map(
      (each) => [each, undefined] as const,
    ),
    ...DISGUISES.map((disguise) => [disguise, undefined] as const),
  ]);
  return search;
}

/** What is left of a trigger before its first escape, however often it has been escaped. */
function escapedInJson(trigger: string): string[] {
  return /["\n]/.test(trigger) ? [trigger.replace(/".*/s, '\\').replace(/^\n/, '\\n')] : [];
}

/** False for a frame in which no finder would find anything. It decodes nothing. */
export function hasTrigger(bytes: Uint8Array): boolean {
  return triggerSearch().isIn(bytes);
}

/** The candidates in free text, found in one pass. */
export function findInText(text: string, names: Names): Candidate[] {
  const scan: Scan = { text, names, candidates: [], groupEnd: 0 };
  let readUpTo: Map<Finder, number> | undefined;
  triggerSearch().forEach(text, (finder, start, end) => {
    if (!finder || start < (readUpTo?.get(finder) ?? 0)) return;
    const read = finder.find(scan, start, end);
    readUpTo ??= new Map();
    if (read !== undefined) readUpTo.set(finder, read);
  });
  let read = 0;
  for (const { 0: name, index } of names.pattern ? text.matchAll(names.pattern) : [])
    if (index >= read) read = namedValueFinder.find(scan, index, index + name.length) ?? 0;
  return scan.candidates;
}
