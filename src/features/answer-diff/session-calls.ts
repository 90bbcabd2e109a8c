import type { JsonObject } from '../../core/base/json.ts';
import { type ResultOrError, targetOf } from '../../core/protocol/message.ts';
import { type FinalOutcome, reachedServer } from '../../core/trace/call.ts';
import type { TraceEvent } from '../../core/trace/event.ts';
import { type JoinedCall, JoinedCalls, ownParams } from '../../core/trace/joined-calls.ts';

/** The requests whose answers are a server's work. Its lists are a part of its contract. */
const COMPARED_METHODS = ['tools/call', 'resources/read', 'prompts/get'];

export interface SessionCall {
  readonly method: string;
  /** The tool's or prompt's name, or the resource's URI. */
  readonly name: string;
  readonly params: JsonObject;
  readonly line: number;
  readonly launch: number;
  readonly outcome: FinalOutcome;
  readonly answer: ResultOrError | undefined;
  /** Unknown in a format that keeps no times. */
  readonly latencyMs: number | undefined;
}

/** Folds a recording's events into the calls that can be compared. */
export class SessionCalls {
  readonly #calls: SessionCall[] = [];
  readonly #joined = new JoinedCalls({ ended: (call) => this.#take(call) });

  add(event: TraceEvent, line: number): void {
    this.#joined.add(event, line);
  }

  /** In the order in which they were sent. */
  finish(): SessionCall[] {
    this.#joined.finish();
    return this.#calls.sort((a, b) => a.line - b.line);
  }

  #take({ first, line, outcome, answer, latencyMs }: JoinedCall): void {
    const { request, connection, exchange } = first;
    // A client sends a request again after a login or a redirect. A server error is an outcome.
    const isTurnedAway = !reachedServer(first) && (exchange?.status ?? 0) < 500;
    if (!COMPARED_METHODS.includes(request.method) || isTurnedAway) return;
    const params = ownParams(request);
    this.#calls.push({
      method: request.method,
      name: targetOf(request) ?? request.method,
      params: request.method === 'resources/read' ? params : { ...params, arguments: params.arguments ?? {} },
      line,
      launch: connection.launch,
      outcome,
      answer,
      latencyMs: connection.opened?.reconstructed ? undefined : latencyMs,
    });
  }
}
