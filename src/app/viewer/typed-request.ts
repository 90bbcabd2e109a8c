import { errorMessage, Failure } from '../../core/base/failure.ts';
import { isObject, type Json, type JsonObject } from '../../core/base/json.ts';
import { parseJson } from '../../core/base/json-parse.ts';
import { keepSourceText, writeJson } from '../../core/base/json-write.ts';
import { msg } from '../../core/base/text.ts';
import { WITHHELD } from '../../core/redaction/redactor.ts';
import { placeholdersIn } from '../../core/trace/placeholder.ts';

/** A request as the page gives it. With a `name`, the text is that tool's or prompt's arguments, and else the params. */
export interface TypedRequest {
  readonly method: string;
  readonly name?: string | undefined;
  readonly text: string;
}

/** The params to send. Nothing is checked against a schema, since a wrong call is often the point. */
export function paramsOf({ method, name, text }: TypedRequest): JsonObject | undefined {
  const value = parseTyped(text);
  // An escape may hide a placeholder in the text, and a repeated key may hide one in the value.
  const all = [method, name, text, writeJson(value ?? null, { sortKeys: true })].join('\n');
  const [found] = placeholdersIn(all);
  if (found || all.includes(WITHHELD)) {
    const placeholder = found ? all.slice(found.start, found.end) : WITHHELD;
    throw new Failure('usage', msg`${placeholder} stands for a masked secret, so nothing was sent.`, {
      hint: msg`Type the real value in its place, or remove it.`,
    });
  }
  if (name !== undefined) return { name, arguments: value };
  if (value === undefined || isObject(value)) return value;
  throw new Failure('usage', msg`The parameters of a request must be a JSON object.`);
}

function parseTyped(text: string): Json | undefined {
  if (text.trim() === '') return undefined;
  try {
    const value = parseJson(text);
    return typeof value === 'object' && value !== null ? keepSourceText(value, text) : value;
  } catch (error) {
    throw new Failure('usage', msg`It is not valid JSON: ${errorMessage(error)}`);
  }
}
