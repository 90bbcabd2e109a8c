import { closeSync } from 'node:fs';
import { readAt } from '../../../core/base/files.ts';
import { ScratchFile } from '../../../core/base/scratch-file.ts';
import type { TraceEvent } from '../../../core/trace/event.ts';
import { decodeEvent, uncheckedFrame } from '../../../core/trace/recording/decode-event.ts';
import { encodeEvent } from '../../../core/trace/recording/encode-event.ts';
import { PendingBytes } from '../../../core/trace/recording/pending-bytes.ts';

const FLUSH_BYTES = 2 ** 16;
const READ_AHEAD_BYTES = 2 ** 15;

/** Where an event can be read again. An offset below 0 counts in the scratch file, from -1. */
export interface Place {
  readonly offset: number;
  readonly length: number;
}

/**
 * Gives events back by their place. That is their line in the recording where it can be read again as it is.
 * Those of other formats and encodings go to a scratch file, redacted.
 */
export class EventStore {
  #recording: number | undefined;
  readonly #scratch = new ScratchFile();
  #pending: PendingBytes | undefined;
  #ahead: { readonly offset: number; readonly bytes: Buffer } | undefined;

  /** It closes the recording's descriptor when it is closed itself. */
  constructor(recording?: number) {
    this.#recording = recording;
  }

  keep(event: TraceEvent): Place {
    this.#pending ??= new PendingBytes();
    const start = this.#pending.length;
    encodeEvent(event, this.#pending);
    const place = { offset: -1 - this.#scratch.size - start, length: this.#pending.length - start };
    if (this.#pending.length >= FLUSH_BYTES) this.#flush();
    return place;
  }

  /** It is `undefined` if the file has been overwritten. */
  read(place: Place): TraceEvent | undefined {
    const bytes = this.#bytesAt(place);
    return bytes && decodeEvent(bytes.toString().trim());
  }

  /**
   * The text of an event that is one usual message, or else nothing. It is for a search, which goes through the
   * whole file: the line is not parsed again, and those after it are read with it.
   */
  messageText({ offset, length }: Place): string | undefined {
    if (offset < 0 || this.#recording === undefined) return undefined;
    let ahead = this.#ahead;
    if (!ahead || offset < ahead.offset || offset + length > ahead.offset + ahead.bytes.length) {
      ahead = { offset, bytes: readAt(this.#recording, offset, Math.max(length, READ_AHEAD_BYTES)) };
      this.#ahead = length > READ_AHEAD_BYTES ? undefined : ahead;
    }
    const start = offset - ahead.offset;
    const text = uncheckedFrame(ahead.bytes.toString('utf8', start, start + length).trim())?.text;
    return text?.startsWith('{') ? text : undefined;
  }

  close(): void {
    if (this.#recording !== undefined) closeSync(this.#recording);
    this.#scratch.close();
    // The system gives this number to another file next.
    this.#recording = undefined;
    this.#pending = undefined;
  }

  #bytesAt({ offset, length }: Place): Buffer | undefined {
    if (offset >= 0)
      return this.#recording === undefined ? undefined : readAt(this.#recording, offset, length);
    this.#flush();
    return this.#scratch.read(-1 - offset, length);
  }

  #flush(): void {
    if (!this.#pending?.length) return;
    this.#scratch.append(this.#pending.take());
    this.#pending.reuse();
  }
}
