import type { Filter } from '../../../core/trace/filter/filter.ts';
import type { RowPage } from '../shapes.ts';
import { LEFT_OUT, RowMatches } from './row-matches.ts';
import { parseRowKey, type Rows } from './rows.ts';
import { placesInOrder, STEP } from './sliced-sort.ts';

export const SORTS = ['time', 'duration', 'size'] as const;
export type Sort = (typeof SORTS)[number];

const SLICE_MS = 30;
/** A list that keeps changing rests this many times as long as it took to put it in order. */
const REST_FACTOR = 5;
const CHEAP_MS = 20;

export interface ListOptions {
  readonly filter: Filter;
  /** The longest and the largest come first. */
  readonly sort: Sort;
  readonly showsAll: boolean;
}

export interface PageRequest {
  /** A negative place counts from the end. */
  readonly from: number;
  readonly count: number;
  /** The key of a row whose position is wanted. */
  readonly locate?: string | undefined;
  /** The version for which the caller has these rows already. */
  readonly version?: string | undefined;
}

interface Ordering {
  readonly steps: Generator<void, Int32Array>;
  readonly state: number;
  costMs: number;
}

const nextTurn = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

/** The selected rows of some sessions, in order. A row is one number: its own, times the sessions, plus its session's. */
export class RowList {
  readonly #parts: readonly RowMatches[];
  readonly #sort: Sort;
  readonly #name = Math.random().toString(36).slice(2, 8);
  #order: Int32Array = new Int32Array(0);
  #ordering: Ordering | undefined;
  #orderedState = -1;
  #nextOrderingAt = 0;
  #wasComplete = false;

  constructor(sessions: readonly Rows[], { filter, sort, showsAll }: ListOptions) {
    this.#parts = sessions.map((rows) => new RowMatches(rows, filter, showsAll));
    this.#sort = sort;
  }

  isOf(sessions: readonly Rows[]): boolean {
    return (
      sessions.length === this.#parts.length && this.#parts.every(({ rows }, at) => rows === sessions[at])
    );
  }

  /** Does a slice of the work that is left, and returns whether that was all. */
  advance(): boolean {
    const isCaughtUp = this.#catchUp();
    return this.#continueOrdering() && isCaughtUp;
  }

  /** Resolves once every row that is there has been judged and put in order. Other work gets its turn meanwhile. */
  async whole(): Promise<this> {
    while (!this.advance()) await nextTurn();
    this.#beginOrdering();
    while (!this.#continueOrdering()) await nextTurn();
    return this;
  }

  page({ from: wanted, count, locate, version: known }: PageRequest): RowPage {
    const isComplete = this.#catchUp();
    // The rest is for a list that keeps changing. The last ordering of a finished search need not wait for it.
    if (performance.now() >= this.#nextOrderingAt || (isComplete && !this.#wasComplete))
      this.#beginOrdering();
    this.#wasComplete ||= isComplete;
    this.#continueOrdering();
    const order = this.#order;
    const seen = this.#sum((part) => part.seen);
    const version = `${this.#name}-${seen}-${this.#orderedState}`;
    const from = Math.max(0, wanted < 0 ? order.length + wanted : Math.min(wanted, order.length - count));
    const describe = (entry: number) => this.#rowsOf(entry).describe(this.#rowOf(entry));
    return {
      version,
      total: order.length,
      calls: this.#sum(({ totals }) => totals.calls),
      errors: this.#sum(({ totals }) => totals.errors),
      unanswered: this.#sum(({ totals }) => totals.unanswered),
      searched:
        isComplete && this.#orderedState === this.#state
          ? undefined
          : seen / this.#sum(({ rows }) => rows.changeCount),
      from,
      rows: version === known ? undefined : Array.from(order.subarray(from, from + count), describe),
      position: locate === undefined ? undefined : this.#positionOf(locate),
    };
  }

  /** Every row of the list as it was last put in order, which `whole` does. Other work gets its turn meanwhile. */
  async visitAll(visit: (rows: Rows, row: number) => void): Promise<void> {
    let [count, began] = [0, performance.now()];
    for (const entry of this.#order) {
      visit(this.#rowsOf(entry), this.#rowOf(entry));
      if (++count % STEP !== 0 || performance.now() - began < SLICE_MS) continue;
      await nextTurn();
      began = performance.now();
    }
  }

  #positionOf(key: string): number | undefined {
    const { session, row } = parseRowKey(key);
    const part = this.#parts.findIndex(({ rows }) => rows.id === session);
    const position = part < 0 ? -1 : this.#order.indexOf(row * this.#parts.length + part);
    return position < 0 ? undefined : position;
  }

  /** Changes whenever the order may have. */
  get #state(): number {
    return this.#sum((part) => (this.#sort === 'time' ? part.membershipChanges : part.seen));
  }

  #catchUp(): boolean {
    const deadline = performance.now() + SLICE_MS;
    for (const part of this.#parts) part.catchUp(deadline, () => performance.now());
    return this.#parts.every(({ seen, rows }) => seen === rows.changeCount);
  }

  #beginOrdering(): void {
    const state = this.#state;
    if (state !== this.#orderedState) this.#ordering ??= { steps: this.#sorted(), state, costMs: 0 };
  }

  /** Returns whether none is under way any more. Until then, the list keeps its last order. */
  #continueOrdering(): boolean {
    const ordering = this.#ordering;
    if (!ordering) return true;
    const began = performance.now();
    let step = ordering.steps.next();
    while (!step.done && performance.now() - began < SLICE_MS) step = ordering.steps.next();
    ordering.costMs += performance.now() - began;
    if (!step.done) return false;
    this.#order = step.value;
    this.#orderedState = ordering.state;
    this.#ordering = undefined;
    this.#nextOrderingAt = ordering.costMs < CHEAP_MS ? 0 : performance.now() + ordering.costMs * REST_FACTOR;
    return true;
  }

  #selected(): Int32Array<ArrayBuffer> {
    const entries = new Int32Array(this.#sum(({ totals }) => totals.total));
    let length = 0;
    for (const [part, { rows, verdicts }] of this.#parts.entries())
      for (let row = 0; row < rows.count; row++)
        if (verdicts.get(row) !== LEFT_OUT) entries[length++] = row * this.#parts.length + part;
    return entries;
  }

  /** One session stays in the order of its file, which is the order of the wire whatever its clocks say. */
  *#sorted(): Generator<void, Int32Array> {
    const [entries, sort] = [this.#selected(), this.#sort];
    if (sort === 'time' && this.#parts.length === 1) return entries;
    const keys = new Float64Array(entries.length);
    for (let place = 0; place < entries.length; place++) {
      const entry = entries[place] ?? 0;
      const [rows, row] = [this.#rowsOf(entry), this.#rowOf(entry)];
      if (sort === 'time') keys[place] = rows.start(row);
      else keys[place] = -(rows.facts(row)[sort === 'size' ? 'size' : 'durationMs'] ?? -1);
      if (place % STEP === 0) yield;
    }
    return (yield* placesInOrder(keys)).map((place) => entries[place] ?? 0);
  }

  #rowsOf(entry: number): Rows {
    const part = this.#parts[entry % this.#parts.length];
    if (!part) throw new RangeError('A list without sessions has no rows.');
    return part.rows;
  }

  #rowOf(entry: number): number {
    return Math.floor(entry / this.#parts.length);
  }

  #sum(figureOf: (part: RowMatches) => number): number {
    return this.#parts.reduce((sum, part) => sum + figureOf(part), 0);
  }
}
