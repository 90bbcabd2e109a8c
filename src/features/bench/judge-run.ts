import { firstFew, msg, plural, type Text } from '../../core/base/text.ts';
import type { Measurement } from './measurement.ts';
import type { Threshold } from './threshold.ts';

const MAX_NAMED = 10;

export interface ThresholdOutcome {
  readonly threshold: Threshold;
  readonly ok: boolean;
  /** There is none if no call succeeded. */
  readonly value: number | undefined;
}

export interface Judgement {
  readonly thresholds: readonly ThresholdOutcome[];
  /** Why the run has not passed. */
  readonly problem: Text | undefined;
}

/** Errors alone fail no run, since some are usual under load. But what was not measured has not passed. */
export function judgeRun(
  measurement: Measurement,
  skipped: ReadonlyMap<string, number>,
  given: readonly Threshold[],
): Judgement {
  const thresholds = given.map((threshold) => judgeThreshold(threshold, measurement));
  const failed = (problem: Text): Judgement => ({ thresholds, problem });
  const { total, byName, dropped } = measurement;
  if (total.successes === 0) return failed(msg`No call succeeded.`);
  const failing = [...byName].filter(
    ([name, { calls, successes }]) => successes === 0 && (calls > 0 || skipped.has(name)),
  );
  if (failing.length > 0)
    return failed(msg`No call of ${firstFew(failing, MAX_NAMED, ([name]) => name)} succeeded.`);
  const broken = thresholds.filter(({ ok }) => !ok).length;
  if (broken > 0)
    return failed(plural(broken, msg`1 threshold is broken.`, msg`${broken} thresholds are broken.`));
  if (dropped > 0 && given.length > 0 && !given.some(({ isOnDropped }) => isOnDropped))
    return failed(
      msg`Sends were dropped, so the thresholds were not tested at this rate. To allow some, add one such as 'dropped<1%'.`,
    );
  return { thresholds, problem: undefined };
}

function judgeThreshold(threshold: Threshold, measurement: Measurement): ThresholdOutcome {
  const tally = threshold.name === undefined ? measurement.total : measurement.byName.get(threshold.name);
  const value = tally?.successes ? threshold.read(tally, measurement) : undefined;
  return { threshold, value, ok: value !== undefined && threshold.holdsFor(value) };
}
