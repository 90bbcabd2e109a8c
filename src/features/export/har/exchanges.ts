import { BoundedMap } from '../../../core/base/bounded-map.ts';
import { targetOf } from '../../../core/protocol/message.ts';
import { type Call, endCall } from '../../../core/trace/call.ts';
import type { Framed, HeaderMap, HttpStep, Side, Stamp, TraceEvent } from '../../../core/trace/event.ts';
import { HttpExchange } from '../../../core/trace/http-exchange.ts';
import { keepingNamesOnly } from '../../../core/trace/pairing.ts';
import { Steps } from '../../../core/trace/steps.ts';
import { isEventStream } from '../../../net/transport/http/tapped-body.ts';
import { MAX_OPEN } from '../call-tracker.ts';
import { TimedConnection } from '../connection.ts';
import { type Body, frameContent, type Transaction } from './entry.ts';

/** A stream may run for days. Past this many characters in all, what each has so far becomes an entry. */
const MAX_HELD = 8 * 2 ** 20;
const NO_END = 'The recording has no end of this exchange.';

type SseStep = Extract<HttpStep, { phase: 'sse' }>;

/** An exchange with the bodies that have not been written yet. */
interface BufferedExchange {
  readonly http: HttpExchange;
  readonly owner: ConnectionState;
  readonly parts: Record<Side, Body['content'][]>;
  /** The first request in the client's body. */
  call?: Call;
  names?: string;
  /** Where the last entry of a long stream left off. */
  resumedAt?: number;
  endedAt?: number;
  held: number;
}

interface ConnectionState {
  readonly connection: TimedConnection;
  readonly exchanges: Map<number, BufferedExchange>;
}

/** Puts recorded HTTP exchanges together again. */
export class Exchanges {
  readonly #take: (transaction: Transaction) => void;
  readonly #steps = new Steps(MAX_OPEN, keepingNamesOnly());
  readonly #connections = new Map<string, ConnectionState>();
  readonly #open = new BoundedMap<BufferedExchange, BufferedExchange>(MAX_OPEN, (oldest) =>
    this.#end(oldest),
  );
  #held = 0;

  constructor(take: (transaction: Transaction) => void) {
    this.#take = take;
  }

  /** Whether the event is a part of an exchange. */
  add(event: TraceEvent): boolean {
    const { conn, kind } = event;
    if (kind === 'open') this.#close(conn);
    const known = this.#connections.get(conn);
    const isStdio = known?.connection.facts.opened?.transport === 'stdio' && known.exchanges.size === 0;
    // Pairing these here as well would only cost time.
    if (isStdio && kind === 'frame' && event.exchange === undefined) return false;
    const steps = this.#steps.of(event);
    const [first] = steps;
    if (!first) return false;
    const owner = known ?? {
      connection: new TimedConnection(first.connection),
      exchanges: new Map<number, BufferedExchange>(),
    };
    this.#connections.set(conn, owner);
    owner.connection.now = event.t;
    for (const { ended = [] } of steps) {
      for (const call of ended) {
        const waiting = call.exchange && owner.exchanges.get(call.exchange.number);
        if (waiting?.endedAt !== undefined) this.#end(waiting);
      }
    }
    if (kind === 'close') this.#close(conn);
    if ((kind !== 'http' && kind !== 'frame') || event.exchange === undefined) return false;
    if (kind === 'http' && event.phase === 'request') this.#start(event.exchange, owner);
    const exchange = owner.exchanges.get(event.exchange);
    if (!exchange || exchange.endedAt !== undefined) return false;
    if (kind === 'http') this.#addHttpStep(exchange, event);
    else {
      if (first.kind === 'request' && first.call?.from === 'client') exchange.call ??= first.call;
      this.#addFrame(exchange, event);
    }
    return true;
  }

  finish(): void {
    for (const conn of this.#connections.keys()) this.#close(conn);
  }

  #start(number: number, owner: ConnectionState): void {
    const stale = owner.exchanges.get(number);
    if (stale) this.#end(stale);
    const exchange = { http: new HttpExchange(number), owner, parts: { client: [], server: [] }, held: 0 };
    owner.exchanges.set(number, exchange);
    this.#open.set(exchange, exchange);
  }

  #addHttpStep(exchange: BufferedExchange, event: Stamp & HttpStep): void {
    exchange.http.note(event);
    if (event.phase === 'body') this.#hold(exchange, event.from, event.text);
    else if (event.phase === 'sse') this.#hold(exchange, 'server', sseText(event));
    else if (event.phase === 'end') {
      exchange.endedAt = event.t;
      // The answer may still come on another stream, and then the entry waits for the call's outcome.
      if (exchange.call?.outcome !== 'open' || this.#held > MAX_HELD) this.#end(exchange);
    }
  }

  #addFrame(exchange: BufferedExchange, { from, frame, eventId }: Framed): void {
    const [first] = from === 'client' ? frame.messages : [];
    if (first && first.kind !== 'response')
      exchange.names = `${first.method} ${targetOf(first) ?? ''}`.trim();
    const isEvent = from === 'server' && isEventStream(exchange.http.responseHeaders);
    this.#hold(exchange, from, isEvent ? sseText({ id: eventId, data: frame.text }) : frameContent(frame));
  }

  #hold(exchange: BufferedExchange, from: Side, part: Body['content']): void {
    // Only a stream that already holds something is split, so that one large answer stays in one entry.
    if (from === 'server' && this.#held > MAX_HELD && exchange.held > 0) {
      this.#write(exchange, undefined);
      exchange.resumedAt = exchange.owner.connection.now;
    }
    exchange.parts[from].push(part);
    if (from === 'client') return;
    exchange.held += part.length;
    this.#held += part.length;
  }

  #close(conn: string): void {
    for (const exchange of this.#connections.get(conn)?.exchanges.values() ?? []) {
      if (exchange.call) endCall(exchange.call);
      this.#end(exchange);
    }
    this.#connections.delete(conn);
    this.#steps.forget(conn);
  }

  #end(exchange: BufferedExchange): void {
    const { number, error, cutBy } = exchange.http;
    this.#open.delete(exchange);
    exchange.owner.exchanges.delete(number);
    this.#write(
      exchange,
      exchange.endedAt === undefined ? NO_END : (error ?? (cutBy && `Closed by the ${cutBy}.`)),
    );
  }

  #write(exchange: BufferedExchange, error: string | undefined): void {
    const { http, owner, parts, names, resumedAt, call, endedAt = owner.connection.now } = exchange;
    const remarks = [names, resumedAt !== undefined && 'Continues an earlier entry.', error];
    this.#take({
      connection: owner.connection,
      sentAt: resumedAt ?? http.startedAt,
      answeredAt: resumedAt ?? http.statusAt ?? endedAt,
      endedAt,
      method: http.method,
      url: http.url,
      httpVersion: 'HTTP/1.1',
      requestHeaders: http.headers,
      requestBody: bodyOf(parts.client.splice(0), http.headers),
      status: http.status,
      responseHeaders: http.responseHeaders,
      responseBody: bodyOf(parts.server.splice(0), http.responseHeaders),
      // A browser shows an entry with an error as failed, and a client that leaves a stream is no failure.
      error: http.status ? undefined : error,
      outcome: call?.outcome,
      comment: remarks.filter(Boolean).join('; ') || undefined,
    });
    this.#held -= exchange.held;
    exchange.held = 0;
  }
}

function bodyOf(parts: Body['content'][], headers: HeaderMap): Body | undefined {
  const [first] = parts;
  if (first === undefined) return undefined;
  return {
    mimeType: headers['content-type'] ?? '',
    content: parts.length > 1 ? parts.join('') : first,
  };
}

function sseText({ event, id, retry, data }: Pick<SseStep, 'event' | 'id' | 'retry' | 'data'>): string {
  const fields = Object.entries({ event, id, retry, data: data?.replaceAll('\n', '\ndata: ') });
  return `${fields.map(([name, value]) => (value === undefined ? '' : `${name}: ${value}\n`)).join('')}\n`;
}
