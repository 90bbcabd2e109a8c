import type { Json } from '../../../core/base/json.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { unicodeEscape } from '../escape.ts';

const UNSAFE = /[\u007f-\u009f\u2028\u2029\p{DI}]|(?<=##)\[/gu;

/** The same value, with escapes for the characters that a terminal or a CI runner would act on or hide. */
export function safeJson(value: Json, indent = 2): string {
  return writeJson(value, { indent }).replace(UNSAFE, (character) => character.replace(/./gs, unicodeEscape));
}
