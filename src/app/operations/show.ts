import { targetOf } from '../../core/protocol/message.ts';
import { EventRedactor } from '../../core/redaction/event-redactor.ts';
import { isUnanswered } from '../../core/trace/call.ts';
import { CallSelector } from '../../core/trace/filter/call-selector.ts';
import type { Filter } from '../../core/trace/filter/filter.ts';
import { keepingNamesOnly } from '../../core/trace/pairing.ts';
import type { RecordingVisitor } from '../../core/trace/recording/decoders.ts';
import type { Step } from '../../core/trace/steps.ts';
import { isTrouble, Steps } from '../../core/trace/steps.ts';
import { Summary } from '../../core/trace/summary.ts';
import type { NamedRecording } from '../recordings/find-recordings.ts';
import type { ReadingOptions } from '../recordings/reading.ts';
import { Reading } from '../recordings/reading.ts';
import { rereadable, selectSteps } from '../recordings/select-steps.ts';
import type { Runtime } from '../runtime.ts';

export interface StepFilter {
  readonly methods?: readonly string[] | undefined;
  readonly tools?: readonly string[] | undefined;
  readonly onlyErrors?: boolean | undefined;
  /** It selects whole calls. The other three then choose among their steps. */
  readonly filter?: Filter | undefined;
}

export interface ShowOptions extends StepFilter, ReadingOptions, Pick<RecordingVisitor, 'badLine' | 'pause'> {
  /** Secrets are left as they stand in the file. */
  readonly isRaw?: boolean | undefined;
  /** What several recordings add up to. */
  readonly total?: Summary | undefined;
  /** Gets every step, in order. */
  onStep(step: Step): void;
  /** Gets the steps that are selected. In a followed file, a filter may hold them back until their call has ended. */
  onSelected(step: Step, line: number): void;
}

/** Reads a recording as steps, and returns what they all add up to, selected or not. */
export async function show(
  runtime: Runtime,
  { path, server }: NamedRecording,
  options: ShowOptions,
): Promise<Summary> {
  const { filter, follow, badLine, onStep } = options;
  // It knows nothing of the environment, so the result depends on the file alone.
  const newRedactor = (): EventRedactor | undefined =>
    options.isRaw ? undefined : new EventRedactor(runtime.newRedactor());
  const offer = (step: Step, line: number): void => {
    if (selects(options, step)) options.onSelected(step, line);
  };
  const live =
    filter && follow
      ? new CallSelector<[Step, number]>(filter, { server, onSelected: (item) => offer(...item) })
      : undefined;
  const needsPass = filter !== undefined && !follow;
  const onCaughtUp = (): void => {
    live?.flush();
    options.onCaughtUp?.();
  };
  const reading = new Reading(runtime, path, { ...options, onCaughtUp, passes: needsPass ? 2 : 1 });
  const recording = needsPass ? rereadable(reading) : reading;
  const selection = needsPass
    ? await selectSteps(recording, { filter, server, redactor: newRedactor() })
    : undefined;
  // No open request is forgotten, or the counts would be wrong. So only its name is kept, unless a filter needs more.
  const steps = new Steps(Number.POSITIVE_INFINITY, live ? undefined : keepingNamesOnly());
  const summary = new Summary(options.total);
  const redactor = newRedactor();
  let count = 0;
  const event: RecordingVisitor['event'] = (recorded, line) => {
    let part = 0;
    for (const step of steps.of(redactor?.redact(recorded) ?? recorded)) {
      summary.add(step);
      onStep(step);
      if (live) live.add(step, [step, line]);
      else if (selection?.has([count, part++]) !== false) offer(step, line);
    }
    count++;
  };
  const pause = async (): Promise<void> => {
    // A pipe never says that it has no more for now.
    if (!reading.isFile) live?.flush();
    await options.pause?.();
  };
  await recording.read({ event, badLine, pause });
  summary.addLeftOpen(steps.open);
  live?.finish();
  return summary;
}

function selects({ methods = [], tools = [], onlyErrors }: StepFilter, step: Step): boolean {
  const named = step.call?.request ?? (step.message?.kind === 'response' ? undefined : step.message);
  if (methods.length > 0 && !methods.includes(named?.method ?? '')) return false;
  if (tools.length > 0 && !(named?.method === 'tools/call' && tools.includes(targetOf(named) ?? '')))
    return false;
  return !onlyErrors || isTrouble(step) || step.leftOpen?.some(isUnanswered) === true;
}
