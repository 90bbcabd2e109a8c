import { groupBy } from '../../core/base/group-by.ts';
import { withAnyIndex } from '../../core/base/json-pointer.ts';
import { firstFew, msg } from '../../core/base/text.ts';
import { EventRedactor } from '../../core/redaction/event-redactor.ts';
import { runRules } from '../../core/report/report.ts';
import type { Ignored } from '../../core/trace/matchable-params.ts';
import {
  type CallPair,
  compareSessions,
  type SessionComparison,
} from '../../features/answer-diff/compare-sessions.ts';
import { answerRules } from '../../features/answer-diff/rules.ts';
import { type SessionCall, SessionCalls } from '../../features/answer-diff/session-calls.ts';
import { readEvents } from '../recordings/reading.ts';
import type { Runtime } from '../runtime.ts';
import { judge, type PolicyOptions } from '../verdicts/judge.ts';
import type { Verdict } from '../verdicts/verdict.ts';

const MAX_NAMED_PLACES = 6;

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

/** The same as a verdict. */
export function diffAnswers(
  runtime: Runtime,
  oldPath: string,
  newPath: string,
  options: AnswerOptions & PolicyOptions,
): Promise<Verdict> {
  return judge(runtime, 'diff', options, async () => {
    const comparison = await compareRecordings(runtime, oldPath, newPath, options);
    const { pairs, onlyBefore, onlyAfter } = comparison;
    const count = (test: (pair: CallPair) => boolean): number => pairs.filter(test).length;
    const calls = {
      paired: pairs.length,
      changed: count(({ changes, answers }) => changes.length > 0 || answers !== undefined),
      withVolatileValues: count(({ volatile }) => volatile.length > 0),
      slower: count(({ isSlower }) => isSlower),
      onlyOld: onlyBefore.length,
      onlyNew: onlyAfter.length,
    };
    const volatile = volatilePlaces(pairs);
    const omitted = pairs.reduce((sum, pair) => sum + pair.omitted, 0);
    const places = firstFew(volatile, MAX_NAMED_PLACES, ({ subject, pointer }) =>
      runtime.clean(`${subject} ${pointer}`),
    );
    return {
      target: `${oldPath} → ${newPath}`,
      report: await runRules(answerRules, comparison),
      file: { path: newPath, text: '' },
      notes: [
        ...(volatile.length > 0
          ? [msg`Times and generated ids differ, which is no change, at: ${places}.`]
          : []),
        ...(omitted > 0 ? [msg`Further changes in long answers, which are not listed: ${omitted}.`] : []),
      ],
      summary: msg`Calls: ${calls.paired} paired, of which ${calls.changed} changed.`,
      extra: { calls, volatile },
    };
  });
}

/** So that a user can see what was let pass. */
function volatilePlaces(pairs: readonly CallPair[]): { subject: string; pointer: string }[] {
  const places = pairs.flatMap(({ after, volatile }) =>
    volatile.map(({ pointer }) => ({ subject: after.name, pointer: withAnyIndex(pointer) })),
  );
  return [...groupBy(places, ({ subject, pointer }) => `${subject} ${pointer}`).values()].map(
    ([first]) => first,
  );
}

async function callsIn(runtime: Runtime, path: string): Promise<SessionCall[]> {
  const calls = new SessionCalls();
  // A recording may be raw. With a redactor for each, equal files stay equal.
  const events = new EventRedactor(runtime.newRedactor());
  await readEvents(runtime, path, (event, line) => calls.add(events.redact(event), line));
  return calls.finish();
}
