import { ProgressLine } from '../view/progress-line.ts';
import { traceFlag } from './client-flags.ts';
import type { Context } from './context.ts';

/** The progress line of a command that makes many calls, if stderr is a terminal that shows no trace. */
export function runProgress(context: Context): ProgressLine | undefined {
  const { host, err } = context;
  if (!host.stderr.isTTY || host.env.TERM === 'dumb' || context.get(traceFlag)) return undefined;
  const line = new ProgressLine(err);
  // A note must not land behind the progress line.
  err.intercept = () => {
    line.clear();
    return false;
  };
  return line;
}
