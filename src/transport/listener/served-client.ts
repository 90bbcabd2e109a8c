import type { ServerResponse } from 'node:http';
import type { Failure } from '../../base/failure.ts';
import { at } from '../../base/json.ts';
import { msg } from '../../base/text.ts';
import { eraOfRequest, modern } from '../../protocol/era.ts';
import { type Frame, notificationFrame } from '../../protocol/frame.ts';
import { cancelledId, type Id, idKey, type Message, type Request } from '../../protocol/message.ts';
import { progressTokenOf, subscriptionOf } from '../../protocol/meta.ts';
import { opensConversation } from '../../protocol/methods.ts';
import type { Dial, Link } from '../link.ts';
import { ReplyStream } from './reply-stream.ts';

/** Messages kept for a legacy client that has not opened its GET stream. */
const MOST_BACKLOG = 200;

interface Pending {
  readonly request: Request;
  readonly stream: ReplyStream;
}

/** One HTTP client's conversation with a server: puts each frame from the server on the right stream. */
export class ServedClient {
  readonly #link: Link;
  readonly #isModern: boolean;
  readonly #onEnd: (reason?: Failure) => void;
  readonly #pending = new Map<string, Pending>();
  #listening: ReplyStream | undefined;
  #backlog: Frame[] = [];
  #usedAt = performance.now();
  #closed: Promise<void> | undefined;

  constructor(dial: Dial, isModern: boolean, onEnd: (reason?: Failure) => void) {
    this.#isModern = isModern;
    this.#onEnd = onEnd;
    this.#link = dial({
      receive: (frame, about) => this.#receive(frame, about),
      lost: (reason) => void this.close(reason),
    });
  }

  get idleMs(): number {
    return this.#pending.size > 0 || this.#listening?.isOpen ? 0 : performance.now() - this.#usedAt;
  }

  isWaitingOn(message: Message): boolean {
    return message.kind === 'request' && this.#pending.has(idKey(message.id));
  }

  async post(frame: Frame, response: ServerResponse, headers: Record<string, string> = {}): Promise<void> {
    this.#usedAt = performance.now();
    const requests = frame.messages.filter((message) => message.kind === 'request');
    const stream = new ReplyStream(response, this.#isModern, headers);
    for (const request of requests) this.#pending.set(idKey(request.id), { request, stream });
    response.on('close', () => {
      for (const request of requests) this.#dropped(request, stream);
    });
    for (const id of frame.messages.map(cancelledId)) if (id !== undefined) this.#take(id)?.stream.end();
    await this.#link.send(frame);
    if (requests.length === 0) response.writeHead(202).end();
  }

  /** A client that reconnects may do so before we notice that its old stream is dead, so the new one wins. */
  listen(response: ServerResponse): void {
    this.#listening?.end();
    this.#listening = new ReplyStream(response, false);
    this.#listening.open();
    response.on('close', () => {
      this.#usedAt = performance.now();
    });
    for (const frame of this.#backlog.splice(0)) void this.#listening.write(frame);
  }

  close(reason?: Failure): Promise<void> {
    if (this.#closed) return this.#closed;
    this.#closed = this.#link.close();
    for (const { request, stream } of this.#pending.values()) {
      // To a probe, a 4xx says "legacy", which is the truth about a server that dies of it.
      const status = reason && request.method === modern.opening ? 400 : 502;
      stream.fail(request.id, status, reason?.text ?? msg`The session has ended.`);
    }
    this.#pending.clear();
    this.#listening?.end();
    this.#onEnd(reason);
    return this.#closed;
  }

  #receive(frame: Frame, about: Id | undefined): Promise<void> | undefined {
    const [message] = frame.messages;
    // Noise from a bridged server has no place in HTTP. The tap has it.
    if (!message) return undefined;
    if (message.kind === 'response') {
      this.#answer(frame);
      return undefined;
    }
    const stream = this.#streamFor(message, about);
    if (!stream && !this.#isModern) this.#backlog = [...this.#backlog.slice(1 - MOST_BACKLOG), frame];
    return stream?.write(frame);
  }

  #answer(frame: Frame): void {
    const answered = frame.messages.flatMap(
      (message) => (message.kind === 'response' && message.id !== undefined && this.#take(message.id)) || [],
    );
    const [first] = answered;
    if (!first) return;
    const owesMore = [...this.#pending.values()].some(({ stream }) => stream === first.stream);
    if (owesMore) void first.stream.write(frame);
    else first.stream.end(frame);
    // A failed opening leaves no conversation to keep a server for.
    const hasFailed = opensConversation(first.request.method) && at(frame.json, 'error') !== undefined;
    if (hasFailed && this.#pending.size === 0) void this.close();
  }

  #streamFor(message: Message, about: Id | undefined): ReplyStream | undefined {
    const owner = about ?? subscriptionOf(message);
    const token = message.kind === 'notification' ? progressTokenOf(message) : undefined;
    const working = [...this.#pending.values()].filter(
      ({ request }) => request.method !== 'subscriptions/listen',
    );
    const related =
      owner === undefined
        ? working.find(
            ({ request }) => token !== undefined && idKey(progressTokenOf(request) ?? '') === idKey(token),
          )
        : this.#pending.get(idKey(owner));
    if (related) return related.stream;
    if (this.#isModern && (owner !== undefined || token !== undefined)) return undefined;
    // A request's own stream keeps a message ahead of the response, as it was on the server's pipe.
    return working.at(-1)?.stream ?? (this.#listening?.isOpen ? this.#listening : undefined);
  }

  /** In the modern era, closing a request's stream cancels it. */
  #dropped(request: Request, stream: ReplyStream): void {
    if (this.#pending.get(idKey(request.id))?.stream !== stream) return;
    this.#take(request.id);
    if (request.method === 'initialize') void this.close();
    else if (eraOfRequest(request) === modern) {
      this.#link
        .send(notificationFrame('notifications/cancelled', { requestId: request.id }))
        .catch(() => {});
    }
  }

  #take(id: Id): Pending | undefined {
    const pending = this.#pending.get(idKey(id));
    this.#pending.delete(idKey(id));
    this.#usedAt = performance.now();
    return pending;
  }
}
