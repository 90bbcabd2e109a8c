import type { JsonObject } from '../base/json.ts';
import { Latencies } from '../base/latencies.ts';
import { targetOf } from '../protocol/message.ts';
import { opensConversation } from '../protocol/methods.ts';
import { type Call, endCall, type FinalOutcome, isError, isUnanswered } from './call.ts';
import { isTrouble, type Step } from './steps.ts';

/** Further tools share their method's row, so that made-up names cannot fill the memory. */
const MAX_ROWS = 10_000;
export const MAX_NAMED_UNANSWERED = 20;

/** The calls of one tool, or of one other method. */
export interface Row {
  readonly method: string;
  readonly tool: string | undefined;
  readonly latencies: Latencies;
  calls: number;
  errors: number;
}

/** What a run of steps adds up to. */
export class Summary {
  readonly counts = {
    connections: 0,
    frames: 0,
    requests: 0,
    notifications: 0,
    errors: 0,
    httpErrors: 0,
    cancelled: 0,
    unanswered: 0,
    orphans: 0,
    noise: 0,
    stderr: 0,
    gaps: 0,
  };
  /** How many calls have ended in each way. */
  readonly outcomes: Record<FinalOutcome, number> = {
    result: 0,
    tool_error: 0,
    protocol_error: 0,
    http_failure: 0,
    cancelled: 0,
    unanswered: 0,
  };
  /** The first few calls that were owed an answer. */
  readonly unanswered: Call[] = [];
  server: JsonObject | undefined;
  protocolVersion: string | undefined;
  readonly #rows = new Map<string, Row>();
  readonly #total: Summary | undefined;
  #lastEvent: unknown;

  /** `total` gets all that this one gets. */
  constructor(total?: Summary) {
    this.#total = total;
  }

  get rows(): Row[] {
    return [...this.#rows.values()];
  }

  add(step: Step): void {
    const { kind, event, call } = step;
    const { counts } = this;
    this.#total?.add(step);
    if (event.kind === 'frame' && event !== this.#lastEvent) counts.frames++;
    this.#lastEvent = event;
    if (kind === 'request' && call) {
      counts.requests++;
      this.#rowOf(call).calls++;
    } else if (kind === 'response' && call) this.#addResponse(call);
    else if (kind === 'notification') counts.notifications++;
    else if (kind === 'orphan') counts.orphans++;
    else if (kind === 'noise' || kind === 'stderr') counts[kind]++;
    else if (kind === 'gap') counts.gaps++;
    else if (kind === 'open') counts.connections++;
    else if (kind === 'http' && isTrouble(step)) counts.httpErrors++;
    if (step.ended) for (const ended of step.ended) this.#addOutcome(ended);
  }

  /** Ends and counts the calls that are still open where the traffic ends. */
  addLeftOpen(calls: readonly Call[]): void {
    for (const call of calls.filter(endCall)) {
      this.#addOutcome(call);
      if (this.#total) this.#total.#addOutcome(call);
    }
  }

  #addOutcome(call: Call): void {
    if (call.outcome === 'open') return;
    this.outcomes[call.outcome]++;
    if (isError(call)) {
      this.#rowOf(call).errors++;
      this.counts.errors++;
    } else if (call.outcome === 'cancelled') this.counts.cancelled++;
    else if (isUnanswered(call) && this.counts.unanswered++ < MAX_NAMED_UNANSWERED)
      this.unanswered.push(call);
  }

  #addResponse(call: Call): void {
    const { connection } = call;
    this.#rowOf(call).latencies.add(call.latencyMs ?? 0);
    if (!opensConversation(call.request.method) || !connection.server) return;
    this.server = connection.server;
    this.protocolVersion = connection.protocolVersion;
  }

  #rowOf({ request }: Call): Row {
    const { method } = request;
    const named = method === 'tools/call' ? targetOf(request) : undefined;
    const own = this.#rows.get(`${method} ${named}`);
    if (own) return own;
    const tool = this.#rows.size < MAX_ROWS ? named : undefined;
    const row = this.#rows.get(`${method} ${tool}`) ?? {
      method,
      tool,
      latencies: new Latencies(),
      calls: 0,
      errors: 0,
    };
    this.#rows.set(`${method} ${tool}`, row);
    return row;
  }
}
