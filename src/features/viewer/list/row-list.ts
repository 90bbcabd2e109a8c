import type { Filter } from '../../../core/trace/filter/filter.ts';
import type { RowPage } from '../shapes.ts';
import { LEFT_OUT, RowMatches } from './row-matches.ts';
import { parseRowKey, type Rows } from './rows.ts';

export const SORTS = ['time', 'duration', 'size'] as const;
export type Sort = (typeof SORTS)[number];

const SLICE_MS = 30;
/** A list that keeps changing spends at most this share of the time on being put in order. */
const ORDERING_SHARE = 0.15;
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

/** The selected rows of some sessions, in order. A row is one number: its own, times the sessions, plus its session's. */
export class RowList {
  readonly #parts: readonly RowMatches[];
  readonly #sort: Sort;
  readonly #name = Math.random().toString(36).slice(2, 8);
  #order = new Int32Array(0);
  #orderedState = -1;
  #nextOrderingAt = 0;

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
    const deadline = performance.now() + SLICE_MS;
    for (const part of this.#parts) part.catchUp(deadline, () => performance.now());
    return this.#parts.every(({ seen, rows }) => seen === rows.changeCount);
  }

  /** Resolves once the filter has been through every row that is there. Other work gets its turn meanwhile. */
  async whole(): Promise<this> {
    while (!this.advance()) await new Promise((resolve) => setTimeout(resolve));
    return this;
  }

  page({ from: wanted, count, locate, version: known }: PageRequest): RowPage {
    const isComplete = this.advance();
    const order = this.#ordered();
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

  /** Every row that is selected so far, in the list's order. */
  forEach(visit: (rows: Rows, row: number) => void): void {
    this.#nextOrderingAt = 0;
    for (const entry of this.#ordered()) visit(this.#rowsOf(entry), this.#rowOf(entry));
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

  #ordered(): Int32Array {
    const state = this.#state;
    const began = performance.now();
    if (state === this.#orderedState || began < this.#nextOrderingAt) return this.#order;
    this.#order = this.#sorted(this.#selected());
    this.#orderedState = state;
    const cost = performance.now() - began;
    this.#nextOrderingAt = cost < CHEAP_MS ? 0 : began + cost / ORDERING_SHARE;
    return this.#order;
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
  #sorted(entries: Int32Array<ArrayBuffer>): Int32Array<ArrayBuffer> {
    const sort = this.#sort;
    if (sort === 'time' && this.#parts.length === 1) return entries;
    const keys = new Float64Array(entries.length);
    const places = entries.map((entry, place) => {
      const [rows, row] = [this.#rowsOf(entry), this.#rowOf(entry)];
      if (sort === 'time') keys[place] = rows.start(row);
      else keys[place] = -(rows.facts(row)[sort === 'size' ? 'size' : 'durationMs'] ?? -1);
      return place;
    });
    places.sort((a, b) => (keys[a] ?? 0) - (keys[b] ?? 0) || a - b);
    return places.map((place) => entries[place] ?? 0);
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
