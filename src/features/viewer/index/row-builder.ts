import { at } from '../../../core/base/json.ts';
import type { TraceEvent } from '../../../core/trace/event.ts';
import type { CallGroup } from '../../../core/trace/filter/call-group.ts';
import { CallGroups } from '../../../core/trace/filter/call-groups.ts';
import type { CallFacts } from '../../../core/trace/filter/filter.ts';
import { MAX_OPEN } from '../../../core/trace/joined-calls.ts';
import { type Step, Steps } from '../../../core/trace/steps.ts';
import { sensibleMs } from '../../export/wall-clock.ts';
import type { Traits } from '../shapes.ts';
import { ConnectionTable, type IndexedConnection, type NameOf } from './connection-table.ts';
import type { Place } from './event-store.ts';
import { type Entry, NONE, type RowTable } from './row-table.ts';

const NO_TEXT: readonly string[] = [];

/** What a row has beside the facts of its group. */
interface GroupRow extends Pick<Traits, 'kind' | 'from'> {
  readonly row: number;
  /** It is one of the many events of HTTP that matter only if they fail. */
  readonly isRoutine: boolean;
  waitsFor: Traits['waitsFor'];
}

interface Placed {
  readonly step: Step;
  readonly entry: Entry;
  readonly connection: IndexedConnection;
  /** That of its latest entry. It is NONE while the step waits for its row. */
  number: number;
}

/** Folds events into rows. A row is a group of steps that the filter selects as one, so the page selects as `show` does. */
export class RowBuilder {
  readonly #table: RowTable;
  readonly #connections: ConnectionTable;
  readonly #steps = new Steps(MAX_OPEN);
  readonly #groups = new CallGroups({ keep: () => NO_TEXT, onChange: (group) => this.#changed.push(group) });
  readonly #rows = new WeakMap<CallGroup, GroupRow>();
  /** HTTP requests, by the list in which their groups will appear. */
  readonly #unclaimed = new Map<readonly CallGroup[], Placed>();
  readonly #pending = new Set<CallGroup>();
  #changed: CallGroup[] = [];
  #isOver = false;

  constructor(table: RowTable, nameOf: NameOf) {
    this.#table = table;
    this.#connections = new ConnectionTable(table, nameOf);
  }

  add(event: TraceEvent, line: number, { offset, length }: Place): Placed[] {
    this.setOver(false);
    // Files joined with cat may use a connection's name again.
    if (event.kind === 'open') this.#connections.forget(event.conn);
    const grouped = this.#steps.of(event).map((step, part) => {
      const placed = {
        step,
        entry: { offset, length, line, part },
        connection: this.#connections.of(step.connection),
        number: NONE,
      };
      return { placed, groups: this.#groups.add(step, line) };
    });
    const firstEntry = this.#table.entryCount;
    for (const [groups, request] of this.#unclaimed) {
      for (const group of groups) {
        const opener = grouped.find((each) => each.groups.includes(group))?.placed;
        const { row } = this.#rowOf(group, opener?.step.event.kind === 'frame' ? opener : request);
        this.#addEntry(row, request);
      }
      if (groups.length > 0) this.#unclaimed.delete(groups);
    }
    for (const { placed, groups } of grouped) {
      if (groups.length === 0) this.#unclaimed.set(groups, placed);
      for (const group of groups) this.#addStep(group, placed);
    }
    for (const group of this.#changed) this.#update(group, firstEntry);
    this.#changed = [];
    if (event.kind === 'close') this.#connections.forget(event.conn);
    return grouped.map(({ placed }) => placed);
  }

  /** Takes an event that gets no row, for what it says about its connection. */
  skip(event: TraceEvent): void {
    for (const { connection } of this.#steps.of(event)) this.#connections.of(connection);
    if (event.kind === 'close') this.#connections.forget(event.conn);
  }

  /** While nothing more is expected, the calls that are open count as they would at the end of a recording. */
  setOver(isOver: boolean): void {
    if (isOver === this.#isOver) return;
    this.#isOver = isOver;
    for (const group of this.#pending) this.#update(group, this.#table.entryCount);
  }

  #addStep(group: CallGroup, placed: Placed): void {
    const table = this.#table;
    const { step, connection } = placed;
    const joinsLog = step.kind === 'stderr' && group.status === undefined && connection.logRow !== undefined;
    const own = joinsLog ? undefined : this.#rowOf(group, placed);
    const row = own?.row ?? connection.logRow ?? NONE;
    const entry = this.#addEntry(row, placed);
    placed.number = entry;
    connection.logRow = table.traits(row).kind === 'stderr' ? row : undefined;
    if (step.event.kind === 'http') return;
    const isResponse = step.kind === 'response' && step.call?.from === own?.from;
    if (table.opener(row) === NONE) table.setOpener(row, entry);
    else if (isResponse && !group.isPending && table.answer(row) === NONE) table.setAnswer(row, entry);
    else table.nested.set(row, table.nested.get(row) + 1);
    if (!own || step.call?.from !== own.from || own.waitsFor === 'task') return;
    const wantsInput = at(step.call?.response?.result, 'resultType') === 'input_required';
    own.waitsFor = isResponse ? (wantsInput ? 'input' : 'task') : undefined;
  }

  #addEntry(row: number, { step, entry, connection }: Placed): number {
    const number = this.#table.addEntry(row, entry, connection.number);
    const isOpener = step.event.kind === 'http' && this.#table.traits(row).kind === 'http';
    if (isOpener && this.#table.opener(row) === NONE) this.#table.setOpener(row, number);
    return number;
  }

  #rowOf(group: CallGroup, { step, connection }: Placed): GroupRow {
    const known = this.#rows.get(group);
    if (known) return known;
    const { event } = step;
    const isOverHttp = step.connection.opened?.transport === 'http';
    const own: GroupRow = {
      row: this.#table.addRow(connection.number, connection.startedAt + sensibleMs(event.t)),
      kind: group.status !== undefined ? 'call' : event.kind === 'http' ? 'http' : step.kind,
      from: event.kind === 'frame' ? event.from : undefined,
      isRoutine: event.kind === 'http' || (isOverHttp && (event.kind === 'open' || event.kind === 'close')),
      waitsFor: undefined,
    };
    this.#rows.set(group, own);
    this.#connections.noteRow(connection, own.row);
    this.#table.setTraits(own.row, traitsOf(own, group, group.isPending));
    return own;
  }

  /** `since` is the first entry that lists may not have seen. */
  #update(group: CallGroup, since: number): void {
    const table = this.#table;
    const own = this.#rows.get(group);
    if (!own) return;
    if (group.isPending) this.#pending.add(group);
    else this.#pending.delete(group);
    const facts = this.#isOver ? group.asLeftOpen() : group;
    table.setTraits(own.row, traitsOf(own, facts, group.isPending));
    table.setDuration(own.row, facts.durationMs);
    table.size.set(own.row, group.size);
    if (table.lastEntry(own.row) < since) table.noteChange(own.row);
  }
}

function traitsOf(
  { kind, from, isRoutine, waitsFor }: GroupRow,
  facts: CallFacts,
  isPending: boolean,
): Traits {
  const { method, tool, status, isError, httpStatus, errorCode } = facts;
  return {
    kind,
    from,
    method,
    tool,
    status,
    waitsFor: isPending ? waitsFor : undefined,
    isError,
    isQuiet: isRoutine && !isError,
    httpStatus,
    // A code such as 1e400 is valid JSON, but cannot be written again.
    errorCode: Number.isFinite(errorCode) ? errorCode : undefined,
  };
}
