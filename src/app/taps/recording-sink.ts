import { Failure } from '../../core/base/failure.ts';
import { fileProblem } from '../../core/base/files.ts';
import { msg } from '../../core/base/text.ts';
import { redacting } from '../../core/redaction/event-redactor.ts';
import type { Opened } from '../../core/trace/event.ts';
import { Recorder, type Recording } from '../../core/trace/recording/recorder.ts';
import { allOf, contained, type Sink } from '../../core/trace/sink.ts';
import { noteReplacement } from '../recordings/overwrite-notice.ts';
import type { Runtime } from '../runtime.ts';
import { announced, runningRecordings } from './running-taps.ts';

export interface RecordOptions {
  /** The file is replaced instead of being appended to. */
  readonly fresh?: boolean | undefined;
  /** The server's name. */
  readonly name?: string | undefined;
}

/** Records into a file that the user named. */
export function recordTo(runtime: Runtime, path: string, { fresh = false, name }: RecordOptions = {}): Sink {
  if (fresh) noteReplacement(runtime, path, 'recording');
  const recorder = new Recorder(path, { fresh });
  runtime.note(
    recorder.isAppending
      ? msg`Appending a connection to ${path} (--fresh starts it anew).`
      : msg`Recording to ${path}`,
  );
  return labelled(survivingFullDisk(runtime, recorder), { name });
}

/**
 * Records into the state folder, where `@name` finds it. Not being able to is no reason to keep a client from its
 * server.
 */
export function recordToState(runtime: Runtime, name?: string): Sink[] {
  try {
    const recording = runtime.state.startRecording(
      () => new Date(),
      () => runningRecordings(runtime),
    );
    runtime.note(msg`Recording to ${recording.path} (read it with: mcptap show).`);
    return [labelled(survivingFullDisk(runtime, recording), { name, parent: runtime.host.parentPid })];
  } catch (error) {
    runtime.note(
      msg`Warning: cannot record in ${runtime.state.path}: ${fileProblem(error)}. The conversation goes on.`,
    );
    return [];
  }
}

/** Feeds the sinks redacted events, unless told not to, and keeps every failure away from the wire. */
export function observers(
  runtime: Runtime,
  sinks: readonly Sink[],
  { isRaw, spans }: { readonly isRaw?: boolean | undefined; readonly spans?: Sink | undefined },
): Sink {
  // Spans leave the machine, so they are redacted in any case.
  const all = allOf(spans ? [...sinks, isRaw ? redacting(runtime.redactor, spans) : spans] : sinks);
  return observer(runtime, isRaw ? all : redacting(runtime.redactor, all));
}

export function observer({ note }: Runtime, sink: Sink): Sink {
  return contained(sink, (error) =>
    note(msg`Warning: an observer failed: ${fileProblem(error)}. The conversation goes on.`),
  );
}

function labelled(sink: Sink, label: Pick<Opened, 'name' | 'parent'>): Sink {
  return {
    write: (event) => sink.write(event.kind === 'open' ? { ...event, ...label } : event),
    flush: () => sink.flush?.(),
  };
}

export function survivingFullDisk(runtime: Runtime, recording: Recording): Sink {
  runtime.afterwards(() => recording.confirm());
  return contained(announced(runtime, recording), (error) =>
    runtime.note(
      error instanceof Failure
        ? msg`Warning: ${error.text} The conversation goes on, with a gap in the recording.`
        : msg`Warning: cannot write to ${recording.path}: ${fileProblem(error)}. The conversation goes on, with a gap in the recording.`,
    ),
  );
}
