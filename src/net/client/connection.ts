import { errorMessage, Failure } from '../../core/base/failure.ts';
import type { Json } from '../../core/base/json.ts';
import { msg } from '../../core/base/text.ts';
import { INTERNAL_ERROR, rpcError } from '../../core/protocol/errors.ts';
import {
  type Frame,
  notificationFrame,
  type Outcome,
  requestFrame,
  responseFrame,
} from '../../core/protocol/frame.ts';
import {
  cancelledId,
  type Id,
  idKey,
  type Notification,
  type Request,
  type Response,
} from '../../core/protocol/message.ts';
import type { Dial, Link } from '../transport/link.ts';

export interface Listeners {
  request(request: Request, withdrawn: AbortSignal): Promise<Outcome>;
  notification(notification: Notification): void;
  /** Called for a frame that is not a message, and for a response that matches no request. */
  stray(frame: Frame): void;
}

export interface Sent {
  readonly id: Id;
  readonly response: Promise<Response>;
}

interface Waiter {
  resolve(response: Response): void;
  reject(reason: unknown): void;
}

/** Sends messages and pairs responses with requests. It knows nothing of eras, time-outs or what is legal. */
export class Connection {
  readonly link: Link;
  /** The latest frame from the server, to explain a stall. */
  lastFrame: Frame | undefined;
  /** The latest response, if it matches no request. */
  orphan: Response | undefined;
  /** Resolves when the server is gone, or the connection has been closed. */
  readonly lost: Promise<Failure>;
  readonly #listeners: Listeners;
  readonly #waiters = new Map<string, Waiter>();
  /** The answers that we are working out for the server, each with the key of its request if it made one. */
  readonly #pendingAnswers = new Map<AbortController, string | undefined>();
  #lostBecause: Failure | undefined;
  #onLost: (reason: Failure) => void = () => {};
  #nextId = 1;

  constructor(dial: Dial, listeners: Listeners) {
    this.#listeners = listeners;
    this.lost = new Promise((resolve) => {
      this.#onLost = resolve;
    });
    this.link = dial({
      receive: (frame) => void this.#receive(frame),
      lost: (reason) => this.#markLost(reason),
    });
  }

  get isLost(): boolean {
    return this.#lostBecause !== undefined;
  }

  request(method: string, params?: Json): Sent {
    const id = this.#nextId++;
    const response = new Promise<Response>((resolve, reject) => {
      this.#waiters.set(idKey(id), { resolve, reject });
      this.send(requestFrame(id, method, params)).catch(reject);
    });
    // A caller may stop waiting, as after a time-out, so a later failure must not be an unhandled rejection.
    response.catch(() => this.#waiters.delete(idKey(id)));
    return { id, response };
  }

  notify(method: string, params?: Json): Promise<void> {
    return this.send(notificationFrame(method, params));
  }

  send(frame: Frame): Promise<void> {
    return this.#lostBecause ? Promise.reject(this.#lostBecause) : this.link.send(frame);
  }

  /** Runs `work` to answer the server. Its signal aborts if the server cancels request `id` or is gone. */
  async answering<T>(work: (withdrawn: AbortSignal) => Promise<T>, id?: Id): Promise<T> {
    const withdrawal = new AbortController();
    this.#pendingAnswers.set(withdrawal, id === undefined ? undefined : idKey(id));
    try {
      return await work(withdrawal.signal);
    } finally {
      this.#pendingAnswers.delete(withdrawal);
    }
  }

  close(): Promise<void> {
    this.#markLost(new Failure('interrupted', msg`The connection was closed.`));
    return this.link.close();
  }

  #receive(frame: Frame): void {
    if (frame.isBlank) return;
    this.lastFrame = frame;
    if (frame.messages.length === 0) this.#listeners.stray(frame);
    for (const message of frame.messages) {
      if (message.kind === 'notification') this.#handleNotification(message);
      else if (message.kind === 'request')
        void this.answering((withdrawn) => this.#answer(message, withdrawn), message.id);
      else if (!this.#settle(message) && !this.isLost) this.#listeners.stray(frame);
    }
  }

  #handleNotification(notification: Notification): void {
    const cancelled = cancelledId(notification);
    if (cancelled !== undefined)
      for (const [withdrawal, key] of this.#pendingAnswers) if (key === idKey(cancelled)) withdrawal.abort();
    this.#listeners.notification(notification);
  }

  #settle(response: Response): boolean {
    const key = response.id === undefined ? '' : idKey(response.id);
    this.orphan = this.#waiters.has(key) ? undefined : response;
    this.#waiters.get(key)?.resolve(response);
    return this.#waiters.delete(key);
  }

  async #answer(request: Request, withdrawn: AbortSignal): Promise<void> {
    const outcome = await this.#listeners
      .request(request, withdrawn)
      .catch((error: unknown) => rpcError(INTERNAL_ERROR, msg`${errorMessage(error)}`));
    if (withdrawn.aborted) return;
    // If the answer cannot be delivered, the request that is waiting on it reports the trouble.
    await this.send(responseFrame(request.id, outcome)).catch(() => {});
  }

  #markLost(reason: Failure): void {
    this.#lostBecause ??= reason;
    this.#onLost(reason);
    for (const waiter of this.#waiters.values()) waiter.reject(reason);
    this.#waiters.clear();
    for (const withdrawal of this.#pendingAnswers.keys()) withdrawal.abort();
  }
}
