import { randomUUID } from 'node:crypto';
import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readAt, unwritable } from '../../../core/base/files.ts';
import type { TraceEvent } from '../../../core/trace/event.ts';
import { decodeEvent } from '../../../core/trace/recording/decode-event.ts';
import { encodeEvent } from '../../../core/trace/recording/encode-event.ts';
import { PendingBytes } from '../../../core/trace/recording/pending-bytes.ts';

const FLUSH_BYTES = 2 ** 16;

/** Where an event can be read again. An offset below 0 counts in the scratch file, from -1. */
export interface Place {
  readonly offset: number;
  readonly length: number;
}

/**
 * Gives events back by their place. That is their line in the recording where it can be read again as it is.
 * Those of other formats and encodings go to a scratch file, redacted, which has no name and ends with the process.
 */
export class EventStore {
  #recording: number | undefined;
  #scratch: number | undefined;
  #scratchBytes = 0;
  #pending: PendingBytes | undefined;

  /** It closes the recording's descriptor when it is closed itself. */
  constructor(recording?: number) {
    this.#recording = recording;
  }

  keep(event: TraceEvent): Place {
    this.#pending ??= new PendingBytes();
    const start = this.#pending.length;
    encodeEvent(event, this.#pending);
    const place = { offset: -1 - this.#scratchBytes - start, length: this.#pending.length - start };
    if (this.#pending.length >= FLUSH_BYTES) this.#flush();
    return place;
  }

  /** It is `undefined` if the file has been overwritten. */
  read({ offset, length }: Place): TraceEvent | undefined {
    if (offset < 0) this.#flush();
    const descriptor = offset < 0 ? this.#scratch : this.#recording;
    if (descriptor === undefined) return undefined;
    return decodeEvent(
      readAt(descriptor, offset < 0 ? -1 - offset : offset, length)
        .toString()
        .trim(),
    );
  }

  close(): void {
    for (const descriptor of [this.#recording, this.#scratch])
      if (descriptor !== undefined) closeSync(descriptor);
    // The system gives these numbers to other files next.
    this.#recording = undefined;
    this.#scratch = undefined;
    this.#pending = undefined;
  }

  #flush(): void {
    if (!this.#pending?.length) return;
    const bytes = this.#pending.take();
    try {
      this.#scratch ??= openScratchFile();
      writeFileSync(this.#scratch, bytes);
    } catch (error) {
      throw unwritable(tmpdir(), error);
    }
    this.#scratchBytes += bytes.length;
  }
}

function openScratchFile(): number {
  const path = join(tmpdir(), `mcptap-${randomUUID()}`);
  const descriptor = openSync(path, 'ax+', 0o600);
  rmSync(path);
  return descriptor;
}
