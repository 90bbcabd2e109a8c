import type { TraceEvent } from '../../../core/trace/event.ts';
import { isTrouble, type Step } from '../../../core/trace/steps.ts';
import type { RowStep } from '../shapes.ts';
import type { RowTable } from './row-table.ts';

/** What the step of an entry is to the entry's row. */
export function roleOf({ call }: Step, entry: number, table: RowTable): RowStep['role'] {
  const row = table.rowOf(entry);
  if (entry !== table.answer(row)) return call && entry === table.opener(row) ? 'request' : undefined;
  const method = call?.request.method;
  return method === undefined || method === table.traits(row).method || method === 'tasks/result'
    ? 'answer'
    : 'task';
}

/** What a step is, whichever row it stands in. */
export function stepFacts(step: Step): Pick<RowStep, 'kind' | 'phase' | 'from' | 'isTrouble'> {
  const { event } = step;
  return {
    kind: event.kind === 'http' ? 'http' : step.kind,
    phase: phaseOf(event),
    from: senderOf(event),
    isTrouble: isTrouble(step),
  };
}

export function phaseOf(event: TraceEvent): RowStep['phase'] {
  return event.kind === 'http' ? event.phase : undefined;
}

function senderOf(event: TraceEvent): RowStep['from'] {
  if (event.kind !== 'http') return event.kind === 'frame' ? event.from : undefined;
  if (event.phase === 'body') return event.from;
  return event.phase === 'request' ? 'client' : event.phase === 'end' ? undefined : 'server';
}
