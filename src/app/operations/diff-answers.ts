import { EventRedactor } from '../../core/redaction/event-redactor.ts';
import type { Ignored } from '../../core/trace/matchable-params.ts';
import { compareSessions, type SessionComparison } from '../../features/answer-diff/compare-sessions.ts';
import { type SessionCall, SessionCalls } from '../../features/answer-diff/session-calls.ts';
import { readEvents } from '../recordings/reading.ts';
import type { Runtime } from '../runtime.ts';

export interface AnswerOptions {
  /** Places in the answers that are not compared. Those below `arguments` are left out of the pairing. */
  readonly ignored?: Ignored | undefined;
}

/** The calls of two recordings in pairs, with how their answers differ, as plain JSON. */
export async function compareRecordings(
  runtime: Runtime,
  oldPath: string,
  newPath: string,
  { ignored }: AnswerOptions = {},
): Promise<SessionComparison> {
  return compareSessions(await callsIn(runtime, oldPath), await callsIn(runtime, newPath), ignored);
}

async function callsIn(runtime: Runtime, path: string): Promise<SessionCall[]> {
  const calls = new SessionCalls();
  // A recording may be raw. With a redactor for each, equal files stay equal.
  const events = new EventRedactor(runtime.newRedactor());
  await readEvents(runtime, path, (event, line) => calls.add(events.redact(event), line));
  return calls.finish();
}
