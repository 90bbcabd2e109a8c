import { type FileHandle, open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { detectEncoding } from '../../base/encoding.ts';
import { Failure } from '../../base/failure.ts';
import { unreadable } from '../../base/files.ts';
import { msg } from '../../base/text.ts';

const LF = 0x0a;
const CHUNK_BYTES = 2 ** 18;
const FOLLOW_INTERVAL_MS = 100;
/** A pipe may give less at first, which would not show the encoding. */
const MARK_BYTES = 2;
/** So much of what was read last must still be there, or a followed file has been written anew. */
const TAIL_BYTES = 256;

export interface ReadOptions {
  /** Stops the reading. */
  readonly signal?: AbortSignal | undefined;
  /** Waits for more at the end of the file. */
  readonly follow?: boolean | undefined;
  /** Called whenever a followed file has been read to its end. */
  readonly onCaughtUp?: (() => void) | undefined;
  /** Gets the size of each piece that is read from the file. */
  readonly onRead?: ((byteCount: number) => void) | undefined;
}

/** A followed file has been emptied or overwritten. */
export class StartedAfresh extends Failure {}

/** A file as UTF-8. A chunk that is `undefined` says that a followed file has no more for now. */
export async function* utf8Chunks(
  path: string,
  { signal, follow, onCaughtUp, onRead }: ReadOptions,
): AsyncGenerator<Buffer | undefined> {
  let file: FileHandle | undefined;
  try {
    file = await open(path);
    let transcode: ((chunk: Buffer) => Buffer) | undefined;
    let [head, tail] = [Buffer.alloc(0), Buffer.alloc(0)];
    for (let total = 0; !signal?.aborted; ) {
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, null);
      const chunk = buffer.subarray(0, bytesRead);
      total += bytesRead;
      onRead?.(bytesRead);
      if (follow) tail = Buffer.concat([tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
      if (bytesRead === 0) {
        if (!follow) break;
        yield undefined;
        onCaughtUp?.();
        await sleep(FOLLOW_INTERVAL_MS);
        if (!(await stillHolds(file, tail, total))) throw startedAfresh(path);
      } else if (transcode) yield transcode(chunk);
      else {
        head = Buffer.concat([head, chunk]);
        if (head.length < MARK_BYTES) continue;
        transcode = transcoderFor(head);
        yield transcode(head);
      }
    }
    if (!transcode) yield head;
  } catch (error) {
    throw unreadable(path, error);
  } finally {
    await file?.close();
  }
}

async function stillHolds(file: FileHandle, tail: Buffer, end: number): Promise<boolean> {
  if (!(await file.stat()).isFile()) return true;
  const { buffer, bytesRead } = await file.read(Buffer.alloc(tail.length), 0, tail.length, end - tail.length);
  return buffer.subarray(0, bytesRead).equals(tail);
}

function startedAfresh(path: string): Failure {
  return new StartedAfresh('input', msg`${path} was started afresh while it was being followed.`, {
    hint: msg`Run the command again.`,
  });
}

/** A UTF-8 byte order mark needs no care here: trimming the line removes it. */
function transcoderFor(head: Buffer): (chunk: Buffer) => Buffer {
  const { encoding } = detectEncoding(head);
  const start = head.includes(LF) ? '' : new TextDecoder(encoding).decode(head);
  const endsLinesWithCr = /\}\r+\{/.test(start);
  const decoder = new TextDecoder(encoding);
  return (chunk) => {
    const bytes = encoding === 'utf-8' ? chunk : Buffer.from(decoder.decode(chunk, { stream: true }));
    return endsLinesWithCr ? Buffer.from(bytes.toString('latin1').replaceAll('\r', '\n'), 'latin1') : bytes;
  };
}
