import { ExactNumber, isArray, isObject, type Json } from './json.ts';

// Indenting every level of very deep input would make the output quadratic.
const MAX_INDENT_DEPTH = 40;
/** `JSON.stringify` recurses, and so fails on very deep input. */
const MAX_PLAIN_DEPTH = 100;

export interface JsonStyle {
  readonly indent?: number;
  readonly sortKeys?: boolean;
  /** One spelling for each numeric value, so that 1.0 equals 1. */
  readonly normalNumbers?: boolean;
}

interface Container {
  readonly keys: readonly string[] | undefined;
  readonly values: readonly Json[];
  next: number;
}

const sourceTexts = new WeakMap<object, string>();

/** Makes `writeJson` write `value` as `source` on one line, unless it is asked to indent or to sort keys. */
export function keepSourceText<Value extends object>(value: Value, source: string): Value {
  sourceTexts.set(value, source.trim().replace(/[\r\n]\s*/g, ''));
  return value;
}

/** Like `JSON.stringify`, but keeps exact numbers and works at any depth. */
export function writeJson(root: Json, style: JsonStyle = {}): string {
  return !style.indent && isPlain(root, style.sortKeys === true, 0)
    ? JSON.stringify(root)
    : writeExactly(root, style);
}

/** Whether `JSON.stringify`, which is several times as fast, writes the value as we would. */
function isPlain(value: Json | undefined, needsOrder: boolean, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  if (value instanceof ExactNumber || depth > MAX_PLAIN_DEPTH || sourceTexts.has(value)) return false;
  if (isArray(value)) return value.every((item) => isPlain(item, needsOrder, depth + 1));
  let previous = '';
  for (const key in value) {
    if ((needsOrder && key < previous) || !isPlain(value[key], needsOrder, depth + 1)) return false;
    previous = key;
  }
  return true;
}

function writeExactly(root: Json, { indent = 0, sortKeys, normalNumbers }: JsonStyle): string {
  const open: Container[] = [];
  const isIndented = (): boolean => indent > 0 && open.length <= MAX_INDENT_DEPTH;
  const newline = (depth: number): string => (isIndented() ? `\n${' '.repeat(indent * depth)}` : '');
  const begin = (value: Json): string => {
    const typed =
      indent > 0 || sortKeys || typeof value !== 'object' ? undefined : value && sourceTexts.get(value);
    if (typed) return typed;
    if (isArray(value)) {
      open.push({ keys: undefined, values: value, next: 0 });
      return '[';
    }
    if (isObject(value)) {
      const keys = Object.keys(value).filter((key) => value[key] !== undefined);
      if (sortKeys) keys.sort();
      open.push({ keys, values: keys.map((key) => value[key] ?? null), next: 0 });
      return '{';
    }
    if (value instanceof ExactNumber) return normalNumbers ? normalNumber(value.text) : value.text;
    return JSON.stringify(value);
  };

  let text = begin(root);
  for (let top = open.at(-1); top; top = open.at(-1)) {
    const index = top.next++;
    if (index === top.values.length) {
      text += (index > 0 ? newline(open.length - 1) : '') + (top.keys ? '}' : ']');
      open.pop();
      continue;
    }
    text += (index > 0 ? ',' : '') + newline(open.length);
    if (top.keys) text += JSON.stringify(top.keys[index]) + (isIndented() ? ': ' : ':');
    text += begin(top.values[index] ?? null);
  }
  return text;
}

/** The same text for values that are equal, whatever their key order or number spelling. */
export function canonicalJson(value: Json): string {
  return writeJson(value, { sortKeys: true, normalNumbers: true });
}

export function sameJson(a: Json | undefined, b: Json | undefined): boolean {
  return a === b || (a !== undefined && b !== undefined && canonicalJson(a) === canonicalJson(b));
}

function normalNumber(text: string): string {
  const exact = scientific(text);
  const double = Number(text);
  return Number.isFinite(double) && scientific(String(double)) === exact ? String(double) : exact;
}

function scientific(text: string): string {
  const [, sign = '', whole = '', fraction = '', exponent = '0'] =
    /^(-?)(\d+)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/.exec(text) ?? [];
  const digits = (whole + fraction).replace(/^0+/, '');
  let length = digits.length;
  while (digits[length - 1] === '0') length--;
  if (length === 0) return '0';
  return `${sign}${digits.slice(0, length)}e${Number(exponent) - fraction.length + digits.length - length}`;
}
