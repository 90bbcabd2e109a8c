import { extended } from '../../../core/base/extended.ts';
import type { Text } from '../../../core/base/text.ts';
import type { Message } from '../../../core/protocol/message.ts';
import { EventRedactor } from '../../../core/redaction/event-redactor.ts';
import type { Redactor } from '../../../core/redaction/redactor.ts';
import type { TraceEvent } from '../../../core/trace/event.ts';
import { textOf } from '../../../core/trace/filter/call-groups.ts';
import { type Step, Steps } from '../../../core/trace/steps.ts';
import { sensibleMs } from '../../export/wall-clock.ts';
import { type Rows, rowKey } from '../list/rows.ts';
import { wordsOf } from '../row-words.ts';
import type { Detail, Row, RowFacts, RowStep, Translated } from '../shapes.ts';
import type { NameOf } from './connection-table.ts';
import type { EventStore, Place } from './event-store.ts';
import { RowBuilder } from './row-builder.ts';
import { NONE, RowTable } from './row-table.ts';
import { phaseOf, roleOf, stepFacts } from './step-facts.ts';
import { wholeText } from './step-text.ts';

/** A page of the list would be slow if it read longer lines for the sake of their first words. */
const MAX_PREVIEWED_BYTES = 2 ** 19;
/** So much of a step's text is given even when the row's room is used up. */
const MIN_TEXT_LENGTH = 300;

export interface IndexOptions {
  readonly id: string;
  readonly nameOf: NameOf;
  /** What a step is, in a few words. */
  readonly labelOf: (step: Step) => Text;
  readonly translate: (text: Text) => Translated;
}

export interface DetailLimits {
  readonly steps: number;
  /** For all texts of a row together. Its request and its answer each have as much again. */
  readonly length: number;
}

/** The rows of one recording. It holds where each step is, and reads the step when it is asked for. */
export class RowIndex implements Rows {
  readonly id: string;
  readonly table = new RowTable();
  hasMessages = false;
  readonly #builder: RowBuilder;
  readonly #store: EventStore;
  readonly #options: IndexOptions;
  readonly #redactor: Redactor;
  readonly #events: EventRedactor;

  constructor(store: EventStore, redactor: Redactor, options: IndexOptions) {
    this.id = options.id;
    this.#store = store;
    this.#options = options;
    this.#redactor = redactor;
    this.#events = new EventRedactor(redactor);
    this.#builder = new RowBuilder(this.table, options.nameOf);
  }

  get count(): number {
    return this.table.count;
  }

  get changeCount(): number {
    return this.table.entryCount;
  }

  add(recorded: TraceEvent, line: number, place?: Place): void {
    const event = this.#events.redact(recorded);
    this.hasMessages ||= event.kind === 'frame';
    // A line of a private key is known by the lines before it, so it could not be masked again on its own.
    const wasMasked = event !== recorded && (recorded.kind === 'frame' || recorded.kind === 'stderr');
    this.#builder.add(event, line, place && !wasMasked ? place : this.#store.keep(event));
  }

  /** Says whether more events are expected. */
  setOver(isOver: boolean): void {
    this.#builder.setOver(isOver);
  }

  close(): void {
    this.#store.close();
  }

  changedRow(change: number): number | undefined {
    return this.table.changedRow(change);
  }

  start(row: number): number {
    return this.table.start(row);
  }

  facts(row: number): RowFacts {
    const { table } = this;
    const { kind, from, method, tool, status, waitsFor, isError, isQuiet, httpStatus, errorCode } =
      table.traits(row);
    const { name, serverInfoName } = table.peerOf(row);
    // A spread would take most of the time of a filter over a million rows.
    return {
      kind,
      from,
      method,
      tool,
      server: name,
      serverInfoName,
      status,
      waitsFor,
      isError,
      isQuiet,
      httpStatus,
      errorCode,
      start: table.start(row),
      durationMs: table.durationMs(row),
      size: table.size.get(row),
    };
  }

  texts(row: number): string[] {
    return this.table.entriesOf(row).flatMap((entry) => {
      const at = this.table.entry(entry);
      const text = this.#store.messageText(at);
      if (text !== undefined) return text;
      const event = this.#store.read(at);
      return (event && textOf({ event, message: messageIn(event, at.part) })) || [];
    });
  }

  describe(row: number): Row {
    const { table } = this;
    const facts = this.facts(row);
    const isCall = facts.kind === 'call';
    const small = (entry: number) =>
      entry !== NONE && table.entry(entry).length <= MAX_PREVIEWED_BYTES ? this.read(entry) : undefined;
    const first = isCall ? small(table.opener(row)) : this.read(table.opener(row));
    const step = !isCall && first ? new Steps().of(first.event)[first.part] : undefined;
    const opener = first && {
      kind: first.event.kind,
      phase: phaseOf(first.event),
      text: wholeText(first.event, first.message),
      message: first.message,
    };
    return extended(facts, {
      key: rowKey(this.id, row),
      label: step && this.#options.translate(this.#options.labelOf(step)),
      ...wordsOf(facts, opener, () => small(table.answer(row))?.message),
      nested: table.nested.get(row),
    });
  }

  detail(row: number, limits: DetailLimits): Detail {
    const { table } = this;
    const { name, serverInfoName, ...peer } = table.peerOf(row);
    const answer = table.answer(row);
    const all = table.entriesOf(row);
    const half = limits.steps / 2;
    const kept = all.filter((entry, at) => at < half || at >= all.length - half || entry === answer);
    const steps = new Steps();
    const shown: RowStep[] = [];
    let room = limits.length;
    for (const entry of kept) {
      const read = this.read(entry);
      const step = read && steps.of(read.event)[read.part];
      if (!read || !step) continue;
      const { event, line } = read;
      const whole = wholeText(event, step.message);
      const role = roleOf(step, entry, table);
      const text = whole.slice(0, role ? limits.length : Math.max(room, MIN_TEXT_LENGTH));
      room -= role ? 0 : text.length;
      shown.push({
        ...stepFacts(step),
        role,
        label: this.#options.translate(this.#options.labelOf(step)),
        afterMs: sensibleMs(table.startOfConnection(row, entry) + event.t - table.start(row)),
        line,
        text,
        wholeLength: text.length < whole.length ? whole.length : undefined,
      });
    }
    return { row: this.describe(row), peer, steps: shown, omitted: all.length - kept.length, resends: [] };
  }

  /** A step's event. It passes the redactor again, which by now knows the secrets that turned up later too. */
  read(
    entry: number,
  ): { event: TraceEvent; message: Message | undefined; line: number; part: number } | undefined {
    const at = this.table.entry(entry);
    const stored = this.#store.read(at);
    if (!stored) return undefined;
    const event = new EventRedactor(this.#redactor).redact(stored);
    return { event, message: messageIn(event, at.part), line: at.line, part: at.part };
  }
}

function messageIn(event: TraceEvent, part: number): Message | undefined {
  return event.kind === 'frame' ? event.frame.messages[part] : undefined;
}
