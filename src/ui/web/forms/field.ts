import {
  asObject,
  asString,
  at,
  isObject,
  type Json,
  type JsonObject,
  members,
  without,
} from '../../../core/base/json.ts';
import { parseJson } from '../../../core/base/json-parse.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { msg, type Text } from '../../../core/base/text.ts';
import { RequestError } from '../api/request.ts';
import { jsonSyntaxError } from './json-syntax-error.ts';

/** What is typed into a form, by the id of each field. */
export type Values = Readonly<Record<string, string>>;

export interface Field {
  /** Where its value goes in the body: a key, or two with a dot between. */
  readonly path: string;
  /** Tells apart alternative fields that have the same path. */
  readonly id?: string;
  readonly label: Text;
  readonly type: 'line' | 'text' | 'json' | 'number' | 'check' | 'choice' | 'hidden';
  readonly initial?: string;
  readonly placeholder?: string | undefined;
  /** A line below the field, such as a schema's description. */
  readonly hint?: string | undefined;
  readonly isRequired?: boolean;
  /** What is sent if nothing is typed. Without it, the field is left out. */
  readonly whenEmpty?: Json | undefined;
  /** Whether the field is hidden until the user asks for more options. */
  readonly isRare?: boolean;
  /** For a choice, these are the allowed values. For a line, they are suggestions. */
  readonly options?: readonly (readonly [value: string, label?: Text])[];
}

/** Holds what has no field of its own, so that editing loses nothing. */
export const OTHERS: Field = {
  path: '*',
  label: msg`Other fields, as a JSON object`,
  type: 'json',
  isRare: true,
};

export const idOf = (field: Field): string => field.id ?? field.path;
export const typedIn = (field: Field, values: Values): string => values[idOf(field)] ?? field.initial ?? '';
const isWords = ({ type }: Field): boolean => type === 'line' || type === 'text' || type === 'choice';

/** The request body that a form stands for. Throws a `RequestError` that names the field at fault. */
export function bodyOf(fields: readonly Field[], values: Values): JsonObject {
  const others = fields.includes(OTHERS) ? readField(OTHERS, values) : undefined;
  if (others !== undefined && !isObject(others))
    throw new RequestError(msg`This must be a JSON object.`, OTHERS.path);
  const body = new Map(members(others));
  for (const field of fields.filter((each) => each !== OTHERS)) {
    const [key = '', inner] = field.path.split('.');
    const value = readField(field, values);
    if (value !== undefined) body.set(key, inner ? { ...asObject(body.get(key)), [inner]: value } : value);
    else if (field.whenEmpty !== undefined && !body.has(key)) body.set(key, field.whenEmpty);
    else if (field.isRequired && !body.has(key)) throw new RequestError(msg`Fill this in first.`, field.path);
  }
  return Object.fromEntries(body);
}

/** The reverse of `bodyOf`. */
export function valuesOf(fields: readonly Field[], body: JsonObject): Values {
  const typed = fields.map((field) => {
    const value = at(body, ...field.path.split('.'));
    if (value === undefined || (field.type === 'check' && value === false)) return { field, text: '' };
    return { field, text: isWords(field) ? (asString(value) ?? '') : writeJson(value, { indent: 2 }) };
  });
  const others = typed
    .filter(({ field, text }) => text !== '' || (field.whenEmpty === '' && body[field.path] === ''))
    .reduce((rest, { field }) => withoutField(rest, field), body);
  return {
    ...Object.fromEntries(typed.map(({ field, text }) => [idOf(field), text])),
    [OTHERS.path]: members(others).length > 0 ? writeJson(others, { indent: 2 }) : '',
  };
}

/** The field that a refusal is about. It may name a part of one, such as `content[0]`. */
export function fieldAt(fields: readonly Field[], blamed: string): Field | undefined {
  return fields.find(
    ({ path, type }) => type !== 'hidden' && `${blamed.replaceAll('[', '.')}.`.startsWith(`${path}.`),
  );
}

function withoutField(body: JsonObject, { path }: Field): JsonObject {
  const [key = '', inner] = path.split('.');
  const rest = inner ? without(asObject(body[key]) ?? {}, inner) : {};
  return members(rest).length > 0 ? { ...body, [key]: rest } : without(body, key);
}

function readField(field: Field, values: Values): Json | undefined {
  const text = field.type === 'hidden' ? (field.initial ?? '') : typedIn(field, values);
  if (isWords(field)) return text || undefined;
  if (text.trim() === '') return undefined;
  if (field.type === 'number') return readNumber(text, field);
  const syntaxError = jsonSyntaxError(text);
  if (syntaxError) throw new RequestError(syntaxError.text, field.path);
  return parseJson(text);
}

/** People write numbers more freely than JSON does: .5, 5., +5, 05, or with the wide digits of an input method. */
function readNumber(text: string, { path }: Field): Json {
  const [, sign, whole = '', fraction = '', exponent = ''] =
    /^([+-]?)(\d*)(?:[.。](\d*))?(e[+-]?\d+)?$/i.exec(text.normalize('NFKC').trim()) ?? [];
  if (whole + fraction === '') throw new RequestError(msg`This must be a number, such as 2 or 0.5.`, path);
  return parseJson(`${sign === '-' ? sign : ''}${BigInt(whole)}${fraction && `.${fraction}`}${exponent}`);
}
