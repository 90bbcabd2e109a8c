import { hasFailed } from '../../core/answer/answer-view.ts';
import { comparablePart } from '../../core/answer/comparable-part.ts';
import { type ResultOrError, targetOf } from '../../core/protocol/message.ts';
import { LISTS } from '../../core/protocol/methods.ts';
import { type Change, type Comparison, changesBetween } from './changes.ts';
import type { Attempt } from './replay.ts';

export type Answered = Extract<Attempt, { live: ResultOrError }>;

/** The subject of the verify rules. */
export interface Verification {
  readonly attempts: readonly Attempt[];
  readonly answered: readonly (Answered & { readonly changes: readonly Change[] })[];
  readonly isExact: boolean;
}

export function verification(attempts: readonly Attempt[], comparison: Comparison): Verification {
  const answered = attempts.flatMap((attempt) => {
    if (!('live' in attempt)) return [];
    const { expected, live, recorded } = attempt;
    const listKey = LISTS.find(({ method }) => method === recorded.call.request.method)?.key;
    const areComparable = comparison.isExact
      ? hasFailed(expected) === hasFailed(live)
      : !hasFailed(expected) && !hasFailed(live);
    return [
      {
        ...attempt,
        changes: areComparable
          ? changesBetween(comparablePart(expected), comparablePart(live), { ...comparison, listKey })
          : [],
      },
    ];
  });
  return { attempts, answered, isExact: comparison.isExact };
}

export function subjectOf({ recorded: { call } }: Attempt): string {
  return targetOf(call.request) ?? call.request.method;
}
