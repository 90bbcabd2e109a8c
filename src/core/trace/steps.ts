import type { Message, Request } from '../protocol/message.ts';
import { type Call, isError, isExpectedStatus, type Outcome } from './call.ts';
import type { Connection } from './connection.ts';
import type { Closed, TraceEvent } from './event.ts';
import { PairingOf } from './pairing.ts';

/** For a view that runs for as long as its traffic does. */
export const MAX_OPEN_CALLS = 2000;

export type StepKind =
  | Message['kind']
  | 'cancellation'
  /** A response to no known request. */
  | 'orphan'
  /** A frame that is no JSON-RPC message. */
  | 'noise'
  | Exclude<TraceEvent['kind'], 'frame'>;

/** An event as people think of it. A batch is several steps. */
export interface Step {
  readonly kind: StepKind;
  readonly event: TraceEvent;
  readonly connection: Connection;
  readonly message?: Message | undefined;
  readonly call?: Call | undefined;
  /** The calls that got their outcome at this step. Every call is listed once. */
  readonly ended?: readonly Call[] | undefined;
  /** On `close`, the requests that were still open. */
  readonly leftOpen?: readonly Call[] | undefined;
}

/** Reads events as steps. */
export class Steps {
  readonly #pairing: PairingOf<Request>;
  #ended: Call[] = [];

  /** `keep` gives what a step's call holds of its request. `OpenCallsOptions` describes the other two. */
  constructor(maxOpen?: number, keep = (request: Request): Request => request, keepsHeaders = false) {
    this.#pairing = new PairingOf(keep, { maxOpen, keepsHeaders, onEnd: (call) => this.#ended.push(call) });
  }

  /** Requests of connections that have not closed. */
  get open(): Call[] {
    return this.#pairing.open();
  }

  /** Forgets a connection and its open calls. */
  forget(conn: string): void {
    this.#pairing.forget(conn);
  }

  of(event: TraceEvent, line?: number): Step[] {
    const carried = event.kind === 'http' ? this.#pairing.carriedBy(event) : undefined;
    const connection = this.#pairing.connection(event.conn);
    const messages = this.#pairing.observe(event);
    const ended = this.#ended.length > 0 ? this.#ended : undefined;
    if (ended) this.#ended = [];
    if (event.kind === 'close') {
      const leftOpen = this.#pairing.open(event.conn);
      this.forget(event.conn);
      return [{ kind: 'close', event, connection, ended, leftOpen }];
    }
    if (event.kind !== 'frame') {
      const isCancellation = ended !== undefined && carried?.outcome === 'cancelled';
      return [
        { kind: isCancellation ? 'cancellation' : event.kind, event, connection, call: carried, ended },
      ];
    }
    if (messages.length === 0) return [{ kind: 'noise', event, connection }];
    // Calls end in the order of the messages that end them.
    let next = 0;
    return messages.map(({ message, call }) => {
      const endsCall = call !== undefined && message.kind !== 'request' && ended?.[next] === call;
      if (endsCall) next++;
      if (call && line !== undefined && message.kind === 'request') call.line = line;
      const kind = kindOf(message, call);
      return { kind, event, connection, message, call, ended: endsCall ? [call] : undefined };
    });
  }
}

function kindOf(message: Message, call: Call | undefined): StepKind {
  if (message.kind === 'response') return call ? 'response' : 'orphan';
  return message.kind === 'notification' && message.method === 'notifications/cancelled'
    ? 'cancellation'
    : message.kind;
}

/** The outcome of the step's own call, if this step decided it. */
export function outcomeAt({ call, ended }: Step): Outcome | undefined {
  return call && ended?.includes(call) ? call.outcome : undefined;
}

export function isBadEnding({ error, code, by, signal }: Closed): boolean {
  return Boolean(error ?? code) || (by === 'server' && signal !== undefined);
}

/** Whether a step shows something going wrong. */
export function isTrouble(step: Step): boolean {
  const { kind, event, call } = step;
  if (event.kind === 'close') return isBadEnding(event);
  if (kind === 'response') return call !== undefined && isError(call);
  if (event.kind !== 'http') return ['orphan', 'noise', 'gap'].includes(kind);
  if (event.phase === 'end') return event.cutBy === 'server';
  if (event.phase !== 'response') return false;
  if (call) return event.status >= 300 && !isExpectedStatus(call.request.method, event.status);
  // 405 is the proper way to offer no stream, and no ending of sessions.
  return event.status >= 400 && event.status !== 405;
}
