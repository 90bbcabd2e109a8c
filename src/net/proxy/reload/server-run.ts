import { Failure } from '../../../core/base/failure.ts';
import type { JsonObject } from '../../../core/base/json.ts';
import { replaceAt } from '../../../core/base/json-spans.ts';
import { msg } from '../../../core/base/text.ts';
import { within } from '../../../core/base/timers.ts';
import { Frame, notificationFrame, requestFrame } from '../../../core/protocol/frame.ts';
import { cancelledId, type Id, idKey, type Message, type Response } from '../../../core/protocol/message.ts';
import type { Dial, Link } from '../../transport/link.ts';
import { OWN_ID } from './own-request.ts';

const ANSWER_TIMEOUT_MS = 30_000;

export interface RunListener {
  /** `message` is absent for a line that is no message. */
  receive(frame: Frame, message: Message | undefined): Promise<void> | undefined;
  lost(reason: Failure): void;
}

/** One launch of a server under a client that outlasts it. Once it has ended, nothing more is heard of it. */
export class ServerRun {
  /** Resolves when the server has answered anything, or has ended. */
  readonly firstAnswer: Promise<void>;
  readonly #link: Link;
  readonly #listener: RunListener;
  /** Each server counts its requests from the start, and the client must not see an id twice. */
  readonly #idPrefix: string | undefined;
  readonly #own = new Map<string, (answer: Response | Failure) => void>();
  /** The server's open requests, by the key of the id that the client knows. */
  readonly #asked = new Map<string, { readonly id: Id; readonly shownId: Id }>();
  #endedBecause: Failure | undefined;
  #onAnswer = (): void => {};
  #requests = 0;

  constructor(dial: Dial, number: number, listener: RunListener) {
    this.#listener = listener;
    this.#idPrefix = number > 1 ? `run${number}-` : undefined;
    this.firstAnswer = new Promise((resolve) => {
      this.#onAnswer = resolve;
    });
    this.#link = dial({
      receive: (frame) => this.#receive(frame),
      lost: (reason) => {
        if (this.#end(reason)) listener.lost(reason);
      },
    });
  }

  get hasEnded(): boolean {
    return this.#endedBecause !== undefined;
  }

  /** A server that cannot be written to is reported when it exits. */
  send(frame: Frame): Promise<void> {
    return this.hasEnded ? Promise.resolve() : this.#link.send(frame).catch(() => {});
  }

  /** Passes on the client's response, unless it was meant for an earlier server. */
  answer({ id, source }: Response): void {
    const asked = id === undefined ? undefined : this.#asked.get(idKey(id));
    if (id === undefined || !asked) return;
    this.#asked.delete(idKey(id));
    void this.send(new Frame(replaceAt(source, ['id'], asked.id)));
  }

  /** A request whose answer the client does not get. */
  async ask(method: string, params?: JsonObject): Promise<Response> {
    const id = `${OWN_ID}${++this.#requests}`;
    const answered = new Promise<Response | Failure>((resolve) => this.#own.set(idKey(id), resolve));
    void this.send(requestFrame(id, method, params));
    const answer = this.#endedBecause ?? (await within(ANSWER_TIMEOUT_MS, answered));
    if (answer instanceof Failure) throw answer;
    if (answer) return answer;
    const silence = msg`The server did not answer ${method} within ${ANSWER_TIMEOUT_MS / 1000} s.`;
    throw new Failure('timeout', silence, this.#link.symptoms?.());
  }

  /** The cancellations of the requests that the server left open with the client. */
  withdrawals(): Frame[] {
    const ids = [...this.#asked.values()].map(({ shownId }) => shownId);
    this.#asked.clear();
    return ids.map((requestId) => notificationFrame('notifications/cancelled', { requestId }));
  }

  stop(): Promise<void> {
    this.#end(new Failure('interrupted', msg`The connection was closed.`));
    return this.#link.close();
  }

  /** Closes the server's input, and still passes on what it answers before it exits. */
  async finish(): Promise<void> {
    await this.#link.close();
    await this.stop();
  }

  #end(reason: Failure): boolean {
    if (this.hasEnded) return false;
    this.#endedBecause = reason;
    this.#onAnswer();
    for (const settle of this.#own.values()) settle(reason);
    return true;
  }

  #receive(frame: Frame): Promise<void> | undefined {
    if (this.hasEnded) return undefined;
    const { messages } = frame;
    let wait = messages.length === 0 ? this.#listener.receive(frame, undefined) : undefined;
    for (const message of messages) {
      const key = message.kind === 'response' ? idKey(message.id ?? '') : '';
      if (message.kind === 'response') {
        this.#onAnswer();
        this.#own.get(key)?.(message);
      }
      if (this.#own.delete(key)) continue;
      const own = messages.length > 1 ? new Frame(message.source) : frame;
      wait = this.#listener.receive(this.#withShownId(own, message), message);
    }
    return wait;
  }

  #withShownId(frame: Frame, message: Message): Frame {
    const cancelled = cancelledId(message);
    const id = message.kind === 'request' ? message.id : cancelled;
    if (id === undefined) return frame;
    const shownId = this.#idPrefix ? this.#idPrefix + (typeof id === 'string' ? id : idKey(id)) : id;
    if (cancelled === undefined) this.#asked.set(idKey(shownId), { id, shownId });
    else if (!this.#asked.delete(idKey(shownId))) return frame;
    const path = cancelled === undefined ? ['id'] : ['params', 'requestId'];
    return shownId === id ? frame : new Frame(replaceAt(message.source, path, shownId));
  }
}
