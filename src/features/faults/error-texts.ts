import { textOf, viewOf } from '../../core/answer/answer-view.ts';
import { asObject, asString, at, members } from '../../core/base/json.ts';
import { forEachLeaf } from '../../core/base/json-leaves.ts';
import { jsonInside } from '../../core/base/json-parse.ts';
import type { ResultOrError } from '../../core/protocol/message.ts';
import { isBareAccident, reportsFailure } from './exception-text.ts';

const ERROR_MEMBER =
  /^(?:errors?|err|error_?(?:message|details?)|exception|stack(?:_?trace)?|trace(?:back)?|failures?|warnings?|debug)$/i;
const MAX_REFUSAL_LENGTH = 200;
const REFUSAL =
  /^\W{0,4}(?:error(?::| \w+ing\b)|(?:failed|invalid|unknown|no such|missing|cannot|can't)\b)|^[^\n]{0,80}\b(?:not found|does not exist|must be|is required|already exists)/i;

/**
 * The texts in which an answer reports a failure. In a success, only a text that begins as such a report counts, or
 * a member such as `error`, because a tool may well return a log or a page about exceptions.
 */
export function errorTexts(answer: ResultOrError): string[] {
  const { text, json, error, isError } = viewOf(answer);
  const texts: string[] = [];
  const isFailure = error !== undefined || isError === true;
  const data = error ?? json ?? null;
  const saysFailed =
    at(data, 'ok') === false || at(data, 'success') === false || at(data, 'status') === 'error';
  forEachLeaf(data, (leaf, path) => {
    const [first = '', second = ''] = path;
    const isReport =
      ERROR_MEMBER.test(first) ||
      (first === 'result' && (ERROR_MEMBER.test(second) || (path.length === 1 && isFailureText(leaf))));
    if (typeof leaf === 'string' && leaf !== '' && (isFailure || saysFailed || isReport)) texts.push(leaf);
  });
  const plain = asString(text);
  const isProse = plain !== undefined && jsonInside(plain) === undefined;
  return isProse && (isFailure || isFailureText(plain)) ? [plain, ...texts] : texts;
}

function isFailureText(text: unknown): boolean {
  return typeof text === 'string' && (reportsFailure(text) || isBareAccident(text));
}

/** Whether the tool did its work. Many say that they did not in words, without `isError`. */
export function isSuccess(answer: ResultOrError): boolean {
  const result = asObject(answer.result);
  if (!result || answer.error !== undefined || result.isError === true) return false;
  const text = textOf(result)?.trim() ?? '';
  const { json } = viewOf(answer);
  const hasError = members(json).some(
    ([key, value]) =>
      (key === 'error' && Boolean(value)) || (['ok', 'success'].includes(key) && value === false),
  );
  return !hasError && (/^\s*[[{]|\n/.test(text) || text.length > MAX_REFUSAL_LENGTH || !REFUSAL.test(text));
}
