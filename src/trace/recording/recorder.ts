import { closeSync, fchmodSync, fstatSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { detectEncoding, type Encoding, encodeText } from '../../base/encoding.ts';
import { Failure } from '../../base/failure.ts';
import { describeFile, type FileKind, HEAD_BYTES, isRecording, kindOfText } from '../../base/file-kind.ts';
import { makeFolder, unwritable } from '../../base/files.ts';
import { at } from '../../base/json.ts';
import { tryParseJson } from '../../base/json-parse.ts';
import { msg } from '../../base/text.ts';
import type { TraceEvent } from '../event.ts';
import type { Sink } from '../sink.ts';
import { encodeEvent } from './encode-event.ts';
import { checkVersion, HEADER_LINE, isHeader, reformatted } from './header.ts';
import { PendingBytes } from './pending-bytes.ts';

const PRIVATE = 0o600;

/**
 * Appends events to a recording, with one synchronous write for each flush. That write survives `kill -9`,
 * and in append mode it does not interleave with those of other launches.
 */
export class Recorder implements Sink {
  readonly path: string;
  /** Whether the file already held a recording. */
  readonly isAppending: boolean = false;
  bytesWritten = 0;
  readonly #file: number;
  #encoding: Encoding = 'utf-8';
  readonly #pending = new PendingBytes();
  /** What must reach the file before any further event can. */
  #preamble = HEADER_LINE;

  constructor(path: string, { fresh = false }: { fresh?: boolean } = {}) {
    this.path = path;
    try {
      makeFolder(dirname(path));
      this.#file = openSync(path, 'a+', PRIVATE);
      const stats = fstatSync(this.#file);
      if (!stats.isFile()) return;
      if (fresh) ftruncateSync(this.#file);
      else if (stats.size > 0) this.isAppending = this.#continueAt(stats.size);
      if (!this.isAppending) fchmodSync(this.#file, PRIVATE);
    } catch (error) {
      throw unwritable(path, error);
    }
  }

  write(event: TraceEvent): void {
    encodeEvent(event, this.#pending);
  }

  /** Keeps a line that is not an event, so that copying a recording loses nothing. */
  writeLine(text: string): void {
    this.#pending.add(Buffer.from(`${text}\n`));
  }

  flush(): void {
    if (this.#pending.length === 0 && this.#preamble !== HEADER_LINE) return;
    const bytes = this.#encode(this.#pending.take());
    let written = 0;
    try {
      while (written < bytes.length) written += writeSync(this.#file, bytes, written, bytes.length - written);
      this.#preamble = '';
    } catch (error) {
      // The next write must not continue a torn line.
      if (written > 0) this.#preamble = '\n';
      throw error;
    } finally {
      this.bytesWritten += written;
    }
  }

  close(): void {
    closeSync(this.#file);
  }

  #encode(lines: Buffer): Buffer {
    const bytes = this.#preamble === '' ? lines : Buffer.concat([Buffer.from(this.#preamble), lines]);
    return this.#encoding === 'utf-8' ? bytes : encodeText(bytes.toString(), this.#encoding);
  }

  /** Returns whether the file holds a recording, rather than only blank lines. */
  #continueAt(size: number): boolean {
    const head = this.#read(0, Math.min(size, HEAD_BYTES));
    this.#encoding = detectEncoding(head).encoding;
    const text = new TextDecoder(this.#encoding).decode(head).trimStart();
    const kind = kindOfText(text);
    if (kind === 'empty' && size <= HEAD_BYTES) return false;
    if (kind !== 'recording') throw leftAlone(this.path, kind);
    const header = tryParseJson(text.split('\n', 1)[0] ?? '');
    if (!isHeader(header)) throw reformatted(this.path);
    checkVersion(this.path, at(header, 'version'));
    const newline = encodeText('\n', this.#encoding);
    // After half a character of UTF-16, all that follows would be read out of step.
    const isCutInside = size % newline.length !== 0;
    if (isCutInside) writeSync(this.#file, ' ');
    this.#preamble =
      !isCutInside && this.#read(size - newline.length, newline.length).equals(newline) ? '' : '\n';
    return true;
  }

  #read(position: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(this.#file, bytes, 0, length, position));
  }
}

function leftAlone(path: string, kind: FileKind): Failure {
  const description = describeFile(path, kind);
  return new Failure(
    'input',
    description
      ? msg`${description} mcptap appends only to its own recordings, so it was left alone.`
      : msg`${path} exists and is not an mcptap recording, so it was left alone.`,
    {
      hint: isRecording(kind)
        ? msg`Choose another file, add --fresh to replace it, or convert it first: mcptap redact FILE -o FILE`
        : msg`Choose another file, or add --fresh to replace it.`,
    },
  );
}
