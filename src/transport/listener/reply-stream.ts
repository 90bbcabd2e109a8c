import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { drained } from '../../base/streams.ts';
import type { Text } from '../../base/text.ts';
import {
  CAPABILITY_MISSING,
  HEADER_MISMATCH,
  INTERNAL_ERROR,
  METHOD_NOT_FOUND,
  rpcError,
  VERSION_UNSUPPORTED,
} from '../../protocol/errors.ts';
import { type Frame, responseFrame } from '../../protocol/frame.ts';
import { errorCodeOf, type Id } from '../../protocol/message.ts';
import { encodeSse } from '../../protocol/sse.ts';
import { respondWith } from './respond.ts';

const STREAM_HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-cache',
  'x-accel-buffering': 'no',
};
const MODERN_STATUSES = new Map([
  [METHOD_NOT_FOUND, 404],
  [HEADER_MISMATCH, 400],
  [CAPABILITY_MISSING, 400],
  [VERSION_UNSUPPORTED, 400],
]);

/** The answer to one HTTP request: plain JSON if the response is all there is, and otherwise an event stream. */
export class ReplyStream {
  readonly #response: ServerResponse;
  readonly #isModern: boolean;
  readonly #headers: OutgoingHttpHeaders;

  constructor(response: ServerResponse, isModern: boolean, headers: OutgoingHttpHeaders = {}) {
    this.#response = response;
    this.#isModern = isModern;
    this.#headers = headers;
  }

  get isOpen(): boolean {
    return !this.#response.writableEnded && !this.#response.destroyed;
  }

  open(): void {
    if (!this.#response.headersSent)
      this.#response.writeHead(200, { ...STREAM_HEADERS, ...this.#headers }).flushHeaders();
  }

  write(frame: Frame): Promise<void> | undefined {
    if (!this.isOpen) return undefined;
    this.open();
    this.#response.write(encodeSse(frame));
    return drained(this.#response);
  }

  /** Without a frame, as for a cancelled request, the stream just ends. */
  end(frame?: Frame, status = this.#statusOf(frame)): void {
    if (!this.isOpen) return;
    if (frame && !this.#response.headersSent) respondWith(this.#response, status, frame, this.#headers);
    else {
      this.open();
      this.#response.end(frame && encodeSse(frame));
    }
  }

  fail(id: Id, status: number, reason: Text): void {
    this.end(responseFrame(id, rpcError(INTERNAL_ERROR, reason)), status);
  }

  #statusOf(frame: Frame | undefined): number {
    const message = this.#isModern ? frame?.messages[0] : undefined;
    return (message?.kind === 'response' && MODERN_STATUSES.get(errorCodeOf(message) ?? 0)) || 200;
  }
}
