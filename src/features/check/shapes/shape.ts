import { asNumber, asString, at, isArray, isObject, type Json, members } from '../../../core/base/json.ts';
import { hasPlaceholder } from '../../../core/trace/placeholder.ts';

/** Where a value leaves its shape, and what the schema has there. */
export interface ShapeMismatch {
  readonly pointer: string;
  readonly wanted: string;
}

export type Shape = (value: Json | undefined, version: string) => ShapeMismatch | undefined;

function kind(wanted: string, fits: (value: Json | undefined) => boolean): Shape {
  // A placeholder may stand for a secret of any form.
  return (value) =>
    fits(value) || hasPlaceholder(asString(value) ?? '') ? undefined : { pointer: '', wanted };
}

export function isId(value: Json | undefined): boolean {
  return typeof value === 'string' || Number.isInteger(asNumber(value));
}

export const string: Shape = kind('string', (value) => typeof value === 'string');
export const number: Shape = kind('number', (value) => asNumber(value) !== undefined);
export const integer: Shape = kind('integer', (value) => Number.isInteger(asNumber(value)));
export const boolean: Shape = kind('boolean', (value) => typeof value === 'boolean');
export const anything: Shape = kind('JSON', (value) => value !== undefined);
export const anObject: Shape = kind('object', isObject);
export const id: Shape = kind('string | integer', isId);
export const fraction: Shape = kind('0 … 1', (value) => Math.abs((asNumber(value) ?? 2) - 0.5) <= 0.5);
const anArray: Shape = kind('array', isArray);

export function oneOf(...choices: readonly string[]): Shape {
  return kind(choices.join(' | '), (value) => typeof value === 'string' && choices.includes(value));
}

function under(key: string | number, { pointer, wanted }: ShapeMismatch): ShapeMismatch {
  return { pointer: `/${key}${pointer}`, wanted };
}

function firstMisfit(
  parts: Iterable<readonly [string | number, Json]>,
  shape: Shape,
  version: string,
): ShapeMismatch | undefined {
  for (const [key, part] of parts) {
    const mismatch = shape(part, version);
    if (mismatch) return under(key, mismatch);
  }
  return undefined;
}

export function listOf(item: Shape): Shape {
  return (value, version) =>
    isArray(value) ? firstMisfit(value.entries(), item, version) : anArray(value, version);
}

export function mapOf(item: Shape): Shape {
  return (value, version) => anObject(value, version) ?? firstMisfit(members(value), item, version);
}

/** A key that ends in `?` is optional. Other members are allowed. */
export function object(fields: Readonly<Record<string, Shape>>): Shape {
  const parts = Object.entries(fields).map(([key, shape]) => {
    const name = key.replace(/\?$/, '');
    return { name, shape, isOptional: name !== key };
  });
  return (value, version) => {
    if (!isObject(value)) return anObject(value, version);
    for (const { name, shape, isOptional } of parts) {
      const member = value[name];
      const mismatch = isOptional && member === undefined ? undefined : shape(member, version);
      if (mismatch) return under(name, mismatch);
    }
    return undefined;
  };
}

export function either(first: Shape, second: Shape): Shape {
  return (value, version) => {
    const mismatch = first(value, version);
    const other = mismatch && second(value, version);
    return mismatch && other && (other.pointer.length > mismatch.pointer.length ? other : mismatch);
  };
}

/** A union whose `type` member names its branch. */
export function tagged(branches: Readonly<Record<string, Shape>>): Shape {
  const byTag = new Map(Object.entries(branches));
  const tag = object({ type: oneOf(...Object.keys(branches)) });
  return (value, version) => (byTag.get(asString(at(value, 'type')) ?? '') ?? tag)(value, version);
}

/** Before `first` the member is unknown to the schema, and so may be anything. */
export function from(first: string, shape: Shape, last = '9999'): Shape {
  return (value, version) => (version >= first && version <= last ? shape(value, version) : undefined);
}
