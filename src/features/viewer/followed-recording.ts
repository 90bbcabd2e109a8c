import { closeSync, fstatSync, openSync, type Stats, statSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { encodingOf, UTF_8 } from '../../core/base/encoding.ts';
import { HEAD_BYTES, kindOfBytes } from '../../core/base/file-kind.ts';
import { isSameFile, readAt, unreadable } from '../../core/base/files.ts';
import { pause } from '../../core/base/timers.ts';
import type { Redactor } from '../../core/redaction/redactor.ts';
import { readRecording } from '../../core/trace/recording/reader.ts';
import { EventStore, type Place } from './index/event-store.ts';
import { type IndexOptions, RowIndex } from './index/row-index.ts';

const LF = 0x0a;
const CHUNK_BYTES = 2 ** 16;
const POLL_MS = 150;
const IDLE_POLL_MS = 500;
/** So much of what was read last must still be there, or the file has been written anew. */
const TAIL_BYTES = 256;
/** A file that grew this recently counts as being written, even if no tap is known to write it. */
const RECENT_GROWTH_MS = 5000;
const MAX_NAMED_LINES = 10;

export interface FollowOptions extends IndexOptions {
  newRedactor(): Redactor;
  /** Whether a running tap writes to the file. */
  isWritten(): boolean;
}

/** Keeps the index of a file up to date, in the background. A file that is replaced or overwritten is read anew. */
export class FollowedRecording {
  index: RowIndex;
  /** The share of the file that has been read, until that is all. */
  progress: number | undefined = 0;
  failure: unknown;
  /** How many lines are not events, and the first of them. */
  badLines = { count: 0, first: [] as number[] };
  readonly #path: string;
  readonly #options: FollowOptions;
  readonly #stop = new AbortController();
  readonly #waiting: (() => void)[] = [];
  #isIdle = false;
  #grewAt = Number.NEGATIVE_INFINITY;

  constructor(path: string, options: FollowOptions) {
    this.#path = path;
    this.#options = options;
    this.index = new RowIndex(new EventStore(), options.newRedactor(), options);
    void this.#follow();
  }

  get isLive(): boolean {
    return this.#options.isWritten() || performance.now() - this.#grewAt < RECENT_GROWTH_MS;
  }

  /** Resolves once the index holds all that is in the file now. */
  async caughtUp(): Promise<this> {
    if (!this.#isIdle) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    return this;
  }

  close(): void {
    this.#stop.abort();
    this.index.close();
  }

  async #follow(): Promise<void> {
    const { signal } = this.#stop;
    while (!signal.aborted) {
      const before = this.#stats();
      try {
        if (await this.#read()) continue;
      } catch (error) {
        this.failure = unreadable(this.#path, error);
      }
      this.#noteEnd(true);
      this.#isIdle = true;
      while (!signal.aborted && !hasChanged(before, this.#stats())) await pause(IDLE_POLL_MS, signal);
      this.#isIdle = signal.aborted;
    }
    this.#noteEnd(true);
  }

  #noteEnd(isOver: boolean): void {
    this.progress = undefined;
    this.index.setOver(isOver);
    for (const resolve of this.#waiting.splice(0)) resolve();
  }

  /** Returns true if it followed the file until that was replaced, and false if it could read it only once. */
  async #read(): Promise<boolean> {
    const descriptor = openPlain(this.#path);
    const index = new RowIndex(new EventStore(descriptor), this.#options.newRedactor(), this.#options);
    this.index.close();
    this.index = index;
    this.failure = undefined;
    this.progress = 0;
    this.badLines = { count: 0, first: [] };
    const size = this.#stats()?.size || 1;
    let place: Place | undefined;
    let bytesRead = 0;
    const done = new AbortController();
    await readRecording(
      this.#path,
      {
        event: (event, line) => index.add(event, line, place),
        badLine: ({ line }) => {
          if (this.badLines.count++ < MAX_NAMED_LINES) this.badLines.first.push(line);
        },
      },
      descriptor === undefined
        ? {
            signal: this.#stop.signal,
            onRead: (byteCount) => {
              bytesRead += byteCount;
              this.progress = Math.min(1, bytesRead / size);
            },
          }
        : {
            signal: done.signal,
            chunks: () => this.#chunks(descriptor, done),
            onLine: (offset, length) => {
              place = { offset, length };
            },
          },
    );
    return descriptor !== undefined;
  }

  /** Ends, and aborts `done`, once the offsets that it has given no longer hold. */
  async *#chunks(descriptor: number, done: AbortController): AsyncGenerator<Buffer> {
    const { signal } = this.#stop;
    let position = 0;
    let tail: Buffer = Buffer.alloc(0);
    let hasAddedEnding = false;
    while (!signal.aborted) {
      const bytes = readAt(descriptor, position - tail.length, tail.length + CHUNK_BYTES);
      const chunk = bytes.subarray(tail.length);
      if (!bytes.subarray(0, tail.length).equals(tail) || (hasAddedEnding && chunk.length > 0)) break;
      if (chunk.length > 0) {
        position += chunk.length;
        tail = Buffer.from(bytes.subarray(-TAIL_BYTES));
        if (this.progress === undefined) this.#grewAt = performance.now();
        else this.progress = position / Math.max(position, fstatSync(descriptor).size);
        yield chunk;
        // Requests are answered here.
        await nextTurn();
      } else if (tail.at(-1) !== LF && !hasAddedEnding && !this.isLive) {
        // An editor may have dropped the last line's end.
        hasAddedEnding = true;
        yield Buffer.of(LF);
      } else {
        this.#noteEnd(!this.isLive);
        const current = this.#stats();
        if (current && !isSameFile(current, fstatSync(descriptor))) break;
        await pause(this.isLive ? POLL_MS : IDLE_POLL_MS, signal);
      }
    }
    done.abort();
  }

  #stats(): Stats | undefined {
    try {
      return statSync(this.#path);
    } catch {
      return undefined;
    }
  }
}

/** A descriptor, if the file's lines can be read again by their offsets: it is in our format, and in UTF-8. */
function openPlain(path: string): number | undefined {
  const descriptor = openSync(path, 'r');
  let isPlain = false;
  try {
    const head = readAt(descriptor, 0, HEAD_BYTES);
    isPlain = encodingOf(head) === UTF_8 && head.includes(LF) && kindOfBytes(head) === 'recording';
    return isPlain ? descriptor : undefined;
  } finally {
    if (!isPlain) closeSync(descriptor);
  }
}

/** A file that has been deleted stays on show. */
function hasChanged(before: Stats | undefined, now: Stats | undefined): boolean {
  if (!before || !now) return now !== undefined;
  return !isSameFile(before, now) || before.size !== now.size || before.mtimeMs !== now.mtimeMs;
}
