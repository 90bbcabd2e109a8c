import { asString, at, objectsIn } from '../../../core/base/json.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { Latencies } from '../../../core/base/latencies.ts';
import { msg, shorten, type Text } from '../../../core/base/text.ts';
import { errorCodeOf, type Request, type Response, targetOf } from '../../../core/protocol/message.ts';
import { LISTS } from '../../../core/protocol/methods.ts';
import { type Call, isEraProbe, isError, isUnanswered, type Outcome } from '../../../core/trace/call.ts';
import { isTrouble, type Step } from '../../../core/trace/steps.ts';
import { stepLabel } from '../../view/step-label.ts';
import type { Entry, WireLog } from './wire-log.ts';

const SLOW_FACTOR = 1.5;
const SLOW_MARGIN_MS = 50;
const MAX_TEXT_LENGTH = 300;

/** These get a row only when they fail. A handshake includes the server's start, and would dwarf every call. */
const HOUSEKEEPING: readonly string[] = [
  'initialize',
  'ping',
  'logging/setLevel',
  'subscriptions/listen',
  'tasks/get',
  ...LISTS.map(({ method }) => method),
];

/** One call. With neither `ms` nor `failure`, it is still waiting. */
export interface Bar {
  serial: number;
  readonly name: string;
  readonly method: string;
  readonly request: Entry;
  outcome: Outcome;
  response?: Entry;
  ms?: number;
  failure?: Text | undefined;
}

export interface Spread {
  readonly p50: number;
  readonly p95: number;
  readonly max: number;
}

/** Both conditions, so that neither jitter among fast calls nor a little more on a slow one is flagged. */
export function isSlow(ms: number, median: number): boolean {
  return ms >= median * SLOW_FACTOR && ms - median >= SLOW_MARGIN_MS;
}

/** The client's calls, and what became of each. */
export class Timeline {
  readonly #wire: WireLog;
  #bars: Bar[] = [];
  #count = 0;
  readonly #barOf = new WeakMap<Call, Bar>();
  readonly #latencies = new Latencies();
  #spread: Spread | undefined;
  /** The last search, while no call has changed. */
  #found: { readonly entries: readonly Entry[]; readonly bars: readonly Bar[] } | undefined;

  constructor(wire: WireLog) {
    this.#wire = wire;
  }

  /** Of the calls that succeeded. */
  get spread(): Spread | undefined {
    const latencies = this.#latencies;
    if (latencies.count === 0) return undefined;
    this.#spread ??= {
      p50: latencies.percentile(50) ?? 0,
      p95: latencies.percentile(95) ?? 0,
      max: latencies.max,
    };
    return this.#spread;
  }

  /** The calls whose requests the wire pane shows under this filter. */
  matching(filter: string, isOver = false): readonly Bar[] {
    if (filter === '') return this.#bars;
    const entries = this.#wire.matching(filter, isOver);
    if (this.#found?.entries !== entries) {
      const wanted = new Set(entries);
      this.#found = { entries, bars: this.#bars.filter(({ request }) => wanted.has(request)) };
    }
    return this.#found.bars;
  }

  add(step: Step, entry: Entry): void {
    const { kind, call, message } = step;
    if (call) this.#found = undefined;
    // The era probe is expected to be refused or ignored.
    if (call?.from !== 'client' || isEraProbe(call.request.method)) return;
    if (kind === 'request') this.#start(call, entry);
    else if (message?.kind === 'response') this.#answer(call, message, entry);
    else if (
      kind === 'cancellation' &&
      call.outcome === 'cancelled' &&
      call.request.method !== 'subscriptions/listen'
    ) {
      const reason = asString(at(message?.body, 'params', 'reason'));
      this.#fail(call, reason ? msg`cancelled: ${shorten(reason, MAX_TEXT_LENGTH)}` : msg`cancelled`);
    } else if (isTrouble(step)) this.#fail(call, stepLabel(step));
  }

  /** Takes each call that has ended, also where the wire pane does not show the step that ended it. */
  end(call: Call): void {
    const bar = this.#barOf.get(call);
    if (!bar) return;
    this.#found = undefined;
    bar.outcome = call.outcome;
    if (isUnanswered(call)) this.#fail(call, msg`closed without an answer`);
    else if (
      call.outcome === 'http_failure' &&
      bar.failure === undefined &&
      (bar.serial >= 0 || isError(call))
    )
      this.#fail(call, msg`HTTP ${call.exchange?.status || '?'}`);
  }

  /** Lets go of the calls whose frames the wire pane has dropped. */
  dropBefore(serial: number): void {
    this.#bars = this.#bars.filter(({ request }) => request.serial >= serial);
    this.#found = undefined;
  }

  #start(call: Call, request: Entry): void {
    const { method } = call.request;
    const bar: Bar = { serial: -1, name: nameOf(call.request), method, request, outcome: call.outcome };
    this.#barOf.set(call, bar);
    if (!HOUSEKEEPING.includes(method)) this.#show(bar);
  }

  #answer(call: Call, response: Response, entry: Entry): void {
    const bar = this.#barOf.get(call);
    if (!bar) return;
    bar.response = entry;
    if (call.outcome === 'cancelled') return;
    if (isError(call)) this.#fail(call, reasonOf(response));
    else if (bar.serial >= 0) {
      bar.ms = Math.max(0, call.latencyMs ?? 0);
      bar.failure = undefined;
      this.#latencies.add(bar.ms);
      this.#spread = undefined;
    }
  }

  #fail(call: Call, reason: Text): void {
    const bar = this.#barOf.get(call);
    if (!bar) return;
    bar.failure = reason;
    if (bar.serial < 0) this.#show(bar);
  }

  #show(bar: Bar): void {
    bar.serial = this.#count++;
    this.#bars.push(bar);
  }
}

function nameOf(request: Request): string {
  const target = targetOf(request);
  const name = request.method === 'tools/call' ? target : target && `${request.method} ${target}`;
  return shorten(name || request.method, MAX_TEXT_LENGTH);
}

function reasonOf(response: Response): Text {
  const { error, result } = response;
  const brief = (text: string): string => shorten(text, MAX_TEXT_LENGTH).replace(/\s+/g, ' ');
  if (error !== undefined)
    return msg`error ${errorCodeOf(response) ?? '?'}: ${brief(asString(at(error, 'message')) ?? writeJson(error))}`;
  const said = objectsIn(at(result, 'content')).find(({ text }) => asString(text)?.trim());
  return said ? msg`${brief(asString(said.text) ?? '')}` : msg`tool error`;
}
