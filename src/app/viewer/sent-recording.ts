import { Failure } from '../../core/base/failure.ts';
import { unwritable } from '../../core/base/files.ts';
import { msg } from '../../core/base/text.ts';
import { pause } from '../../core/base/timers.ts';
import type { Stamp } from '../../core/trace/event.ts';
import type { Recording } from '../../core/trace/recording/recorder.ts';
import type { Sink } from '../../core/trace/sink.ts';
import type { RowIndex } from '../../features/viewer/index/row-index.ts';
import { rowKey } from '../../features/viewer/list/rows.ts';
import { SENT_MARK } from '../recordings/reading.ts';
import type { Runtime } from '../runtime.ts';
import { survivingFullDisk } from '../taps/recording-sink.ts';
import { runningRecordings } from '../taps/running-taps.ts';
import type { Source } from './source.ts';
import type { Sources } from './sources.ts';
import type { TypedRequest } from './typed-request.ts';

const POLL_MS = 20;
const MAX_WAIT_MS = 10_000;

/** What is sent from the page is recorded in the state folder, and shown like any other recording. */
export class SentRecording {
  readonly #runtime: Runtime;
  readonly #sources: Sources;
  #recording: Recording | undefined;
  #sink: Sink | undefined;
  /** A recording that grows too large goes on in a new file. */
  readonly #files = new Map<string, Source>();

  constructor(runtime: Runtime, sources: Sources) {
    this.#runtime = runtime;
    this.#sources = sources;
  }

  open(): Sink {
    const runtime = this.#runtime;
    try {
      this.#recording ??= runtime.state.startRecording(
        () => new Date(),
        () => runningRecordings(runtime),
        SENT_MARK,
      );
    } catch (error) {
      throw unwritable(runtime.state.path, error);
    }
    this.#sink ??= survivingFullDisk(runtime, this.#recording);
    this.#noteFile();
    return this.#sink;
  }

  /** The row of the request that was written with this stamp, once the index has read it. */
  keyOf(stamp: Stamp): Promise<string> {
    return awaitRow(() => {
      this.#noteFile();
      return [...this.#files.values()]
        .slice(-2)
        .map(({ index }) => rowWith(index, stamp))
        .findLast(Boolean);
    });
  }

  #noteFile(): void {
    const path = this.#recording?.path;
    if (path === undefined || this.#files.has(path)) return;
    const source = this.#sources.add(path, 'sent');
    source.isWritten = true;
    this.#files.set(path, source);
  }
}

/** The row that a request gets in a session's own recording, where it has another id and time than here. */
export async function nextRowIn(
  source: Source,
  { method, name }: TypedRequest,
  send: () => Promise<unknown>,
): Promise<string> {
  const before = (await source.followed.caughtUp()).index.count;
  await send();
  return awaitRow(() => {
    const { index } = source;
    for (let row = before; row < index.count; row++) {
      const facts = index.facts(row);
      if (facts.method === method && (facts.tool ?? name) === name) return rowKey(index.id, row);
    }
    return undefined;
  });
}

/** A poll of a task is no row of its own, so the steps are searched and not the rows. */
function rowWith(index: RowIndex, { conn, t }: Stamp): string | undefined {
  for (let entry = index.changeCount - 1; entry >= 0; entry--) {
    const event = index.read(entry)?.event;
    if (event?.conn !== conn) continue;
    if (event.t < t) break;
    if (event.kind === 'frame' && event.from === 'client' && event.t === t)
      return rowKey(index.id, index.table.rowOf(entry));
  }
  return undefined;
}

async function awaitRow(find: () => string | undefined): Promise<string> {
  for (const began = performance.now(); performance.now() - began < MAX_WAIT_MS; await pause(POLL_MS)) {
    const key = find();
    if (key !== undefined) return key;
  }
  throw new Failure('input', msg`The call was sent, but could not be recorded.`);
}
