import { Failure } from '../base/failure.ts';
import { msg } from '../base/text.ts';
import type { TraceEvent } from '../trace/event.ts';
import { type BadLine, readRecording } from '../trace/recording/reader.ts';
import type { Context } from './context.ts';

const MOST_NAMED = 20;

/** Tells the user of lines that are not events, by number. */
export class BadLines {
  readonly numbers: number[] = [];
  readonly #context: Pick<Context, 'note'>;
  readonly #path: string;

  constructor(context: Pick<Context, 'note'>, path: string) {
    this.#context = context;
    this.#path = path;
  }

  readonly report = ({ line, isTorn }: BadLine): void => {
    const { note } = this.#context;
    const count = this.numbers.push(line);
    if (isTorn) note(msg`${this.#path}: line ${line}, the last, is cut short and was skipped.`);
    else if (count <= MOST_NAMED)
      note(msg`${this.#path}: line ${line} is not a valid event and was skipped.`);
    else if (count === MOST_NAMED + 1)
      note(msg`${this.#path}: more lines are not valid, and are skipped without notice.`);
  };
}

export function newestRecording({ state, note }: Context): string {
  const [newest] = state.recordings();
  if (!newest) {
    throw new Failure('input', msg`There is no recording in ${state.path} yet.`, {
      hint: msg`Name a file, or make a recording with mcptap watch.`,
    });
  }
  note(msg`Reading the newest recording, ${newest.path}`);
  return newest.path;
}

export function readEvents(
  context: Context,
  path: string,
  event: (event: TraceEvent, line: number) => void,
): Promise<void> {
  return readRecording(path, { event, badLine: new BadLines(context, path).report });
}
