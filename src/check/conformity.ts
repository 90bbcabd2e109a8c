import type { Json, JsonObject } from '../base/json.ts';
import { parsePointer, resolvePath } from '../base/json-pointer.ts';
import { msg } from '../base/text.ts';
import { compileValidator, type Validator } from '../contract/validator.ts';
import type { Ruling } from './check.ts';
import { isRedacted } from './expectations.ts';
import { memory } from './memory.ts';

/** Keywords whose verdict does not hang on the content of a string, which a placeholder hides. */
const STRUCTURAL = ['required', 'additionalProperties', 'minItems', 'maxItems', 'minimum', 'maximum'];

const compiled = memory((): { validator?: Promise<Validator> } => ({}));

/** Checks the value of the member `name` against a schema from the wire. */
export async function judgeValue(schema: JsonObject, value: Json, name: string): Promise<Ruling> {
  const slot = compiled(schema);
  slot.validator ??= compileValidator(schema);
  const validity = (await slot.validator)(value);
  if (validity.status !== 'invalid') return validity.status === 'valid' || undefined;
  const { pointer, keyword, reason } = validity;
  if (
    isRedacted(schema) ||
    (!STRUCTURAL.includes(keyword) && isRedacted(resolvePath(value, parsePointer(pointer) ?? [])))
  )
    return undefined;
  // JSON Schema makes `format` an annotation, though many validators enforce it.
  return {
    message: msg`${name} does not fit its schema: ${pointer || '/'} ${reason}.`,
    severity: keyword === 'format' ? 'warning' : undefined,
  };
}
