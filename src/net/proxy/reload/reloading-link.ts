import { Failure } from '../../../core/base/failure.ts';
import type { Json, JsonObject } from '../../../core/base/json.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { joinText, msg, type Text } from '../../../core/base/text.ts';
import { type Era, legacy, modern, type Party } from '../../../core/protocol/era.ts';
import { INTERNAL_ERROR, rpcError } from '../../../core/protocol/errors.ts';
import { Frame, notificationFrame, responseFrame } from '../../../core/protocol/frame.ts';
import {
  cancelledId,
  type Id,
  idKey,
  type Message,
  type Request,
  type Response,
} from '../../../core/protocol/message.ts';
import { subscriptionOf } from '../../../core/protocol/meta.ts';
import { opensConversation } from '../../../core/protocol/methods.ts';
import type { Dial, Link, Peer } from '../../transport/link.ts';
import { ClientSetup } from './client-setup.ts';
import { ACKNOWLEDGED, changedLists, Listens, promisingChanges } from './list-changes.ts';
import { ServerRun } from './server-run.ts';

const INITIALIZED = 'notifications/initialized';

/** A running server, for requests that the client does not see. */
export interface ReadyServer {
  readonly era: Era;
  readonly server: Party;
  exchange(method: string, params?: JsonObject): Promise<Response>;
}

export interface ReloadEvents {
  /** The first server has been opened by the client. */
  onOpened(server: ReadyServer): void;
  /** The server has crashed, or did not start. It stays down until the next `restart`. */
  onDown(reason: Failure): void;
  /** What may be said to the client of a value in a failure. */
  clean(text: Text): Text;
}

/** Keeps a client connected while its server is stopped and started again. */
export class ReloadingLink implements Link {
  readonly #dial: Dial;
  readonly #peer: Peer;
  readonly #events: ReloadEvents;
  readonly #setup = new ClientSetup();
  readonly #listens = new Listens();
  readonly #inFlight = new Map<string, Request>();
  /** The client's messages that wait for the next server, if one is expected. */
  #held: Message[] | undefined;
  #run: ServerRun;
  #downBecause: Failure | undefined;
  #runs = 0;
  #holds = 0;
  #restarts = 0;
  #isClosed = false;

  constructor(dial: Dial, peer: Peer, events: ReloadEvents) {
    this.#dial = dial;
    this.#peer = peer;
    this.#events = events;
    this.#run = this.#launch();
  }

  async send(frame: Frame): Promise<void> {
    const { messages } = frame;
    if (messages.length === 0) await this.#run.send(frame);
    for (const message of messages) await this.#take(message);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#run.finish();
  }

  /** New requests wait for the next `restart`. */
  hold(): void {
    this.#held ??= [];
    this.#holds++;
  }

  /** Gives the new server. There is none if it failed, was overtaken, or has yet to be opened by the client. */
  async restart(): Promise<ReadyServer | undefined> {
    const restart = ++this.#restarts;
    const isCurrent = (): boolean => restart === this.#restarts && !this.#isClosed;
    this.hold();
    const holds = this.#holds;
    const stopping = this.#run.stop();
    this.#dropRequests(
      msg`The server was restarted because its files changed, before it answered. The request may have taken effect. Send it again if it is still needed.`,
    );
    await stopping;
    if (!isCurrent()) return undefined;
    this.#downBecause = undefined;
    const run = this.#launch();
    this.#run = run;
    try {
      if (!this.#setup.isOpened) {
        this.#release();
        if (this.#inFlight.size > 0) await run.firstAnswer;
        return undefined;
      }
      const ready = await this.#repeatSetup(run);
      this.#announceChanges();
      // A further change may have been seen meanwhile.
      if (holds === this.#holds) this.#release();
      return ready;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (isCurrent() && !run.hasEnded) this.#goDown(error);
      return undefined;
    }
  }

  #launch(): ServerRun {
    return new ServerRun(this.#dial, ++this.#runs, {
      receive: (frame, message) => this.#receive(frame, message),
      lost: (reason) => this.#goDown(reason),
    });
  }

  async #take(message: Message): Promise<void> {
    if (message.kind === 'response') return this.#run.answer(message);
    const cancelled = cancelledId(message);
    if (cancelled !== undefined && !this.#forget(cancelled)) return;
    const request = message.kind === 'request' ? message : undefined;
    const isAway = this.#held !== undefined || this.#downBecause !== undefined;
    if (request?.method === 'ping' && isAway)
      return this.#peer.receive(responseFrame(request.id, { result: {} }));
    if (this.#held && cancelled === undefined) return void this.#held.push(message);
    if (this.#downBecause) return request && this.#takeWhileDown(request, this.#downBecause);
    if (request && !this.#listens.add(request)) this.#inFlight.set(idKey(request.id), request);
    const sent = this.#run.send(new Frame(message.source));
    if (message.method === INITIALIZED) this.#opened(this.#run);
    await sent;
  }

  /** Returns whether the server knows the request. */
  #forget(id: Id): boolean {
    this.#listens.remove(id);
    this.#inFlight.delete(idKey(id));
    const index =
      this.#held?.findIndex((each) => each.kind === 'request' && idKey(each.id) === idKey(id)) ?? -1;
    if (index >= 0) this.#held?.splice(index, 1);
    return index < 0;
  }

  #takeWhileDown(request: Request, reason: Failure): void {
    if (this.#setup.isOpened || !opensConversation(request.method)) {
      if (!this.#listens.add(request)) this.#refuse(request, this.#whyDown(reason));
      return;
    }
    // The probe itself crashes some servers, so the handshake after it gets a new one.
    this.#held = [request];
    void this.restart();
  }

  #receive(frame: Frame, message: Message | undefined): Promise<void> | undefined {
    const listen =
      message?.kind === 'notification' && message.method === ACKNOWLEDGED
        ? subscriptionOf(message)
        : undefined;
    if (message?.kind === 'notification' && listen !== undefined)
      return this.#tell(this.#listens.acknowledge(listen, message), listen);
    if (message?.kind !== 'response' || message.id === undefined) return this.#peer.receive(frame);
    const inPlace = this.#listens.end(message.id, frame);
    if (inPlace) return this.#tell(inPlace, message.id);
    const request = this.#inFlight.get(idKey(message.id));
    this.#inFlight.delete(idKey(message.id));
    const wasOpened = this.#setup.isOpened;
    if (request) this.#setup.note(request, message);
    if (!wasOpened && this.#setup.meta) this.#opened(this.#run);
    return this.#peer.receive(
      request && opensConversation(request.method) ? promisingChanges(message) : frame,
    );
  }

  #opened(run: ServerRun): void {
    const { handshake, meta, capabilities } = this.#setup;
    if (handshake) this.#events.onOpened(this.#ready(run, { capabilities }));
    else if (meta)
      run.ask(modern.opening, { _meta: meta }).then(
        ({ result }) => this.#events.onOpened(this.#ready(run, result)),
        () => {},
      );
  }

  async #repeatSetup(run: ServerRun): Promise<ReadyServer> {
    const { handshake, meta, settings } = this.#setup;
    const { result, error } = await (handshake
      ? run.ask(legacy.opening, handshake)
      : run.ask(modern.opening, { _meta: meta }));
    if (error !== undefined)
      throw new Failure(
        'protocol',
        msg`The server refused the client's opening request: ${writeJson(error)}`,
      );
    if (handshake) await run.send(notificationFrame(INITIALIZED));
    for (const { method, params } of settings) await run.ask(method, params);
    for (const { source } of this.#listens.requests) await run.send(new Frame(source));
    return this.#ready(run, result);
  }

  #ready(run: ServerRun, introduction: Json | undefined): ReadyServer {
    const { handshake, meta } = this.#setup;
    const era = handshake ? legacy : modern;
    return {
      era,
      server: era.readIntroduction(introduction),
      exchange: (method, params) => run.ask(method, handshake ? params : { ...params, _meta: meta }),
    };
  }

  #announceChanges(): void {
    if (this.#setup.handshake) this.#tell(changedLists(this.#setup.capabilities));
    for (const { frame, id } of this.#listens.changedLists()) this.#tell([frame], id);
  }

  #goDown(reason: Failure): void {
    if (this.#isClosed) return;
    this.#downBecause = reason;
    void this.#run.stop();
    this.#events.onDown(reason);
    this.#dropRequests(this.#whyDown(reason));
    // A handshake waits for a build that starts, since a client that is refused gives its server up.
    if (!this.#held?.some(isHandshake)) this.#release();
  }

  #dropRequests(why: Text): void {
    const requests = [...this.#inFlight.values()];
    this.#inFlight.clear();
    this.#tell(this.#run.withdrawals());
    for (const request of requests)
      if (isHandshake(request) || (opensConversation(request.method) && this.#held))
        this.#held = [request, ...(this.#held ?? [])];
      else this.#refuse(request, why);
  }

  #release(): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const message of held) void this.#take(message);
  }

  #whyDown({ text, details }: Failure): Text {
    const evidence = this.#events.clean(joinText([text, ...details], '\n'));
    return msg`The server is down, and is started again when its files change. ${evidence}`;
  }

  #refuse({ id }: Request, why: Text): void {
    this.#tell([responseFrame(id, rpcError(INTERNAL_ERROR, msg`mcptap: ${why}`))], id);
  }

  #tell(frames: readonly Frame[], about?: Id): undefined {
    for (const frame of frames) void this.#peer.receive(frame, about);
  }
}

function isHandshake(message: Message): boolean {
  return message.kind === 'request' && message.method === legacy.opening;
}
