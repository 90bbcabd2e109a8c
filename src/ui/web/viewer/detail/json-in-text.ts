import type { Json } from '../../../../core/base/json.ts';
import { jsonInside, tryParseJson } from '../../../../core/base/json-parse.ts';

/** A bracket that begins a line, or follows a label as in `Result: {`. */
const START = /(?<=^[ \t]{0,3}|[:\uff1a] ?)[{[]/gm;
/** Each try may read to the text's end. */
const MAX_TRIES = 50;
/** Less is easier to read where it stands. */
const MIN_LENGTH = 20;

export type Part = { readonly text: string; readonly json?: Json };

/** Cuts a text into prose and the JSON objects and arrays between it, each of which ends its line. */
export function partsOf(text: string): Part[] {
  const whole = jsonInside(text);
  if (whole !== undefined) return [{ text, json: whole }];
  const parts: Part[] = [];
  let [taken, tries] = [0, 0];
  for (const { index: start } of text.matchAll(START)) {
    if (start < taken) continue;
    if (++tries > MAX_TRIES) break;
    const end = endOfBrackets(text, start);
    const isCandidate = end - start >= MIN_LENGTH && /^[ \t]*(?:\r?\n|$)/.test(text.slice(end, end + 80));
    const json = isCandidate ? tryParseJson(text.slice(start, end)) : undefined;
    if (json === undefined) continue;
    parts.push({ text: text.slice(taken, start) }, { text: text.slice(start, end), json });
    taken = end;
  }
  if (parts.length === 0) return [{ text }];
  return [...parts, { text: text.slice(taken) }].flatMap(withoutFences);
}

/** It is `start` if they never close. */
function endOfBrackets(text: string, start: number): number {
  for (let at = start, depth = 0, isInString = false; at < text.length; at++) {
    const character = text[at];
    if (character === '"') isInString = !isInString;
    else if (isInString) at += character === '\\' ? 1 : 0;
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return at + 1;
  }
  return start;
}

function withoutFences(part: Part): Part[] {
  if (part.json !== undefined) return [part];
  const text = part.text
    .trim()
    .replace(/^```(?!\S)/, '')
    .replace(/```(?:json)?$/i, '')
    .trim();
  return text === '' ? [] : [{ text }];
}
