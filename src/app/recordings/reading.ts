import { existsSync, statSync } from 'node:fs';
import { Failure } from '../../core/base/failure.ts';
import type { Text } from '../../core/base/text.ts';
import { msg } from '../../core/base/text.ts';
import type { TraceEvent } from '../../core/trace/event.ts';
import type { BadLine, RecordingVisitor } from '../../core/trace/recording/decoders.ts';
import type { ReadOptions } from '../../core/trace/recording/file-chunks.ts';
import type { SourceOptions } from '../../core/trace/recording/reader.ts';
import { readRecording } from '../../core/trace/recording/reader.ts';
import { isFile } from '../../net/transport/stdio/find-program.ts';
import type { ReadingProgress, Runtime } from '../runtime.ts';

const MAX_NAMED_LINES = 20;
/** Ends the name of the recording that a failed test leaves. */
export const FAILED_TEST_MARK = '-failed-test';
/** Ends the name of the recording of what was sent from the viewer. */
export const SENT_MARK = '-sent-from-web';

/** Tells the user of lines that are not events, by number. */
export class BadLines {
  readonly numbers: number[] = [];
  readonly #note: (text: Text) => void;
  readonly #refuses: boolean;
  readonly #path: string;

  constructor({ note, frontEnd }: Pick<Runtime, 'note' | 'frontEnd'>, path: string) {
    this.#note = note;
    this.#refuses = frontEnd.refusesDamagedLines === true;
    this.#path = path;
  }

  readonly report = ({ line, isTorn }: BadLine): void => {
    const path = this.#path;
    const count = this.numbers.push(line);
    // A torn last line is how a recording ends whose writer was killed.
    if (isTorn) this.#note(msg`${path}: line ${line}, the last, is cut short and was skipped.`);
    else if (this.#refuses)
      throw new Failure('input', msg`${path}: line ${line} is not a valid event.`, {
        hint: msg`Restore or delete that line, or record again.`,
      });
    else if (count <= MAX_NAMED_LINES)
      this.#note(msg`${path}: line ${line} is not a valid event and was skipped.`);
    else if (count === MAX_NAMED_LINES + 1)
      this.#note(msg`${path}: more lines are not valid, and are skipped without notice.`);
  };
}

/** Throws as a reading would, if the file is missing or of another kind. A pipe cannot be tried. */
export async function expectRecording(path: string): Promise<void> {
  if (existsSync(path) && !isFile(path) && !statSync(path).isDirectory()) return;
  const stop = new AbortController();
  await readRecording(path, { event: () => stop.abort(), badLine: () => {} }, { signal: stop.signal });
}

export interface ReadingOptions
  extends Pick<ReadOptions, 'signal' | 'follow' | 'maxBytes' | 'onCaughtUp'>,
    SourceOptions {
  /** How often a file will be read. The progress counts them all as one. */
  readonly passes?: number;
  /** What is read is passed on meanwhile, as to standard output. */
  readonly isStreamed?: boolean | undefined;
}

/** Reads a recording for an operation, and tells the front end how far it has come. */
export class Reading {
  readonly isFile: boolean;
  readonly #path: string;
  readonly #options: ReadingOptions;
  readonly #progress: ReadingProgress | undefined;

  constructor({ frontEnd }: Runtime, path: string, options: ReadingOptions = {}) {
    const { passes = 1, follow = false, isStreamed = false } = options;
    this.#path = path;
    this.#options = options;
    this.isFile = isFile(path);
    const size = this.isFile ? statSync(path).size : 0;
    this.#progress = frontEnd.readingProgress?.({ path, size, passes, isFollowed: follow, isStreamed });
  }

  async read(visitor: RecordingVisitor): Promise<void> {
    const progress = this.#progress;
    const badLine = (bad: BadLine): void => {
      progress?.clear();
      visitor.badLine(bad);
    };
    try {
      await readRecording(
        this.#path,
        { ...visitor, badLine },
        { ...this.#options, onRead: progress?.advance },
      );
    } finally {
      progress?.clear();
    }
  }
}

export function readEvents(
  runtime: Runtime,
  path: string,
  event: (event: TraceEvent, line: number) => void,
  options?: ReadingOptions,
): Promise<void> {
  return new Reading(runtime, path, options).read({ event, badLine: new BadLines(runtime, path).report });
}
