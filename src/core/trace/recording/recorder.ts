import { dirname, resolve } from 'node:path';
import { makeFolder, unwritable } from '../../base/files.ts';
import type { TraceEvent } from '../event.ts';
import type { Sink } from '../sink.ts';
import { CheckSchedule } from './check-schedule.ts';
import { encodeEvent } from './encode-event.ts';
import { END_MARK, waitForHandover } from './handover.ts';
import { PendingBytes } from './pending-bytes.ts';
import { emptyRecording, RecordingFile } from './recording-file.ts';

const CONFIRM_MS = 500;

export interface RecorderOptions {
  /** Empties the file first. */
  readonly fresh?: boolean;
  /** The file will be renamed, and the recorder stays with it. */
  readonly isDraft?: boolean;
  readonly folderMode?: number;
}

/** What a tap needs of a recorder. */
export type Recording = Readonly<Pick<Recorder, 'path' | 'fileCount' | 'write' | 'flush' | 'confirm'>>;

interface Write {
  readonly lines: Buffer;
  /** They stand at this offset or after it. */
  readonly from: number;
}

/**
 * Appends events to a recording, with one synchronous write for each flush. That write survives `kill -9`,
 * and in append mode it does not interleave with those of other launches. If the file is deleted, emptied or
 * replaced, the recorder goes on at its path.
 */
export class Recorder implements Sink {
  path: string;
  /** Whether the file already held a recording. */
  readonly isAppending: boolean;
  /** To the current file. */
  bytesWritten = 0;
  /** How many files it has opened. */
  fileCount = 0;
  readonly #options: RecorderOptions;
  #absolutePath: string;
  #file: RecordingFile;
  readonly #pending = new PendingBytes();
  readonly #checks = new CheckSchedule();
  /** The writes since the last check. The file may have been replaced before any of them. */
  #unconfirmed: Write[] = [];
  #confirming: NodeJS.Timeout | undefined;
  /** The `open` events of the connections that are open, as far as the file knows. */
  readonly #opened = new Map<string, TraceEvent>();
  /** Connections whose `open` was part of a write that failed. */
  readonly #unwrittenOpens = new Set<string>();
  readonly #pendingOpensAndCloses: TraceEvent[] = [];

  constructor(path: string, options: RecorderOptions = {}) {
    this.path = path;
    this.#options = options;
    try {
      this.#absolutePath = resolve(path);
      this.#file = this.#open(this.#absolutePath, options.fresh);
    } catch (error) {
      throw unwritable(path, error);
    }
    this.isAppending = !options.fresh && this.#file.hadRecording;
  }

  write(event: TraceEvent): void {
    encodeEvent(event, this.#pending);
    if (event.kind === 'open' || event.kind === 'close') this.#pendingOpensAndCloses.push(event);
  }

  /** Keeps a line that is not an event, so that copying a recording loses nothing. */
  writeLine(text: string): void {
    this.#pending.add(Buffer.from(`${text}\n`));
  }

  flush(): void {
    if (this.#pending.length === 0 && (this.bytesWritten > 0 || this.#file.hadRecording)) return;
    try {
      if (!this.#options.isDraft && this.#checks.isDue() && !this.#isInPlace()) this.#reopen();
      if (this.#unwrittenOpens.size > 0) this.#writeOpensAgain();
      if (this.#unconfirmed.length === 0) this.#pending.reuse();
      this.#append(this.#pending.take());
    } catch (error) {
      this.#pending.take();
      this.#checks.restart();
      for (const event of this.#pendingOpensAndCloses)
        if (event.kind === 'open') this.#unwrittenOpens.add(event.conn);
      throw error;
    } finally {
      if (this.#pendingOpensAndCloses.length > 0) this.#noteOpensAndCloses();
    }
  }

  /** Goes on in another file, which can be read alone. */
  moveTo(path: string): void {
    this.confirm();
    const absolutePath = resolve(path);
    this.#switchTo(this.#open(absolutePath));
    this.path = path;
    this.#absolutePath = absolutePath;
    this.#append(this.#missingOpens());
  }

  /** Does for the last writes what the next check would do, in case there is none. */
  confirm(): void {
    if (this.#unconfirmed.length === 0) return;
    try {
      if (!this.#isInPlace() && this.#headlessWrites().length + this.#missedWrites().length > 0)
        this.#reopen();
    } catch {
      // The next flush meets the same failure, and reports it.
      return;
    } finally {
      clearTimeout(this.#confirming);
      this.#confirming = undefined;
    }
    this.#file.forgetSize();
  }

  close(): void {
    this.confirm();
    this.#file.close();
  }

  #isInPlace(): boolean {
    const isInPlace = this.#file.isStillAt(this.#absolutePath);
    if (isInPlace) this.#unconfirmed = [];
    return isInPlace;
  }

  #open(path: string, fresh = false): RecordingFile {
    waitForHandover(path);
    makeFolder(dirname(path), this.#options.folderMode);
    if (fresh) emptyRecording(path);
    const file = new RecordingFile(path, this.path);
    this.fileCount++;
    return file;
  }

  #switchTo(file: RecordingFile): void {
    this.#file.close();
    this.#file = file;
    this.#unconfirmed = [];
    this.#unwrittenOpens.clear();
    this.bytesWritten = 0;
  }

  #reopen(): void {
    const headless = this.#headlessWrites();
    const next = this.#open(this.#absolutePath, headless.length > 0);
    const missed = headless.length > 0 ? headless : this.#missedWrites();
    this.#switchTo(next);
    this.#append(Buffer.concat([this.#missingOpens(), ...missed.map(({ lines }) => lines)]));
  }

  /** The writes that stand in the file without a header, because another program has just emptied it. */
  #headlessWrites(): Write[] {
    const first = this.#unconfirmed.findIndex(
      ({ lines }) => lines.length > 0 && this.#file.read(0, lines.length).equals(lines),
    );
    return first < 0 ? [] : this.#unconfirmed.slice(first);
  }

  /** The writes that came after the point up to which the file was copied into its replacement. */
  #missedWrites(): Write[] {
    const [first] = this.#unconfirmed;
    const end = first && this.#file.find(END_MARK, first.from);
    if (end === undefined) return [];
    return this.#unconfirmed.filter(
      ({ lines }) => this.#file.find(lines, end + END_MARK.length) !== undefined,
    );
  }

  #missingOpens(): Buffer {
    const lines = new PendingBytes();
    for (const [conn, event] of this.#opened) {
      if (this.#file.find(`"conn":${JSON.stringify(conn)},"kind":"open"`) !== undefined) continue;
      encodeEvent(event, lines);
      encodeEvent({ t: event.t, conn, kind: 'gap', reason: 'continued' }, lines);
    }
    return lines.take();
  }

  #writeOpensAgain(): void {
    const lines = new PendingBytes();
    for (const [conn, event] of this.#opened) if (this.#unwrittenOpens.has(conn)) encodeEvent(event, lines);
    this.#append(lines.take());
    this.#unwrittenOpens.clear();
  }

  #append(lines: Buffer): void {
    const from = this.#file.append(lines);
    this.bytesWritten += lines.length;
    if (this.#options.isDraft) return;
    this.#unconfirmed.push({ lines, from });
    this.#confirming ??= setTimeout(() => this.confirm(), CONFIRM_MS).unref();
  }

  #noteOpensAndCloses(): void {
    for (const event of this.#pendingOpensAndCloses.splice(0)) {
      if (event.kind === 'open') this.#opened.set(event.conn, event);
      else this.#opened.delete(event.conn);
    }
  }
}
