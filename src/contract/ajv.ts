import { Ajv, type Options } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { fullFormats } from 'ajv-formats/dist/formats.js';
import type { Dialect } from './dialect.ts';

const CLASSES = { 'draft-07': Ajv, '2019-09': Ajv2019, '2020-12': Ajv2020 };

/** In a module of its own, so that only a run that validates pays for loading ajv. */
export function ajvFor(dialect: Dialect, options: Options): Ajv {
  // ajv refuses draft-04's `id`, which other validators ignore.
  return new CLASSES[dialect]({ ...options, formats: fullFormats }).removeKeyword('id');
}
