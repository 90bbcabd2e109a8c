import type { Ajv, ErrorObject, Options, ValidateFunction } from 'ajv';
import { errorMessage } from '../base/failure.ts';
import { isObject, type Json, without } from '../base/json.ts';
import { formatPointer } from '../base/json-pointer.ts';
import { writeJson } from '../base/json-write.ts';
import { msg, shorten, type Text } from '../base/text.ts';
import { type Dialect, dialectOf } from './dialect.ts';
import { compilePattern } from './pattern.ts';
import { TIMED_OUT, withinTime } from './time-limit.ts';

const COMPILE_MILLISECONDS = 3000;
const VALIDATE_MILLISECONDS = 1000;

export interface Rejection {
  readonly status: 'invalid';
  /** A JSON pointer into the value. For a missing or forbidden member it points at that member. */
  readonly pointer: string;
  /** The schema keyword that refused it. */
  readonly keyword: string;
  /** The validator's words, such as "must be integer". */
  readonly reason: string;
}

/** The schema is broken, refers to another document, or takes too long. */
export interface Unchecked {
  readonly status: 'unchecked';
  readonly reason: Text;
}

export type Validity = { readonly status: 'valid' } | Rejection | Unchecked;
export type Validator = (value: Json) => Validity;

const OPTIONS: Options = {
  strict: false,
  logger: false,
  meta: false,
  validateSchema: false,
  ownProperties: true,
  // Inlined references can grow exponentially.
  inlineRefs: false,
  // Without it, 0.3 is no multiple of 0.1.
  multipleOfPrecision: 9,
  code: {
    optimize: false,
    regExp: Object.assign((source: string) => compilePattern(source), { code: 'compilePattern' }),
  },
};

/** Checks values against a schema in its declared dialect, formats included. It never fetches, throws or hangs. */
export async function compileValidator(schema: Json): Promise<Validator> {
  const dialect = dialectOf(schema);
  let compiled = await compile(schema, dialect);
  // Many servers write draft-07 tuples without declaring that dialect.
  if ('status' in compiled && dialect === '2020-12' && writeJson(schema).includes('"items":['))
    compiled = await compile(schema, '2019-09');

  return (value) => {
    if ('status' in compiled) return compiled;
    const validate = compiled;
    try {
      const isValid = withinTime(VALIDATE_MILLISECONDS, () => validate(withDoubles(value)));
      if (isValid !== TIMED_OUT) return isValid ? { status: 'valid' } : rejection(validate.errors ?? []);
      // Every later value would cost as much.
      compiled = tooSlow();
      return compiled;
    } catch (error) {
      return unusable(error);
    }
  };
}

async function compile(schema: Json, dialect: Dialect): Promise<ValidateFunction | Unchecked> {
  // One instance each, since the schemas of different tools may use the same `$id`.
  const ajv = await createAjv(dialect);
  try {
    const plain = withDoubles(isObject(schema) ? without(schema, '$schema', '$async') : schema);
    if (typeof plain !== 'boolean' && !isObject(plain))
      return { status: 'unchecked', reason: msg`The schema is not an object.` };
    const validate = withinTime(COMPILE_MILLISECONDS, () => ajv.compile(plain));
    return validate === TIMED_OUT ? tooSlow() : validate;
  } catch (error) {
    return unusable(error);
  }
}

let library: Promise<typeof import('./ajv.ts')> | undefined;

async function createAjv(dialect: Dialect): Promise<Ajv> {
  library ??= import('./ajv.ts');
  return (await library).ajvFor(dialect, OPTIONS);
}

function withDoubles(value: Json): Json {
  return JSON.parse(writeJson(value));
}

function tooSlow(): Unchecked {
  return {
    status: 'unchecked',
    reason: msg`Validation was cut off: the schema has a runaway pattern or explosive references.`,
  };
}

function unusable(error: unknown): Unchecked {
  const reason =
    error instanceof RangeError
      ? msg`The schema or the value is nested too deeply to validate.`
      : msg`The schema cannot be used: ${shorten(errorMessage(error), 200)}.`;
  return { status: 'unchecked', reason };
}

/** Of the errors of a union's branches, the deepest comes from the branch that fitted best. */
function rejection(errors: readonly ErrorObject[]): Rejection {
  const depth = ({ pointer }: Rejection): number => pointer.split('/').length;
  const [deepest] = errors.map(describe).sort((a, b) => depth(b) - depth(a));
  return deepest ?? { status: 'invalid', pointer: '', keyword: 'false schema', reason: 'is not allowed' };
}

function describe({ instancePath, keyword, message, params }: ErrorObject): Rejection {
  const member: unknown = params.missingProperty ?? params.additionalProperty ?? params.unevaluatedProperty;
  const pointer = instancePath + (typeof member === 'string' ? formatPointer([member]) : '');
  return { status: 'invalid', pointer, keyword, reason: message ?? keyword };
}
