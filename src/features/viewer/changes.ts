import type { AnswerChange } from '../../core/answer/compare/compare-answers.ts';
import type { Json } from '../../core/base/json.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { shorten } from '../../core/base/text.ts';
import type { Change } from './shapes.ts';

// This file also runs in a browser.

const MAX_VALUE_LENGTH = 2000;

export function shownChange({ kind, pointer, before, after, lines }: AnswerChange): Change {
  return { kind, pointer, before: shownValue(before), after: shownValue(after), lines };
}

export function shownValue(value: Json | undefined): string | undefined {
  return value === undefined ? undefined : shorten(writeJson(value), MAX_VALUE_LENGTH);
}
