import type { AnswerChange } from '../../core/answer/compare/compare-answers.ts';
import { groupBy } from '../../core/base/group-by.ts';
import type { Json } from '../../core/base/json.ts';
import { msg, type Text } from '../../core/base/text.ts';
import { formatDuration } from '../../core/base/units.ts';
import type { Observation, Rule, RuleInfo } from '../../core/report/rule.ts';
import { kindOf } from '../../core/schema/kind.ts';
import type { CallPair, ComparedCall, SessionComparison } from './compare-sessions.ts';
import { aboutPairs, changeEvidence, outcomeEvidence, type Seen, unpaired } from './observations.ts';

const NO_PAIR = { skipped: msg`No call is in both recordings.` };

function overPairs(info: RuleInfo, observe: (pair: CallPair) => Seen[]): Rule<SessionComparison> {
  return { ...info, judge: ({ pairs }) => (pairs.length > 0 ? aboutPairs(pairs, info, observe) : NO_PAIR) };
}

function overChanges(
  info: RuleInfo,
  kinds: readonly AnswerChange['kind'][],
  describe: (place: string, change: AnswerChange) => Text,
): Rule<SessionComparison> {
  return overPairs(info, ({ changes, before }) =>
    changes
      .filter(({ kind }) => kinds.includes(kind))
      .map((change) => ({
        what: describe(change.pointer || '/', change),
        kind: change.kind,
        pointer: change.pointer,
        evidence: () => changeEvidence(change),
        // A server may word an error as it likes.
        isMinor: before.outcome !== 'result',
      })),
  );
}

function overOutcomes(info: RuleInfo, describe: (pair: CallPair) => Text | false): Rule<SessionComparison> {
  return overPairs(info, (pair) => {
    const what = pair.before.outcome !== pair.after.outcome && describe(pair);
    const kind = `${pair.before.outcome} ${pair.after.outcome}`;
    return what ? [{ what, kind, evidence: () => outcomeEvidence(pair) }] : [];
  });
}

function overUnpaired(
  info: RuleInfo,
  callsOf: (comparison: SessionComparison) => readonly ComparedCall[],
  describe: (count: number) => Text,
): Rule<SessionComparison> {
  return {
    ...info,
    judge: (comparison) =>
      [...groupBy(callsOf(comparison), ({ name }) => name).values()].map(
        (calls): Observation => ({ ...unpaired(calls), message: describe(calls.length) }),
      ),
  };
}

const typeOf = (value: Json | undefined): string => kindOf(value ?? null);
const isAnswered = ({ outcome }: ComparedCall): boolean =>
  outcome !== 'unanswered' && outcome !== 'cancelled';
const nowFails = ({ before, after }: CallPair): boolean => before.outcome === 'result' && isAnswered(after);
const lostAnswer = ({ before, after }: CallPair): boolean => isAnswered(before) && !isAnswered(after);

const slower = overPairs(
  {
    id: 'answers.slower',
    severity: 'warning',
    title: msg`A call became slower`,
    explanation: msg`The same call took at least twice as long, and at least 100 ms longer. One slow call may be chance, so look at how many are slower.`,
  },
  ({ isSlower, before, after }) =>
    isSlower
      ? [
          {
            what: msg`It took ${formatDuration(before.latencyMs ?? 0)}, and now takes ${formatDuration(after.latencyMs ?? 0)}.`,
          },
        ]
      : [],
);

export const answerRules: readonly Rule<SessionComparison>[] = [
  overOutcomes(
    {
      id: 'answers.now-error',
      severity: 'error',
      title: msg`A result has turned into an error`,
      explanation: msg`A call that succeeded in the old recording gets a tool error, a JSON-RPC error or an HTTP failure in the new one.`,
    },
    (pair) => nowFails(pair) && msg`It succeeded, and now fails.`,
  ),
  overOutcomes(
    {
      id: 'answers.no-answer',
      severity: 'error',
      title: msg`A request is no longer answered`,
      explanation: msg`A call that was answered in the old recording has no answer in the new one. The server crashed or hung, or the client gave up on it.`,
    },
    (pair) =>
      lostAnswer(pair) &&
      (pair.after.outcome === 'cancelled'
        ? msg`It was answered, and is now cancelled.`
        : msg`It was answered, and now is not.`),
  ),
  overOutcomes(
    {
      id: 'answers.outcome-changed',
      severity: 'warning',
      title: msg`A failed call ends in another way`,
      explanation: msg`A call that failed or had no answer now succeeds, or fails in another way. Clients that handle that failure may need to change.`,
    },
    (pair) =>
      !nowFails(pair) &&
      !lostAnswer(pair) &&
      msg`Its outcome was ${pair.before.outcome}, and is now ${pair.after.outcome}.`,
  ),
  overChanges(
    {
      id: 'answers.value-changed',
      severity: 'error',
      title: msg`A value is different`,
      explanation: msg`The same call got another value. Times, generated ids and masked secrets may differ, and --ignore POINTER leaves out other values. In the answer to a call that fails in both recordings, it is a warning.`,
    },
    ['value'],
    (place) => msg`The value at ${place} is different.`,
  ),
  overChanges(
    {
      id: 'answers.type-changed',
      severity: 'error',
      title: msg`A field has another type`,
      explanation: msg`A value has another JSON type than in the old recording, so code that reads it may break.`,
    },
    ['type'],
    (place, { before, after }) =>
      msg`${place} was of type ${typeOf(before)}, and is now of type ${typeOf(after)}.`,
  ),
  overChanges(
    {
      id: 'answers.field-gone',
      severity: 'error',
      title: msg`A field is gone`,
      explanation: msg`A member of the old answer is missing from the new one, so code that reads it breaks.`,
    },
    ['gone'],
    (place) => msg`${place} is gone.`,
  ),
  overChanges(
    {
      id: 'answers.list-changed',
      severity: 'error',
      title: msg`A list has other elements`,
      explanation: msg`A list has lost or gained an element. Elements are paired by their content, so one that has only moved is not reported here.`,
    },
    ['item-gone', 'item-added'],
    (place, { kind }) => (kind === 'item-gone' ? msg`${place} is gone.` : msg`${place} is new.`),
  ),
  overChanges(
    {
      id: 'answers.order-changed',
      severity: 'warning',
      title: msg`The order is different`,
      explanation: msg`The elements of a list, or the lines of a text, come in another order. That is harmless if the server promises none.`,
    },
    ['order'],
    (place) => msg`${place} is in another order.`,
  ),
  overChanges(
    {
      id: 'answers.field-added',
      severity: 'info',
      title: msg`A field is new`,
      explanation: msg`The new answer has a member that the old one lacks. That breaks nobody.`,
    },
    ['added'],
    (place) => msg`${place} is new.`,
  ),
  {
    ...slower,
    judge: (comparison) =>
      comparison.pairs.every(
        ({ before, after }) => before.latencyMs === undefined || after.latencyMs === undefined,
      )
        ? { skipped: msg`No call was timed in both recordings.` }
        : slower.judge(comparison),
  },
  overUnpaired(
    {
      id: 'answers.only-old',
      severity: 'warning',
      title: msg`A call is only in the old recording`,
      explanation: msg`The new recording has no call with the same arguments, so its answer was not compared. --ignore /arguments/NAME pairs calls that differ only in that argument.`,
    },
    ({ onlyBefore }) => onlyBefore,
    (count) => msg`Calls that are only in the old recording: ${count}.`,
  ),
  overUnpaired(
    {
      id: 'answers.only-new',
      severity: 'info',
      title: msg`A call is only in the new recording`,
      explanation: msg`The old recording has no call with the same arguments, so there is no answer to compare with.`,
    },
    ({ onlyAfter }) => onlyAfter,
    (count) => msg`Calls that are only in the new recording: ${count}.`,
  ),
  {
    id: 'answers.nothing-compared',
    severity: 'error',
    title: msg`No answer could be compared`,
    explanation: msg`A comparison that compared nothing has not passed. Both recordings must hold an answer to the same tool call, resource or prompt.`,
    judge: ({ pairs }) =>
      pairs.some(({ before, after }) => isAnswered(before) && isAnswered(after))
        ? []
        : [
            {
              subject: 'recording',
              message: msg`No call was answered in both recordings, so nothing was compared.`,
              hint: msg`Record the same calls twice, or leave out an argument that differs with --ignore /arguments/NAME.`,
            },
          ],
  },
];
