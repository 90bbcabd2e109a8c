import { BoundedMap } from '../../core/base/bounded-map.ts';
import { type Call, endCall } from '../../core/trace/call.ts';
import type { Closed, TraceEvent } from '../../core/trace/event.ts';
import { type Step, Steps } from '../../core/trace/steps.ts';
import { TimedConnection } from './connection.ts';

/** Past this many open calls the oldest counts as unanswered, which bounds the memory. */
export const MAX_OPEN = 10_000;

interface TrackedCall {
  readonly call: Call;
  readonly connection: TimedConnection;
  /** Its position among the calls of its connection. */
  readonly number: number;
}

export interface EndedCall extends TrackedCall {
  readonly endedAt: number;
  /** Set if the call was still open when its connection closed. */
  readonly closed: Closed | undefined;
}

export interface CallObserver {
  /** Once for every request, however it ends. */
  ended(call: EndedCall): void;
  /** Each step that neither starts nor answers an open call. */
  other?(step: Step, connection: TimedConnection): void;
}

/** Reports each call when it has its outcome. */
export class CallTracker {
  readonly #observer: CallObserver;
  readonly #steps = new Steps(MAX_OPEN, undefined, true);
  readonly #connections = new Map<string, TimedConnection>();
  readonly #open = new BoundedMap<Call, TrackedCall>(MAX_OPEN, (oldest) => this.#report(oldest));

  constructor(observer: CallObserver) {
    this.#observer = observer;
  }

  /** An event that is skipped counts for its connection, and is not reported. */
  add(event: TraceEvent, isSkipped = false): void {
    // Files joined with cat may use a connection's name again.
    if (event.kind === 'open' && this.#connections.has(event.conn)) this.#abandon(event.conn);
    for (const step of this.#steps.of(event)) {
      const { kind, call, ended = [] } = step;
      const connection = this.#connections.get(event.conn) ?? new TimedConnection(step.connection);
      this.#connections.set(event.conn, connection);
      connection.now = event.t;
      for (const each of ended) this.#end(each, event.kind === 'close' ? event : undefined);
      if (isSkipped) connection.calls += kind === 'request' ? 1 : 0;
      else if (kind === 'request' && call)
        this.#open.set(call, { call, connection, number: connection.calls++ });
      else if (kind !== 'response' || ended.length === 0) this.#observer.other?.(step, connection);
    }
    if (event.kind === 'close') this.#connections.delete(event.conn);
  }

  finish(): void {
    for (const { call } of this.#open.values()) this.#end(call);
  }

  #abandon(conn: string): void {
    for (const { call, connection } of this.#open.values()) if (connection.id === conn) this.#end(call);
    this.#steps.forget(conn);
    this.#connections.delete(conn);
  }

  #end(call: Call, closed?: Closed): void {
    const tracked = this.#open.get(call);
    this.#open.delete(call);
    if (tracked) this.#report(tracked, closed);
  }

  #report({ call, connection, number }: TrackedCall, closed?: Closed): void {
    endCall(call);
    this.#observer.ended({ call, connection, number, closed, endedAt: connection.now });
  }
}
