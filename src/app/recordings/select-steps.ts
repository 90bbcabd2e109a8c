import { Frame } from '../../core/protocol/frame.ts';
import type { Rereadable } from '../../core/redaction/clean-recording.ts';
import type { EventRedactor } from '../../core/redaction/event-redactor.ts';
import type { TraceEvent } from '../../core/trace/event.ts';
import { CallSelector } from '../../core/trace/filter/call-selector.ts';
import type { Filter } from '../../core/trace/filter/filter.ts';
import { MAX_OPEN } from '../../core/trace/joined-calls.ts';
import type { RecordingVisitor } from '../../core/trace/recording/decoders.ts';
import { Steps } from '../../core/trace/steps.ts';

/** An event's number, from 0, and the step's number within it, which is above 0 only in a batch. */
type StepPlace = readonly [event: number, part: number];

/** The steps of a recording that a filter selects, in one bit for each event. */
export class Selection {
  /** Whether any is a request. */
  hasCalls = false;
  #bits = new Uint8Array(1024);
  readonly #laterParts = new Set<string>();

  add([event, part]: StepPlace): void {
    if (part > 0) {
      this.#laterParts.add(`${event} ${part}`);
      return;
    }
    const index = Math.floor(event / 8);
    if (index >= this.#bits.length) {
      const grown = new Uint8Array(2 * index);
      grown.set(this.#bits);
      this.#bits = grown;
    }
    this.#bits[index] = (this.#bits[index] ?? 0) | (1 << (event % 8));
  }

  has([event, part]: StepPlace): boolean {
    if (part > 0) return this.#laterParts.has(`${event} ${part}`);
    return ((this.#bits[Math.floor(event / 8)] ?? 0) & (1 << (event % 8))) !== 0;
  }

  /** The event, if it is selected. Of a batch, it leaves the messages that are. */
  of(event: TraceEvent, number: number): TraceEvent | undefined {
    if (event.kind !== 'frame' || event.frame.messages.length < 2)
      return this.has([number, 0]) ? event : undefined;
    const { messages } = event.frame;
    const sources = messages.filter((_, part) => this.has([number, part])).map(({ source }) => source);
    if (sources.length === 0) return undefined;
    return sources.length === messages.length
      ? event
      : { ...event, frame: new Frame(`[${sources.join(',')}]`) };
  }
}

export interface SelectOptions {
  readonly filter: Filter;
  /** The server's name where the traffic gives none. */
  readonly server?: string | undefined;
  /** Words are looked for in what will be shown, so a filter tells nothing about a secret. */
  readonly redactor: EventRedactor | undefined;
  /** Messages of these methods are selected too, whatever the filter says. */
  readonly alwaysMethods?: readonly string[] | undefined;
}

/** A pass of its own, because a call's end decides about its start. */
export async function selectSteps(
  recording: Rereadable,
  { filter, server, redactor, alwaysMethods = [] }: SelectOptions,
): Promise<Selection> {
  const selection = new Selection();
  const steps = new Steps(MAX_OPEN);
  const selector = new CallSelector<{ place: StepPlace; isRequest: boolean }>(filter, {
    server,
    onSelected({ place, isRequest }) {
      selection.add(place);
      selection.hasCalls ||= isRequest;
    },
  });
  let count = 0;
  const event: RecordingVisitor['event'] = (recorded) => {
    // Files joined with cat may use a connection's name again.
    if (recorded.kind === 'open') steps.forget(recorded.conn);
    for (const [part, step] of steps.of(redactor?.redact(recorded) ?? recorded).entries()) {
      selector.add(step, { place: [count, part], isRequest: step.kind === 'request' });
      const method = step.message?.kind === 'notification' ? step.message.method : step.call?.request.method;
      if (method !== undefined && alwaysMethods.includes(method)) selection.add([count, part]);
    }
    count++;
  };
  await recording.read({ event, badLine: () => {} });
  selector.finish();
  return selection;
}

type Visit = (visitor: RecordingVisitor) => void;

/** A pipe gives its events only once, so they are kept in memory for the further passes. */
export function rereadable(recording: Rereadable): Rereadable {
  if (recording.isFile) return recording;
  let kept: Visit[] | undefined;
  return {
    isFile: true,
    async read(visitor) {
      if (!kept) {
        const visits: Visit[] = [];
        await recording.read({
          event: (event, line) => visits.push((each) => each.event(event, line)),
          badLine: (bad) => visits.push((each) => each.badLine(bad)),
        });
        kept = visits;
      }
      for (const visit of kept) visit(visitor);
      await visitor.pause?.();
    },
  };
}
