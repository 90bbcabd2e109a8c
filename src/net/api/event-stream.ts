import type { ServerResponse } from 'node:http';
import type { Json } from '../../core/base/json.ts';
import { writeJson } from '../../core/base/json-write.ts';

/** A reader is dropped if it stays this far behind for the grace time, and at once if it passes the hard limit. */
export const MAX_LAG_BYTES = 2 ** 20;
const LAG_GRACE_MS = 2000;
export const MAX_BUFFERED_BYTES = 32 * 2 ** 20;
const HEARTBEAT_MS = 15_000;

export type WriteEvent = (chunk: Buffer | string) => void;

export function encodeEvent(type: string, data: Json): Buffer {
  return Buffer.from(`event: ${type}\ndata: ${writeJson(data)}\n\n`);
}

/**
 * Answers with server-sent events until the response closes. It writes to the socket itself, because hono's streams
 * do not say how far behind a reader is.
 */
export function openEventStream(
  response: ServerResponse,
  first: Buffer | string = ': ready\n\n',
): WriteEvent {
  response.writeHead(200, {
    'content-type': 'text/event-stream',
    'cache-control': 'no-cache',
    'x-accel-buffering': 'no',
  });
  response.write(first);
  const write = boundedWriter(response);
  const heartbeat = setInterval(() => write(': still here\n\n'), HEARTBEAT_MS).unref();
  response.on('close', () => clearInterval(heartbeat));
  return write;
}

/** The first write does not count as lag, because a large state could otherwise never be read. */
function boundedWriter(response: ServerResponse): WriteEvent {
  let grace: NodeJS.Timeout | undefined;
  let initialBytes = response.writableLength;
  const lag = (): number => response.writableLength - initialBytes;
  const caughtUp = (): void => {
    clearTimeout(grace);
    grace = undefined;
    initialBytes = 0;
  };
  response.on('drain', caughtUp).on('close', caughtUp);
  return (chunk) => {
    if (lag() > MAX_BUFFERED_BYTES) response.destroy();
    if (response.destroyed) return;
    response.write(chunk);
    if (lag() > MAX_LAG_BYTES) grace ??= setTimeout(() => response.destroy(), LAG_GRACE_MS);
  };
}
