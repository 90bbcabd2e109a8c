import { learnSecrets } from '../../core/redaction/clean-recording.ts';
import { EventRedactor } from '../../core/redaction/event-redactor.ts';
import type { TraceEvent } from '../../core/trace/event.ts';
import type { RecordingVisitor } from '../../core/trace/recording/decoders.ts';
import type { Runtime } from '../runtime.ts';
import { BadLines, Reading, type ReadingOptions } from './reading.ts';
import { rereadable, type SelectOptions, selectSteps } from './select-steps.ts';

export interface ExportVisitor extends Pick<RecordingVisitor, 'pause'> {
  /** An event that is not selected may still say something about its connection. */
  event(event: TraceEvent, line: number, isSelected: boolean): void;
}

export interface ExportReading extends Pick<ReadingOptions, 'signal' | 'isStreamed'> {
  readonly select?: Omit<SelectOptions, 'redactor'> | undefined;
}

/** Reads a recording without its secrets, also where only a later line shows a value to be one. */
export async function readForExport(
  runtime: Runtime,
  path: string,
  visitor: ExportVisitor,
  { select, signal, isStreamed }: ExportReading = {},
): Promise<{ readonly matchesNoCall: boolean }> {
  const { redactor } = runtime;
  const reading = new Reading(runtime, path, { passes: select ? 3 : 2, signal, isStreamed });
  const recording = select ? rereadable(reading) : reading;
  await learnSecrets(recording, redactor);
  const selection =
    select && (await selectSteps(recording, { ...select, redactor: new EventRedactor(redactor) }));
  const events = new EventRedactor(redactor);
  let count = 0;
  await recording.read({
    event(recorded, line) {
      const event = events.redact(recorded);
      const selected = selection ? selection.of(event, count++) : event;
      visitor.event(selected ?? event, line, selected !== undefined);
    },
    badLine: new BadLines(runtime, path).report,
    pause: visitor.pause,
  });
  return { matchesNoCall: selection?.hasCalls === false };
}
