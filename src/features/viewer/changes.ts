import type { AnswerChange } from '../../core/answer/compare/compare-answers.ts';
import { shownValues } from '../../core/answer/compare/shown-values.ts';
import type { Change } from './shapes.ts';

// This file also runs in a browser.

const MAX_VALUE_LENGTH = 600;

export function shownChange({ kind, pointer, before, after, lines }: AnswerChange): Change {
  const [old, current] = shownValues(before, after, MAX_VALUE_LENGTH);
  return { kind, pointer, before: old, after: current, lines };
}
