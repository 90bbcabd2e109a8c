import { sensibleMs } from '../../export/wall-clock.ts';
import { PagedColumn } from '../list/paged-column.ts';
import type { NamedPeer, Traits } from '../shapes.ts';
import type { Place } from './event-store.ts';
import { Interned } from './interned.ts';
import { SharedTraits } from './shared-traits.ts';

export const NONE = -1;
const MAX_SCANNED_GAP = 1024;

/** A step of the recording, by where it can be read. `part` is its place in a batch. */
export interface Entry extends Place {
  readonly line: number;
  readonly part: number;
}

/** The index of a recording: numbers for each row and for each of its steps, and no message. */
export class RowTable {
  count = 0;
  entryCount = 0;
  /** In microseconds. A duration is NONE while it is not known. */
  readonly #start = new PagedColumn();
  readonly #duration = new PagedColumn();
  readonly size = new PagedColumn({ isSparse: true });
  readonly nested = new PagedColumn({ isSparse: true });
  readonly connection = new PagedColumn();
  readonly #first = new PagedColumn();
  /** The entries that made the row and that hold its answer, and its last. Each counts from 1 at its first. */
  readonly #opener = new PagedColumn({ isSparse: true });
  readonly #answer = new PagedColumn({ isSparse: true });
  readonly #last = new PagedColumn({ isSparse: true });
  readonly #traits = new PagedColumn();
  readonly #allTraits = new SharedTraits();

  readonly #entryRow = new PagedColumn();
  readonly #offset = new PagedColumn();
  readonly #length = new PagedColumn();
  readonly #line = new PagedColumn();
  /** Batches are rare. */
  readonly #parts = new Map<number, number>();

  /** The row's entry before this one, where that is far back, as for a call that waited to the end of the file. */
  readonly #farPrevious = new Map<number, number>();

  /** For the few entries that came on another connection than their row began on. */
  readonly #otherConnections = new Map<number, number>();

  /** By connection. */
  readonly connectionStart = new PagedColumn();
  readonly #peer = new PagedColumn();
  readonly #allPeers = new Interned<NamedPeer>();

  addRow(connection: number, start: number): number {
    const row = this.count++;
    this.connection.set(row, connection);
    this.#start.set(row, Math.round(start * 1000));
    this.#duration.set(row, NONE);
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
    const previous = this.lastEntry(row);
    if (previous !== NONE && entry - previous > MAX_SCANNED_GAP) this.#farPrevious.set(entry, previous);
    this.#setEntry(this.#last, row, entry);
    return entry;
  }

  /** Entries are also the log of changes, so a change without a step gets an empty one. */
  noteChange(row: number): void {
    const previous = this.entry(this.entryCount - 1);
    this.addEntry(row, { ...previous, length: 0, part: 0 });
  }

  start(row: number): number {
    return this.#start.get(row) / 1000;
  }

  durationMs(row: number): number | undefined {
    const duration = this.#duration.get(row);
    return duration === NONE ? undefined : duration / 1000;
  }

  setDuration(row: number, ms: number | undefined): void {
    this.#duration.set(row, ms === undefined ? NONE : Math.round(sensibleMs(ms) * 1000));
  }

  opener(row: number): number {
    return this.#entryIn(this.#opener, row);
  }

  setOpener(row: number, entry: number): void {
    this.#setEntry(this.#opener, row, entry);
  }

  answer(row: number): number {
    return this.#entryIn(this.#answer, row);
  }

  setAnswer(row: number, entry: number): void {
    this.#setEntry(this.#answer, row, entry);
  }

  lastEntry(row: number): number {
    return this.#entryIn(this.#last, row);
  }

  rowOf(entry: number): number {
    return this.#entryRow.get(entry);
  }

  changedRow(entry: number): number | undefined {
    const row = this.#entryRow.get(entry);
    return this.lastEntry(row) === entry ? row : undefined;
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
    for (let entry = this.lastEntry(row), first = this.#first.get(row); entry >= first; ) {
      const isOwn = this.#entryRow.get(entry) === row;
      if (isOwn && this.#length.get(entry) > 0) entries.push(entry);
      entry = (isOwn ? this.#farPrevious.get(entry) : undefined) ?? entry - 1;
    }
    return entries.reverse();
  }

  /** The rows that have a step on each of these lines of the file. */
  rowsOnLines(lines: ReadonlySet<number>): Map<number, number[]> {
    const found = new Map<number, number[]>();
    for (let entry = 0; entry < this.entryCount && lines.size > 0; entry++) {
      const line = this.#line.get(entry);
      if (!lines.has(line) || this.#length.get(entry) === 0) continue;
      if (!found.has(line)) found.set(line, []);
      found.get(line)?.push(this.#entryRow.get(entry));
    }
    return found;
  }

  traits(row: number): Traits {
    return this.#allTraits.at(this.traitsNumber(row));
  }

  traitsNumber(row: number): number {
    return this.#traits.get(row);
  }

  get allTraits(): readonly Traits[] {
    return this.#allTraits.values;
  }

  setTraits(row: number, traits: Traits): void {
    this.#traits.set(row, this.#allTraits.numberFor(traits));
  }

  get peers(): readonly NamedPeer[] {
    return this.#allPeers.values;
  }

  peerOf(row: number): NamedPeer {
    return this.#allPeers.at(this.peerNumber(row));
  }

  peerNumber(row: number): number {
    return this.#peer.get(this.connection.get(row));
  }

  setPeer(connection: number, peer: NamedPeer): void {
    this.#peer.set(connection, this.#allPeers.intern(peer));
  }

  #entryIn(column: PagedColumn, row: number): number {
    const place = column.get(row);
    return place === 0 ? NONE : this.#first.get(row) + place - 1;
  }

  #setEntry(column: PagedColumn, row: number, entry: number): void {
    column.set(row, entry - this.#first.get(row) + 1);
  }
}
