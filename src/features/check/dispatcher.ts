import { extended } from '../../core/base/extended.ts';
import { asString, isArray, isObject } from '../../core/base/json.ts';
import { legacy, MODERN_VERSION, modern } from '../../core/protocol/era.ts';
import { type Id, idKey, type Message, type Response } from '../../core/protocol/message.ts';
import { mayAskForInput } from '../../core/protocol/methods.ts';
import { type Call, isUnanswered } from '../../core/trace/call.ts';
import type { Closed, Framed, Stamp, TraceEvent } from '../../core/trace/event.ts';
import { type Step, Steps } from '../../core/trace/steps.ts';
import { parseUrl } from '../../net/transport/network/addresses.ts';
import type { CheckEvent, Emit } from './check-events.ts';
import type { CheckedExchange } from './checked-exchange.ts';
import { ConnectionState, type Run } from './connection-state.ts';
import { emitHttp, noteEvent } from './emit-http.ts';
import { answerOf, emitMessage } from './emit-message.ts';
import { isBadInput, isSound } from './soundness.ts';

/** Rough sizes in memory, in bytes. */
const WEIGHTS = { connection: 20_000, call: 1000, exchange: 3000, message: 150, textFactor: 4 };
/** Checks remember no more than about this many messages. */
const MAX_REMEMBERED = 40_000;
/** A client that has waited this long did not just leave early. */
export const LONG_WAIT_MS = 10_000;

/** Turns one connection's events into the events that checks listen to. */
export class CheckDispatcher {
  readonly connection: ConnectionState;
  #steps = new Steps();
  #openWeight = 0;
  #frames = 0;
  readonly #probeIds = new Set<string>();
  /** The revision of the client's first request, and of each later one that had another. */
  #usualVersion: string | undefined;
  readonly #otherVersions = new WeakMap<Call, string>();
  readonly #emit: Emit;

  constructor(run: Run, emit: Emit) {
    this.connection = new ConnectionState(run, () => this.#steps.open);
    this.#emit = emit;
  }

  /** An estimate of the memory that this conversation holds. */
  get weight(): number {
    const { exchanges, listings } = this.connection;
    const remembered = Math.min(this.#frames, MAX_REMEMBERED) * WEIGHTS.message;
    return (
      WEIGHTS.connection +
      this.#openWeight +
      remembered +
      exchanges.size * WEIGHTS.exchange +
      listings.size * WEIGHTS.textFactor
    );
  }

  /** Forgets all that is open, and keeps what was agreed. */
  forgetOpen(): void {
    this.#steps = new Steps();
    this.#openWeight = 0;
    this.connection.isWhole = false;
    this.connection.exchanges.clear();
    this.connection.listings.clear();
  }

  read(event: TraceEvent, line?: number): void {
    const { connection } = this;
    const steps = this.#steps.of(event, line);
    connection.t = event.t;
    if (event.kind === 'open') {
      connection.transport = event.transport;
      connection.isWhole = true;
      connection.url = parseUrl(event.url);
    } else if (event.kind === 'gap') connection.isWhole = false;
    else if (event.kind === 'http') emitHttp(event, connection, this.#emit);
    else if (event.kind === 'frame') this.#frame(event, steps);
    else if (event.kind === 'close') this.end(event, steps[0]?.leftOpen);
  }

  end(closed?: Closed, open: readonly Call[] = this.#steps.open): void {
    const { connection } = this;
    const leftOpen = open.filter((call) => !call.response);
    if (closed && connection.isWhole) for (const call of leftOpen) this.#silence(call, closed);
    this.#emit('end', { connection, version: connection.version, t: connection.t, closed, leftOpen });
  }

  #frame(event: Stamp & Framed, steps: readonly Step[]): void {
    const { connection } = this;
    const { from, frame, eol, t } = event;
    const http = event.exchange === undefined ? undefined : connection.exchanges.get(event.exchange);
    connection.lastFrameAt = t;
    this.#frames++;
    if (http && from === 'client') http.sent = frame;
    else if (http) http.frames++;
    let version = http?.version || connection.version;
    for (const { message, call: paired } of steps) {
      if (!message) continue;
      const call =
        paired ?? (message.kind === 'response' ? this.#misaddressed(message, event, http) : undefined);
      if (paired && message.kind !== 'notification') {
        const weight = WEIGHTS.call + paired.request.source.length * WEIGHTS.textFactor;
        this.#openWeight += message.kind === 'request' ? weight : -weight;
      }
      if (isArray(frame.json)) connection.batched.add(message);
      version = this.#learn(message, call, { connection, version, t, from, http });
      if (from === 'client' && isBadInput(frame, version)) connection.badInputAt ??= t;
      emitMessage({ connection, version, t, from, http, frame, message, call }, this.#emit);
    }
    if (from === 'client' && isBadInput(frame, version)) connection.badInputAt ??= t;
    const context = { connection, version, t, from, http, frame, eol };
    this.#emit(from === 'server' ? 'serverFrame' : 'clientFrame', context);
    if (http?.isStream && from === 'server')
      noteEvent(extended(context, { http, id: event.eventId }), this.#emit);
  }

  /** Notes what a message settles, and gives the revision that it is judged by. */
  #learn(
    message: Message,
    call: Call | undefined,
    { connection, version, t, from, http }: CheckEvent,
  ): string {
    if (from === 'client' && message.kind === 'request') {
      connection.noteRequest(message, http);
      if (connection.isLive) this.#probeIds.add(idKey(message.id));
      const own = connection.versionOf(message, http);
      this.#usualVersion ??= own;
      if (call && own !== this.#usualVersion) this.#otherVersions.set(call, own);
      if (http) {
        http.call = http.call ?? call;
        http.version = own;
      }
      return own;
    }
    if (from === 'client' || message.kind !== 'response') return version || this.#openVersion();
    if (http && !http.response) {
      http.response = message;
      http.respondedAt = t;
    }
    if (!call) return version;
    connection.noteResponse(call, message);
    const asked = this.#versionOf(call) ?? version;
    // A legacy server that turns the era probe down is not held to the modern revision.
    const isProbe = connection.isLive || call.request.method === modern.opening || http?.isOk === false;
    const settled = asked === MODERN_VERSION && !connection.isModern && isProbe ? '' : asked;
    const own =
      call.request.method === legacy.opening && isObject(message.result) ? connection.version : settled;
    if (http?.request === call.request) http.version = own;
    return own;
  }

  #versionOf(call: Call): string | undefined {
    return call.from === 'client' ? (this.#otherVersions.get(call) ?? this.#usualVersion) : undefined;
  }

  /** Before any answer, a message is of the revision of the request that prompted it. */
  #openVersion(): string {
    if (this.connection.isLive || !this.connection.isWhole) return '';
    const call = this.#steps.open.findLast(({ request }) => request.method !== modern.opening);
    return (call && this.#versionOf(call)) ?? '';
  }

  /** The request that a response is plainly meant for, though its id has changed type, lost digits or was made up. */
  #misaddressed(response: Response, { from }: Framed, http: CheckedExchange | undefined): Call | undefined {
    const { id } = response;
    if (id === undefined || !this.connection.isWhole) return undefined;
    const open = this.#steps.open.filter((each) => each.from !== from && !each.response);
    // Our prober sends one request at a time, and over HTTP the exchange says which one is answered.
    const isMadeUp = this.connection.isLive && typeof id === 'number' && !this.#probeIds.has(idKey(id));
    const call =
      open.find((each) => isAlike(each.request.id, id)) ??
      (http ? open.find((each) => each === http.call) : isMadeUp ? open.at(-1) : undefined);
    if (call) call.response = response;
    return call;
  }

  #silence(call: Call, closed: Closed): void {
    const { connection } = this;
    const { request, from, sentAt } = call;
    // A batch that is ignored has a rule of its own.
    if (connection.batched.has(request)) return;
    if (from !== 'client' || !isUnanswered(call) || closed.error !== undefined) return;
    if (sentAt >= (connection.badInputAt ?? Number.POSITIVE_INFINITY)) return;
    // Ignoring the opening of an era that it does not speak is no fault of the server's.
    const isEraProbe = connection.isLive
      ? connection.agreed === undefined
      : request.method === modern.opening;
    if (isEraProbe && !connection.isModern) return;
    const context = { connection, version: this.#versionOf(call) ?? '', t: connection.t, call };
    const wasWaitedFor = connection.answeredUpTo > sentAt || connection.t - sentAt >= LONG_WAIT_MS;
    const isCertain =
      connection.isLive || closed.by === 'server' || (wasWaitedFor && !mayAskForInput(request.method));
    if (!isCertain && !wasWaitedFor) return;
    const answer = answerOf(context, call, undefined);
    this.#emit('silence', { ...answer, isCertain });
    // Where the server died with several requests open, no one of them is to blame.
    const isOwnFault = isCertain && (connection.isLive || closed.by !== 'server');
    if (isOwnFault && isSound(request, context)) this.#emit('answer', answer);
  }
}

export function isAlike(sent: Id, received: Id): boolean {
  const [a = '', b = ''] = [sent, received].map((id) => asString(id) ?? idKey(id));
  return a === b || (a !== '' && b !== '' && Number(a) === Number(b));
}
