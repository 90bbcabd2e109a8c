import { isSameButVolatile, maskVolatile } from '../../core/answer/volatile.ts';
import {
  asString,
  at,
  isArray,
  isObject,
  type Json,
  type JsonObject,
  members,
} from '../../core/base/json.ts';
import { jsonInside } from '../../core/base/json-parse.ts';
import { formatPointer } from '../../core/base/json-pointer.ts';
import { kindOf } from '../../core/schema/kind.ts';
import { isMasked } from '../../core/trace/importers/masked-schemas.ts';

const MAX_CHANGES = 50;
/** Members that identify an entry of a list wherever it stands. */
const NAMING_KEYS = ['uri', 'uriTemplate', 'name', 'id'];

export interface Change {
  readonly kind: 'gone' | 'partly-gone' | 'added' | 'type' | 'empty' | 'value';
  readonly pointer: string;
  readonly recorded?: Json | undefined;
  readonly live?: Json | undefined;
}

export interface Comparison {
  /** Whether values are compared, and not only shapes. */
  readonly isExact: boolean;
  readonly ignored: readonly (readonly string[])[];
  /** The result's member that holds a catalogue, whose entries are compared by name. */
  readonly listKey?: string | undefined;
}

/**
 * The values at one path in the recorded and the live answer. When shapes are compared, all elements of a list
 * share a path.
 */
interface ValuePair {
  readonly path: Path | undefined;
  readonly recorded: readonly Json[];
  readonly live: readonly Json[];
}

/** A path is a linked list, so that very deep answers cost no more than their size. */
interface Path {
  readonly key: string;
  readonly parent: Path | undefined;
  readonly depth: number;
}

/** How a live answer differs from the recorded one. JSON inside a text is compared as JSON. */
export function changesBetween(recorded: Json, live: Json, comparison: Comparison): Change[] {
  const changes: Change[] = [];
  const pairs: ValuePair[] = [{ path: undefined, recorded: [recorded], live: [live] }];
  const report = (kind: Change['kind'], path: Path | undefined, recorded?: Json, live?: Json): void => {
    if (!isIgnored(path, comparison))
      changes.push({ kind, pointer: formatPointer(keysOf(path)), recorded, live });
  };
  const visit = (pair: ValuePair): void => {
    if (!isIgnored(pair.path, comparison)) pairs.push(pair);
  };
  for (const pair of pairs) {
    if (changes.length >= MAX_CHANGES) break;
    comparePair(unwrapped(pair), comparison, report, visit);
  }
  return changes.slice(0, MAX_CHANGES);
}

type ReportChange = (kind: Change['kind'], path: Path | undefined, recorded?: Json, live?: Json) => void;
type VisitPair = (pair: ValuePair) => void;

function comparePair(pair: ValuePair, comparison: Comparison, report: ReportChange, visit: VisitPair): void {
  const { path, recorded, live } = pair;
  const before = recorded[0] ?? null;
  const after = live[0] ?? null;
  if (recorded.every(isMasked)) return;
  const types = new Set(recorded.map(kindOf));
  const ofNewType = live.find((value) => !types.has(kindOf(value)));
  if (ofNewType !== undefined) report('type', path, before, ofNewType);
  else if (
    comparison.isExact &&
    !isObject(before) &&
    !isArray(before) &&
    !isSameButVolatile(path?.key ?? '', before, after)
  ) {
    report('value', path, before, after);
  }
  compareObjects(path, recorded.filter(isObject), live.filter(isObject), report, visit);

  const oldLists = recorded.filter(isArray);
  const newLists = live.filter(isArray);
  const oldItems = oldLists.flat();
  const newItems = newLists.flat();
  if (oldLists.length === 0 || newLists.length === 0) return;
  if (oldItems.length > 0 && newItems.length === 0) report('empty', path, oldItems, newItems);
  else if (path?.depth === 1 && path.key === comparison.listKey)
    compareEntries(path, oldItems, newItems, report, visit);
  else if (comparison.isExact) {
    if (oldItems.length !== newItems.length) report('value', path, oldItems, newItems);
    for (const [index, item] of oldItems.slice(0, newItems.length).entries()) {
      visit({ path: childPath(path, String(index)), recorded: [item], live: [newItems[index] ?? null] });
    }
  } else if (oldItems.length > 0) {
    if (path?.depth === 1 && path.key === 'content') {
      const kinds = new Set(newItems.map((block) => at(block, 'type')));
      const lost = oldItems.findIndex((block) => !kinds.has(at(block, 'type')));
      if (lost >= 0) report('gone', childPath(path, String(lost)), oldItems[lost]);
    }
    visit({
      path: childPath(path, oldItems.length === 1 && newItems.length === 1 ? '0' : '*'),
      recorded: oldItems,
      live: newItems,
    });
  }
}

function compareObjects(
  path: Path | undefined,
  recorded: readonly JsonObject[],
  live: readonly JsonObject[],
  report: ReportChange,
  visit: VisitPair,
): void {
  if (recorded.length === 0 || live.length === 0) return;
  const before = membersOf(recorded);
  const after = membersOf(live);
  for (const [key, values] of before) {
    const liveValues = after.get(key) ?? [];
    const wasAlwaysThere = values.length >= recorded.length;
    // A member that only some elements had is optional, unless there are as many elements and now none has it.
    if (liveValues.length === 0 && (wasAlwaysThere || recorded.length === live.length))
      report(wasAlwaysThere ? 'gone' : 'partly-gone', childPath(path, key), values[0]);
    else if (wasAlwaysThere && liveValues.length < live.length)
      report('partly-gone', childPath(path, key), values[0]);
    if (liveValues.length > 0) visit({ path: childPath(path, key), recorded: values, live: liveValues });
  }
  for (const [key, values] of after)
    if (!before.has(key)) report('added', childPath(path, key), undefined, values[0]);
}

function compareEntries(
  path: Path,
  recorded: readonly Json[],
  live: readonly Json[],
  report: ReportChange,
  visit: VisitPair,
): void {
  const nameOf = (entry: Json): string =>
    NAMING_KEYS.map((key) => asString(at(entry, key))).find(Boolean) ?? '';
  const byName = (entries: readonly Json[]): JsonObject =>
    Object.fromEntries(entries.map((entry) => [nameOf(entry), entry]));
  compareObjects(path, [byName(recorded)], [byName(live)], report, visit);
}

/** Groups members by key. Keys that are times or UUIDs are data, so they fall into one group. */
function membersOf(objects: readonly JsonObject[]): Map<string, Json[]> {
  const byKey = new Map<string, Json[]>();
  for (const [name, value] of objects.flatMap(members)) {
    const key = maskVolatile(name);
    const values = byKey.get(key) ?? [];
    byKey.set(key, values);
    values.push(value);
  }
  return byKey;
}

function unwrapped(pair: ValuePair): ValuePair {
  const parse = (value: Json): Json => jsonInside(value) ?? value;
  const recorded = pair.recorded.map(parse);
  // Text is parsed only if it was JSON in the recording, because prose that has become JSON is still a string to
  // clients.
  return recorded.some((value, index) => value !== pair.recorded[index])
    ? { ...pair, recorded, live: pair.live.map(parse) }
    : pair;
}

function childPath(parent: Path | undefined, key: string): Path {
  return { key, parent, depth: (parent?.depth ?? 0) + 1 };
}

function keysOf(path: Path | undefined): string[] {
  const keys: string[] = [];
  for (let step = path; step; step = step.parent) keys.push(step.key);
  return keys.reverse();
}

function isIgnored(path: Path | undefined, { ignored }: Comparison): boolean {
  return ignored.some((steps) => {
    const keys = steps.length === path?.depth ? keysOf(path) : undefined;
    return (
      keys !== undefined &&
      steps.every(
        (step, index) => step === keys[index] || step === '*' || (keys[index] === '*' && /^\d+$/.test(step)),
      )
    );
  });
}
