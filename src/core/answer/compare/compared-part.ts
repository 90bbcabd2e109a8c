import { asString, at, isArray, isObject, type Json, members, objectsIn, without } from '../../base/json.ts';
import type { JsonPath } from '../../base/json-leaves.ts';
import { tryParseJson } from '../../base/json-parse.ts';
import { sameJson } from '../../base/json-write.ts';
import type { ResultOrError } from '../../protocol/message.ts';
import { comparablePart } from '../comparable-part.ts';

const ENCODED_PLACE = /^(?:contents?\/\d+|messages\/\d+\/content)\/(?:data|blob|resource\/blob)$/;

/** What is compared of two answers. Text that only repeats the structured content in both is left out. */
export function comparedParts(before: ResultOrError, after: ResultOrError): [before: Json, after: Json] {
  const [old, current] = [comparablePart(before), comparablePart(after)];
  return isObject(old) && isObject(current) && repeatsItself(old) && repeatsItself(current)
    ? [without(old, 'content'), without(current, 'content')]
    : [old, current];
}

/** SDKs wrap a value that is no object, as in `{"result": 7}`, and may give each element of a list a block. */
function repeatsItself(result: Json): boolean {
  const structured = at(result, 'structuredContent');
  if (structured === undefined) return false;
  const texts = objectsIn(at(result, 'content')).map((block) => asString(block.text));
  const spell = (values: readonly Json[]): boolean =>
    values.length === texts.length &&
    texts.every(
      (text, index) =>
        text !== undefined && (text === values[index] || sameJson(tryParseJson(text), values[index])),
    );
  const [[, wrapped] = [], other] = members(structured);
  if (spell([structured])) return true;
  return wrapped !== undefined && !other && (spell([wrapped]) || (isArray(wrapped) && spell(wrapped)));
}

/** Whether the protocol has base64 at this place. */
export function isEncoded(path: JsonPath): boolean {
  return ENCODED_PLACE.test(path.join('/'));
}

/** The text that some base64 stands for, or `undefined` if it is binary. */
export function decodedText(base64: string): string | undefined {
  try {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}

/** A pointer may begin with `/json` or `/text`, as in a scenario. */
export function placesOf(path: JsonPath): JsonPath[] {
  const [first, ...rest] = path;
  const inTexts = [
    ['content', '*', 'text', ...rest],
    ['contents', '*', 'text', ...rest],
    ['messages', '*', 'content', 'text', ...rest],
  ];
  if (first === 'json') return [['structuredContent', ...rest], ...inTexts];
  if (first === 'text') return inTexts;
  return [first === 'result' || first === 'error' ? rest : path];
}
