import { at, isArray, isObject, type Json, type JsonObject, members } from '../../base/json.ts';
import { type JsonPath, leafText, MAX_LEAF_DEPTH, mapLeaves } from '../../base/json-leaves.ts';
import { jsonInside } from '../../base/json-parse.ts';
import { formatPointer } from '../../base/json-pointer.ts';
import { canonicalJson, sameJson } from '../../base/json-write.ts';
import type { ResultOrError } from '../../protocol/message.ts';
import { kindOf } from '../../schema/kind.ts';
import { BLIND_MASK } from '../../trace/placeholder.ts';
import { keyOf } from '../id-evidence.ts';
import { align, type KeyOf } from './align.ts';
import { comparedParts, decodedText, isEncoded, placesOf } from './compared-part.ts';
import { type CallContext, FreshValues } from './fresh-values.ts';
import { isIdLabel } from './id-look.ts';
import { IdPairs } from './id-pairs.ts';

// This folder and what it imports also run in a browser.

const MAX_CHANGES = 50;
const MAX_LINES = 20;
/** Members that identify an element of a list wherever it stands. */
const NAMING_KEYS = ['uri', 'path', 'name', 'id', 'title', 'type'];

export type AnswerChange = {
  /** `gone` and `added` are about an object's members, and the `item` kinds about a list's elements. */
  readonly kind: 'gone' | 'added' | 'item-gone' | 'item-added' | 'type' | 'value' | 'order' | 'volatile';
  /** Into the result or the error, and on into JSON inside a text. An index is that of the later answer, if it has one. */
  readonly pointer: string;
  readonly before?: Json | undefined;
  readonly after?: Json | undefined;
  /** For a text of several lines, the first that differ, each after a - or a +. */
  readonly lines?: readonly string[] | undefined;
};

export type AnswerComparison = {
  /** The first 50 of each kind. */
  readonly changes: readonly AnswerChange[];
  /** The first 50 values that are new in every run, such as times and generated ids. They are no changes. */
  readonly volatile: readonly AnswerChange[];
  /** How many changes there are beyond those listed. */
  readonly omitted: number;
};

export interface CompareOptions extends CallContext {
  /** Paths to leave out. The step `*` is any key or index. */
  readonly ignored?: readonly JsonPath[] | undefined;
  /** What earlier comparisons of the same two sessions have learnt. This one adds to it. */
  readonly ids?: IdPairs | undefined;
}

/** How one answer differs from another. JSON inside a text is compared as JSON. */
export function compareAnswers(
  before: ResultOrError,
  after: ResultOrError,
  options: CompareOptions = {},
): AnswerComparison {
  return compareValues(...comparedParts(before, after), {
    ...options,
    ignored: options.ignored?.flatMap(placesOf),
  });
}

/** The same for any two values, such as the arguments of two calls. */
export function compareValues(before: Json, after: Json, options: CompareOptions = {}): AnswerComparison {
  const walker = new Walker(options);
  walker.compare([], before, after);
  const { found, omitted } = walker;
  return {
    changes: found.filter(({ kind }) => kind !== 'volatile'),
    volatile: found.filter(({ kind }) => kind === 'volatile'),
    omitted,
  };
}

class Walker {
  readonly found: AnswerChange[] = [];
  omitted = 0;
  readonly #counts = new Map<AnswerChange['kind'], number>();
  readonly #ignored: readonly JsonPath[];
  readonly #ids: IdPairs;
  readonly #fresh: FreshValues;

  constructor({ ignored = [], ids = new IdPairs(), ...call }: CompareOptions) {
    this.#ignored = ignored;
    this.#ids = ids;
    this.#fresh = new FreshValues(ids, call);
  }

  compare(path: JsonPath, before: Json, after: Json): void {
    if (this.#isIgnored(path) || before === BLIND_MASK || after === BLIND_MASK) return;
    const [old, current] = [jsonInside(before), jsonInside(after)];
    if (path.length >= MAX_LEAF_DEPTH) {
      if (!sameJson(before, after)) this.#note('value', path, before, after);
    } else if (old !== undefined && current !== undefined) this.compare(path, old, current);
    else if (isObject(before) && isObject(after)) this.#compareObjects(path, before, after);
    else if (isArray(before) && isArray(after)) this.#compareLists(path, before, after);
    else if (kindOf(before) !== kindOf(after)) this.#note('type', path, before, after);
    else if (sameJson(before, after)) this.#ids.keep(leafText(before) ?? '');
    else if (typeof before === 'string' && typeof after === 'string') this.#compareTexts(path, before, after);
    else this.#compareLeaves(path, before, after);
  }

  #compareTexts(path: JsonPath, before: string, after: string): void {
    if (isEncoded(path)) {
      const [old, current] = [decodedText(before), decodedText(after)];
      if (old === undefined || current === undefined) this.#note('value', path, before, after);
      else this.#compareLines(path, old, current);
    } else if (before.includes('\n') || after.includes('\n')) this.#compareLines(path, before, after);
    else this.#compareLeaves(path, before, after);
  }

  #compareLeaves(path: JsonPath, before: Json, after: Json): void {
    this.#note(this.#fresh.areAlike(keyOf(path), before, after) ? 'volatile' : 'value', path, before, after);
  }

  #compareObjects(path: JsonPath, before: JsonObject, after: JsonObject): void {
    for (const [key, value] of members(before)) {
      const other = at(after, key);
      if (other !== undefined) this.compare([...path, key], value, other);
    }
    // Keys may be ids or times themselves.
    const only = (own: JsonObject, other: JsonObject): [string, Json][] =>
      members(own).filter(([key]) => at(other, key) === undefined);
    const { pairs, gone, added } = align(only(before, after), only(after, before), [
      ([key, value], side) => this.#ids.outline(key, side) + this.#outline(value, side),
      ([key], side) => this.#ids.outline(key, side),
    ]);
    const [lost, gained] = [[...gone], [...added]];
    for (const pair of pairs) {
      const [[oldKey, old], [key, current]] = [pair.before.item, pair.after.item];
      if (this.#fresh.areAlike('', oldKey, key)) this.compare([...path, key], old, current);
      else {
        lost.push(pair.before);
        gained.push(pair.after);
      }
    }
    for (const { item } of lost) this.#note('gone', [...path, item[0]], item[1]);
    for (const { item } of gained) this.#note('added', [...path, item[0]], undefined, item[1]);
  }

  #compareLists(path: JsonPath, before: readonly Json[], after: readonly Json[]): void {
    const keys: KeyOf<Json>[] = [canonicalJson, (item, side) => this.#outline(item, side), nameOf];
    const { pairs, gone, added, isReordered } = align(
      before,
      after,
      this.#isPositional(path, before, after) ? [] : keys,
    );
    for (const pair of pairs)
      this.compare([...path, String(pair.after.index)], pair.before.item, pair.after.item);
    for (const { index, item } of gone) this.#note('item-gone', [...path, String(index)], item);
    for (const { index, item } of added) this.#note('item-added', [...path, String(index)], undefined, item);
    if (isReordered) this.#note('order', path, before, after);
  }

  #isPositional(path: JsonPath, before: readonly Json[], after: readonly Json[]): boolean {
    if (before.length !== after.length) return false;
    // In a row of numbers, such as a point or a series, the position is the meaning.
    if (before.length === 1 || (!isIdLabel(keyOf(path)) && before.every((item) => kindOf(item) === 'number')))
      return true;
    // Counted ids overlap between runs, as in 1, 2 and 2, 3, where the two 2s are different things.
    const sorted = (items: readonly Json[]): string => items.map(canonicalJson).sort().join();
    return (
      before.every(
        (item, index) => this.#outline(item, 'before') === this.#outline(after[index] ?? null, 'after'),
      ) && sorted(before) !== sorted(after)
    );
  }

  #compareLines(path: JsonPath, before: string, after: string): void {
    const { pairs, gone, added, isReordered } = align(before.split('\n'), after.split('\n'), [
      (line) => line,
      (line, side) => this.#ids.outline(line, side),
    ]);
    // A table's heading says which of its cells are ids, so the text is first tried as a whole.
    if (!isReordered && this.#fresh.areAlike(keyOf(path), before, after)) {
      this.#note('volatile', path, before, after);
      return;
    }
    const lines = [
      ...pairs
        .map((pair) => [pair.before.item, pair.after.item] as const)
        .filter(([old, current]) => old !== current && !this.#fresh.areAlike('', old, current))
        .flatMap(([old, current]) => [`- ${old}`, `+ ${current}`]),
      ...gone.map(({ item }) => `- ${item}`),
      ...added.map(({ item }) => `+ ${item}`),
    ];
    if (lines.length > 0) this.#note('value', path, before, after, lines.slice(0, MAX_LINES));
    else this.#note(isReordered ? 'order' : 'volatile', path, before, after);
  }

  #outline(value: Json, side: 'before' | 'after'): string {
    const leaf = (item: Json, path: JsonPath): Json => {
      const inside = jsonInside(item);
      if (inside !== undefined) return this.#outline(inside, side);
      const text = leafText(item);
      return text === undefined ? item : this.#ids.outline(text, side, keyOf(path));
    };
    return canonicalJson(mapLeaves(value, { leaf }));
  }

  #note(
    kind: AnswerChange['kind'],
    path: JsonPath,
    before?: Json,
    after?: Json,
    lines?: readonly string[],
  ): void {
    if (this.#isIgnored(path)) return;
    const count = (this.#counts.get(kind) ?? 0) + 1;
    this.#counts.set(kind, count);
    if (count <= MAX_CHANGES) this.found.push({ kind, pointer: formatPointer(path), before, after, lines });
    else if (kind !== 'volatile') this.omitted++;
  }

  #isIgnored(path: JsonPath): boolean {
    return this.#ignored.some(
      (steps) =>
        steps.length === path.length && steps.every((step, index) => step === '*' || step === path[index]),
    );
  }
}

function nameOf(item: Json): string | undefined {
  const holder = jsonInside(at(item, 'text')) ?? item;
  return NAMING_KEYS.map((key) => leafText(at(holder, key))).find(Boolean);
}
