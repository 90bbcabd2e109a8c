import type { TraceEvent } from '../../../core/trace/event.ts';
import type { Step } from '../../../core/trace/steps.ts';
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

export function senderOf(event: TraceEvent): RowStep['from'] {
  if (event.kind !== 'http') return event.kind === 'frame' ? event.from : undefined;
  if (event.phase === 'body') return event.from;
  return event.phase === 'request' ? 'client' : event.phase === 'end' ? undefined : 'server';
}
