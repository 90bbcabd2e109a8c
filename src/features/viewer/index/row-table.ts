import { shorten } from '../../../core/base/text.ts';
import { PagedColumn } from '../list/paged-column.ts';
import type { Peer, RowFacts } from '../shapes.ts';
import type { Place } from './event-store.ts';

export const NONE = -1;
/** Past so many different traits, rows lose their names, so that made-up names cannot fill the memory. */
const MAX_NAMED_TRAITS = 100_000;
const MAX_NAME_LENGTH = 300;

/** The facts that many rows share. Each combination is kept once. */
export type Traits = Omit<RowFacts, 'server' | 'serverInfoName' | 'start' | 'durationMs' | 'size'>;

/** A step of the recording, by where it can be read. `part` is its place in a batch. */
export interface Entry extends Place {
  readonly line: number;
  readonly part: number;
}

/** A peer, with the names by which the filter knows its server. */
export interface NamedPeer extends Peer {
  readonly name: string | undefined;
  readonly serverInfoName: string | undefined;
}

/** The index of a recording: numbers for each row and for each of its steps, and no message. */
export class RowTable {
  count = 0;
  entryCount = 0;
  readonly start = new PagedColumn(Float64Array);
  /** NaN while it is not known. */
  readonly durationMs = new PagedColumn(Float64Array);
  readonly size = new PagedColumn(Int32Array);
  readonly nested = new PagedColumn(Int32Array);
  readonly connection = new PagedColumn(Int32Array);
  /** Entries: the one that made the row, the one with its answer, and the range in which all of its own lie. */
  readonly opener = new PagedColumn(Int32Array);
  readonly answer = new PagedColumn(Int32Array);
  readonly #first = new PagedColumn(Int32Array);
  readonly #last = new PagedColumn(Int32Array);
  readonly #traits = new PagedColumn(Int32Array);
  readonly #allTraits = new Interned<Traits>();

  readonly #entryRow = new PagedColumn(Int32Array);
  readonly #offset = new PagedColumn(Float64Array);
  readonly #length = new PagedColumn(Int32Array);
  readonly #line = new PagedColumn(Int32Array);
  /** Batches are rare. */
  readonly #parts = new Map<number, number>();

  /** For the few entries that came on another connection than their row began on. */
  readonly #otherConnections = new Map<number, number>();

  /** By connection. */
  readonly connectionStart = new PagedColumn(Float64Array);
  readonly #peer = new PagedColumn(Int32Array);
  readonly #allPeers = new Interned<NamedPeer>();

  addRow(connection: number, start: number): number {
    const row = this.count++;
    this.connection.set(row, connection);
    this.start.set(row, start);
    this.durationMs.set(row, Number.NaN);
    this.opener.set(row, NONE);
    this.answer.set(row, NONE);
    this.#first.set(row, this.entryCount);
    return row;
  }

  addEntry(row: number, { offset, length, line, part }: Entry, connection?: number): number {
    const entry = this.entryCount++;
    this.#entryRow.set(entry, row);
    this.#offset.set(entry, offset);
    this.#length.set(entry, length);
    this.#line.set(entry, line);
    if (part > 0) this.#parts.set(entry, part);
    if (connection !== undefined && connection !== this.connection.get(row))
      this.#otherConnections.set(entry, connection);
    this.#last.set(row, entry);
    return entry;
  }

  /** Entries are also the log of changes, so a change without a step gets an empty one. */
  noteChange(row: number): void {
    this.addEntry(row, { offset: 0, length: 0, line: 0, part: 0 });
  }

  lastEntry(row: number): number {
    return this.#last.get(row);
  }

  rowOf(entry: number): number {
    return this.#entryRow.get(entry);
  }

  changedRow(entry: number): number | undefined {
    const row = this.#entryRow.get(entry);
    return this.#last.get(row) === entry ? row : undefined;
  }

  entry(entry: number): Entry {
    return {
      offset: this.#offset.get(entry),
      length: this.#length.get(entry),
      line: this.#line.get(entry),
      part: this.#parts.get(entry) ?? 0,
    };
  }

  /** The time from which the event of a row's entry counts. */
  startOfConnection(row: number, entry: number): number {
    return this.connectionStart.get(this.#otherConnections.get(entry) ?? this.connection.get(row));
  }

  entriesOf(row: number): number[] {
    const entries: number[] = [];
    for (let entry = this.#first.get(row), last = this.#last.get(row); entry <= last; entry++)
      if (this.#entryRow.get(entry) === row && this.#length.get(entry) > 0) entries.push(entry);
    return entries;
  }

  /** The rows that have a step on each of these lines of the file. */
  rowsOnLines(lines: ReadonlySet<number>): Map<number, number[]> {
    const found = new Map<number, number[]>();
    for (let entry = 0; entry < this.entryCount && lines.size > 0; entry++) {
      const line = this.#line.get(entry);
      if (line === 0 || !lines.has(line)) continue;
      if (!found.has(line)) found.set(line, []);
      found.get(line)?.push(this.#entryRow.get(entry));
    }
    return found;
  }

  traits(row: number): Traits {
    return this.#allTraits.at(this.#traits.get(row));
  }

  setTraits(row: number, given: Traits): void {
    const { kind, from, status, waitsFor, isError, isQuiet, httpStatus, errorCode } = given;
    const key = `${kind} ${from} ${status} ${waitsFor} ${isError} ${isQuiet} ${httpStatus} ${errorCode}`;
    const method = given.method && shorten(given.method, MAX_NAME_LENGTH);
    const tool = given.tool && shorten(given.tool, MAX_NAME_LENGTH);
    const named = `${key} ${method?.length} ${method} ${tool}`;
    const all = this.#allTraits;
    const number =
      all.numberOf(named) ??
      (all.count < MAX_NAMED_TRAITS
        ? all.add(named, { ...given, method, tool })
        : (all.numberOf(key) ?? all.add(key, { ...given, method: '…', tool: undefined })));
    this.#traits.set(row, number);
  }

  get peers(): readonly NamedPeer[] {
    return this.#allPeers.values;
  }

  peerOf(row: number): NamedPeer {
    return this.#allPeers.at(this.#peer.get(this.connection.get(row)));
  }

  setPeer(connection: number, peer: NamedPeer): void {
    const key = JSON.stringify(peer);
    this.#peer.set(connection, this.#allPeers.numberOf(key) ?? this.#allPeers.add(key, peer));
  }
}

class Interned<Value> {
  readonly #numbers = new Map<string, number>();
  readonly values: Value[] = [];

  get count(): number {
    return this.values.length;
  }

  numberOf(key: string): number | undefined {
    return this.#numbers.get(key);
  }

  add(key: string, value: Value): number {
    this.#numbers.set(key, this.values.length);
    return this.values.push(value) - 1;
  }

  at(number: number): Value {
    const value = this.values[number];
    if (value === undefined) throw new RangeError(`The index has no value ${number}.`);
    return value;
  }
}
