import {
  closeSync,
  fchmodSync,
  fstatSync,
  ftruncateSync,
  openSync,
  type Stats,
  statSync,
  writeSync,
} from 'node:fs';
import { decodeHead, encodeText, encodingOf, UTF_8 } from '../../base/encoding.ts';
import { Failure } from '../../base/failure.ts';
import { describeFile, type FileKind, HEAD_BYTES, isRecording, kindOfText } from '../../base/file-kind.ts';
import { findInFile, isSameFile, readAt } from '../../base/files.ts';
import { at } from '../../base/json.ts';
import { tryParseJson } from '../../base/json-parse.ts';
import { msg } from '../../base/text.ts';
import { emptyUnderTaps } from './handover.ts';
import { checkVersion, HEADER_LINE, isHeader, reformatted } from './header.ts';

const PRIVATE = 0o600;
const HEADER = Buffer.from(HEADER_LINE);
const NOTHING = Buffer.alloc(0);
/** Covers the header and the random id of the first connection, so it tells recordings apart. */
const START_BYTES = 256;

/** One open recording that whole lines are appended to. Other processes may append to it too. */
export class RecordingFile {
  /** Whether it already held a recording. */
  readonly hadRecording: boolean = false;
  readonly #descriptor: number;
  readonly #stats: Stats;
  readonly #isFile: boolean;
  #encoding: string = UTF_8;
  #start: Buffer = NOTHING;
  /** The size after our last write, unless that failed. Any other size means that someone else has written. */
  #expectedSize: number | undefined;
  /** What must be written before a line can begin. */
  #preamble: Buffer = HEADER;

  /** `name` is the path as messages show it. */
  constructor(path: string, name: string) {
    this.#descriptor = openSync(path, 'a+', PRIVATE);
    try {
      this.#stats = fstatSync(this.#descriptor);
      this.#isFile = this.#stats.isFile();
      if (!this.#isFile) return;
      this.hadRecording = this.#holdsRecording(name);
      if (!this.hadRecording) fchmodSync(this.#descriptor, PRIVATE);
      this.#prepare(this.#stats.size);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Whether `path` still leads to this recording. It usually costs one system call. */
  isStillAt(path: string): boolean {
    if (!this.#isFile) return true;
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || !isSameFile(stats, this.#stats)) {
      this.forgetSize();
      return false;
    }
    if (stats.size === this.#expectedSize) return true;
    if (!this.read(0, this.#start.length).equals(this.#start)) return false;
    this.#prepare(stats.size);
    return true;
  }

  /** Makes the next check read the file, since one that was written anew can have the same size. */
  forgetSize(): void {
    this.#expectedSize = undefined;
  }

  /** Returns the offset before which these lines cannot stand. */
  append(lines: Buffer): number {
    const encoded = this.#encoding === UTF_8 ? lines : encodeText(lines.toString(), this.#encoding);
    const bytes = this.#preamble.length === 0 ? encoded : Buffer.concat([this.#preamble, encoded]);
    const size = this.#expectedSize ?? 0;
    let written = 0;
    try {
      while (written < bytes.length)
        written += writeSync(this.#descriptor, bytes, written, bytes.length - written);
    } catch (error) {
      this.forgetSize();
      // A pipe or a device cannot be asked later how it ends.
      if (written > 0) this.#preamble = encodeText('\n', this.#encoding);
      throw error;
    }
    this.#preamble = NOTHING;
    this.#expectedSize = size + written;
    if (this.#start.length < START_BYTES && this.#isFile) this.#start = this.read(0, START_BYTES);
    return size;
  }

  /** The first offset of `text` at or after `from`. */
  find(text: string | Buffer, from = 0): number | undefined {
    const bytes = typeof text === 'string' ? encodeText(text, this.#encoding) : text;
    return this.#isFile ? findInFile(this.#descriptor, bytes, from) : undefined;
  }

  read(position: number, length: number): Buffer {
    return readAt(this.#descriptor, position, length);
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  /** Throws if it holds something other than a recording, blank lines or the start of a header. */
  #holdsRecording(name: string): boolean {
    const head = this.read(0, HEAD_BYTES);
    if (isStartOfHeader(head)) return false;
    this.#encoding = encodingOf(head);
    const text = decodeHead(head).trimStart();
    const kind = kindOfText(text);
    if (kind === 'empty' && this.#stats.size <= HEAD_BYTES) return false;
    if (kind !== 'recording') throw leftAlone(name, kind);
    const header = tryParseJson(text.split('\n', 1)[0] ?? '');
    if (!isHeader(header)) throw reformatted(name);
    checkVersion(name, at(header, 'version'));
    return true;
  }

  /** Looks at how the file ends: a failed write, ours or another launch's, may have left a part of a line. */
  #prepare(size: number): void {
    this.#expectedSize = size;
    this.#start = this.read(0, START_BYTES);
    const newline = encodeText('\n', this.#encoding);
    if (size <= HEADER.length && isStartOfHeader(this.#start.subarray(0, size)))
      this.#preamble = HEADER.subarray(size);
    else if (!this.hadRecording && this.find('{') === undefined)
      this.#preamble = encodeText(HEADER_LINE, this.#encoding);
    // After half a character of UTF-16, all that follows would be read out of step.
    else if (size % newline.length !== 0) this.#preamble = Buffer.concat([Buffer.from(' '), newline]);
    else
      this.#preamble = this.read(size - newline.length, newline.length).equals(newline) ? NOTHING : newline;
  }
}

/** Leaves at most a header. It has a descriptor of its own, because Windows cannot truncate one that appends. */
export function emptyRecording(path: string): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return;
  const descriptor = openSync(path, 'r+');
  try {
    // A tap may be appending at this moment, and its line must not become the first.
    const kept = stats.size < HEADER.length ? 0 : HEADER.length;
    emptyUnderTaps(path, () => {
      ftruncateSync(descriptor, kept);
      writeSync(descriptor, HEADER, 0, kept, 0);
    });
  } finally {
    closeSync(descriptor);
  }
}

function isStartOfHeader(bytes: Buffer): boolean {
  return bytes.equals(HEADER.subarray(0, bytes.length));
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
