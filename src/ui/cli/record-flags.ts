import { msg } from '../../core/base/text.ts';
import type { Context } from './context.ts';
import { anyText, optional, toggle } from './flag.ts';

export const recordFlag = optional(
  '--record <file>',
  msg`record to this file instead of the state folder`,
  anyText,
);
export const noRecordFlag = toggle('--no-record', msg`keep no recording`);

export function recordPath(context: Context): string | undefined {
  const path = context.get(recordFlag);
  if (path !== undefined && context.get(noRecordFlag))
    throw context.usageFailure(msg`--record and --no-record contradict each other.`);
  return path;
}
