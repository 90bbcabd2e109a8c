import { isUtf8 } from 'node:buffer';
import { type FileHandle, open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { detectEncoding } from '../../base/encoding.ts';
import { Failure } from '../../base/failure.ts';
import { unreadable } from '../../base/files.ts';
import { tryParseJson } from '../../base/json-parse.ts';
import { msg } from '../../base/text.ts';
import { MAX_FRAME_BYTES } from '../../protocol/frame.ts';
import { LineFramer } from '../../protocol/line-framer.ts';
import type { TraceEvent } from '../event.ts';
import { decodeEvent } from './decode-event.ts';
import { HEAD_BYTES } from './head.ts';
import { checkHeader, isHeader } from './header.ts';

const CHUNK_BYTES = 2 ** 18;
const FOLLOW_INTERVAL_MS = 100;
/** Escaping makes a line longer than its frame. */
const MAX_LINE_BYTES = 3 * MAX_FRAME_BYTES;

/** A followed file has been emptied. */
export class StartedAfresh extends Failure {}

export interface BadLine {
  readonly line: number;
  readonly text: string;
  /** It is the last line and has no end, as when a recorder is killed while writing. */
  readonly isTorn: boolean;
}

export interface RecordingVisitor {
  event(event: TraceEvent, line: number): void;
  badLine(bad: BadLine): void;
  /** Awaited after each chunk, so that a slow consumer holds the reading back. */
  pause?: (() => Promise<void> | void) | undefined;
}

export interface ReadOptions {
  /** Stops the reading. */
  readonly signal?: AbortSignal | undefined;
  /** Waits for more at the end of the file. */
  readonly follow?: boolean | undefined;
  /** Called whenever a followed file has been read to its end. */
  readonly onCaughtUp?: (() => void) | undefined;
}

/** Streams a recording through `visitor`, in memory that depends only on its longest line. */
export async function readRecording(
  path: string,
  visitor: RecordingVisitor,
  options: ReadOptions = {},
): Promise<void> {
  let line = 0;
  let hasHeader = false;
  const framer = new LineFramer(
    {
      line(bytes, ending) {
        line++;
        const text = bytes.toString().trim();
        if (text === '') return;
        if (!hasHeader) checkHeader(tryParseJson(text), path);
        hasHeader = true;
        const event = text.includes('\ufffd') && !isUtf8(bytes) ? undefined : decodeEvent(text);
        if (event) return visitor.event(event, line);
        // Launches that start together, and files joined with cat, repeat the header.
        const json = tryParseJson(text);
        if (isHeader(json)) checkHeader(json, path);
        else visitor.badLine({ line, text, isTorn: ending === 'none' });
      },
      oversized: () => visitor.badLine({ line: ++line, text: '', isTorn: false }),
    },
    MAX_LINE_BYTES,
  );
  for await (const chunk of utf8Chunks(path, options)) {
    framer.push(chunk);
    if (!hasHeader && framer.pendingBytes > HEAD_BYTES) checkHeader(undefined, path);
    await visitor.pause?.();
  }
  if (options.signal?.aborted) return;
  framer.end();
  if (!hasHeader) {
    throw new Failure('input', msg`${path} is empty.`, {
      hint: msg`Make a recording with: mcptap record -o FILE -- COMMAND`,
    });
  }
}

async function* utf8Chunks(
  path: string,
  { signal, follow, onCaughtUp }: ReadOptions,
): AsyncGenerator<Buffer> {
  let file: FileHandle | undefined;
  try {
    file = await open(path);
    let transcode: ((chunk: Buffer) => Buffer) | undefined;
    for (let total = 0; !signal?.aborted; ) {
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, null);
      total += bytesRead;
      if (bytesRead === 0 && follow) onCaughtUp?.();
      if (bytesRead > 0) {
        transcode ??= transcoderFor(buffer.subarray(0, bytesRead));
        yield transcode(buffer.subarray(0, bytesRead));
      } else if (!follow) return;
      else if ((await file.stat()).size >= total) await sleep(FOLLOW_INTERVAL_MS);
      else
        throw new StartedAfresh('input', msg`${path} was started afresh while it was being followed.`, {
          hint: msg`Run the command again.`,
        });
    }
  } catch (error) {
    throw unreadable(path, error);
  } finally {
    await file?.close();
  }
}

/** A UTF-8 byte order mark needs no care here: trimming the line removes it. */
function transcoderFor(head: Buffer): (chunk: Buffer) => Buffer {
  const { encoding } = detectEncoding(head);
  if (encoding === 'utf-8') return (chunk) => chunk;
  const decoder = new TextDecoder(encoding);
  return (chunk) => Buffer.from(decoder.decode(chunk, { stream: true }));
}
