import { eraOfRequest, modern } from '../protocol/era.ts';
import {
  cancelledId,
  type Id,
  idKey,
  type Message,
  type Request,
  type Response,
} from '../protocol/message.ts';
import { type Framed, type HttpStep, otherSide, type Side, type Stamp, type TraceEvent } from './event.ts';

/** A request, and what has become of it so far. */
export interface Call {
  readonly conn: string;
  readonly from: Side;
  readonly request: Request;
  readonly sentAt: number;
  readonly exchange: number | undefined;
  response?: Response;
  latencyMs?: number;
  cancelledAt?: number;
  httpStatus?: number;
}

/** A message with the call that it starts, answers or cancels. A response without one is an orphan. */
export interface Paired {
  readonly message: Message;
  readonly call: Call | undefined;
}

/** The one place where responses meet their requests: by connection, sender and typed id. */
export class Pairing {
  readonly #connections = new Map<string, OpenCalls>();

  readonly #mostOpen: number;

  /** Past `mostOpen` unanswered requests on a connection the oldest is forgotten, to bound a proxy's memory. */
  constructor(mostOpen = Number.POSITIVE_INFINITY) {
    this.#mostOpen = mostOpen;
  }

  /** One entry for each message in the event. */
  observe(event: TraceEvent): Paired[] {
    if (event.kind === 'http') this.#connections.get(event.conn)?.noteHttp(event);
    if (event.kind !== 'frame') return [];
    const open = this.#connections.get(event.conn) ?? new OpenCalls(this.#mostOpen);
    this.#connections.set(event.conn, open);
    return event.frame.messages.map((message) => ({ message, call: open.pair(message, event) }));
  }

  /** The open request that an HTTP exchange carries. */
  carriedBy({ conn, exchange }: Stamp & HttpStep): Call | undefined {
    return this.#connections.get(conn)?.carriedBy(exchange);
  }

  /** Requests without a response, oldest first; cancelled ones too. */
  open(conn?: string): Call[] {
    const connections = conn === undefined ? [...this.#connections.values()] : [this.#connections.get(conn)];
    return connections.flatMap((open) => [...(open?.calls ?? [])]);
  }

  forget(conn: string): void {
    this.#connections.delete(conn);
  }
}

/** A subscription stays open by design, a cancelled request is owed nothing, and an HTTP error is an answer. */
export function isUnanswered(call: Call): boolean {
  return !call.response && isAwaited(call) && call.request.method !== 'subscriptions/listen';
}

class OpenCalls {
  readonly calls = new Set<Call>();
  readonly #byId = new Map<string, Call[]>();
  readonly #byExchange = new Map<number, Call>();

  readonly #most: number;

  constructor(most: number) {
    this.#most = most;
  }

  pair(message: Message, event: Stamp & Framed): Call | undefined {
    if (message.kind === 'request') return this.#start(message, event);
    if (message.kind === 'response') return this.#answer(message, event);
    const id = cancelledId(message);
    const call = id === undefined ? undefined : this.#withId(event.from, id).at(-1);
    if (call) call.cancelledAt ??= event.t;
    return call;
  }

  carriedBy(exchange: number): Call | undefined {
    return this.#byExchange.get(exchange);
  }

  noteHttp(event: Stamp & HttpStep): void {
    const call = this.#byExchange.get(event.exchange);
    if (call && event.phase === 'response') call.httpStatus = event.status;
    if (!call || event.phase !== 'end') return;
    this.#byExchange.delete(event.exchange);
    if (event.cutBy !== 'client' || eraOfRequest(call.request) !== modern) return;
    call.cancelledAt ??= event.t;
    this.#remove(call);
  }

  #start(request: Request, { conn, from, t, exchange }: Stamp & Framed): Call {
    const call: Call = { conn, from, request, sentAt: t, exchange };
    const sameId = this.#withId(from, request.id);
    sameId.push(call);
    this.#byId.set(from + idKey(request.id), sameId);
    if (from === 'client' && exchange !== undefined) this.#byExchange.set(exchange, call);
    this.calls.add(call);
    if (this.calls.size > this.#most) {
      const [oldest = call] = this.calls;
      this.#remove(oldest);
    }
    return call;
  }

  #answer(response: Response, { from, t, exchange }: Stamp & Framed): Call | undefined {
    const carried = from === 'server' && exchange !== undefined ? this.#byExchange.get(exchange) : undefined;
    const candidates = response.id === undefined ? [carried] : this.#withId(otherSide(from), response.id);
    // Stateless HTTP clients may share an id; the exchange that carries the response settles whose it is.
    const call = candidates.includes(carried) ? carried : (candidates.find(isAwaited) ?? candidates[0]);
    if (!call) return undefined;
    this.#remove(call);
    call.response = response;
    call.latencyMs = Math.round((t - call.sentAt) * 1000) / 1000;
    return call;
  }

  #withId(from: Side, id: Id): Call[] {
    return this.#byId.get(from + idKey(id)) ?? [];
  }

  #remove(call: Call): void {
    const sameId = this.#withId(call.from, call.request.id);
    sameId.splice(sameId.indexOf(call), 1);
    if (sameId.length === 0) this.#byId.delete(call.from + idKey(call.request.id));
    if (call.exchange !== undefined && this.#byExchange.get(call.exchange) === call) {
      this.#byExchange.delete(call.exchange);
    }
    this.calls.delete(call);
  }
}

function isAwaited(call: Call | undefined): boolean {
  return call?.cancelledAt === undefined && (call?.httpStatus ?? 200) < 300;
}
