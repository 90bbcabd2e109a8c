import { didYouMean } from '../../base/did-you-mean.ts';
import { msg } from '../../base/text.ts';
import type { Comparison, StatusValue } from './filter.ts';
import { FilterMistake, type Piece } from './mistake.ts';

export const STATUS_WORDS = [
  'ok',
  'error',
  'failed',
  'tool_error',
  'protocol_error',
  'http_failure',
  'cancelled',
  'unanswered',
  'open',
] as const;

const STATUS_SYNONYMS = new Map<string, StatusValue>([
  ['result', 'ok'],
  ['success', 'ok'],
  ['canceled', 'cancelled'],
  ['pending', 'open'],
]);

/** Longer signs come first. */
const COMPARISONS: readonly Comparison[] = ['>=', '<=', '>', '<', '='];

/** A kilobyte is 1,024 bytes, as wherever mcptap shows a size. */
const SIZE_UNITS = ['k', 'm', 'g'].flatMap((prefix, index) =>
  ['', 'b', 'ib'].map((ending): [string, number] => [prefix + ending, 1024 ** (index + 1)]),
);
const MEASURES = {
  duration: {
    units: new Map(
      Object.entries({ '': 1, ms: 1, s: 1000, sec: 1000, m: 60_000, min: 60_000, h: 3_600_000 }),
    ),
    unitNames: 'ms, s, min, h',
    example: 'duration:>500ms',
  },
  size: {
    units: new Map([['', 1], ['b', 1], ...SIZE_UNITS]),
    unitNames: 'B, KB, MB, GB',
    example: 'size:>10KB',
  },
};

export function parseStatus(value: Piece): StatusValue {
  if (/^-?\d+$/.test(value.text)) return Number(value.text);
  const word = value.text.toLowerCase().replaceAll('-', '_');
  const status = STATUS_WORDS.find((each) => each === word) ?? STATUS_SYNONYMS.get(word);
  if (status !== undefined) return status;
  throw new FilterMistake(
    value,
    msg`The filter knows no status "${value.text}".`,
    didYouMean(word, STATUS_WORDS) ??
      msg`A status is one of ${STATUS_WORDS.join(', ')}, an HTTP status, or a JSON-RPC error code.`,
  );
}

export function parseAmount(
  key: keyof typeof MEASURES,
  value: Piece,
): { comparison: Comparison; amount: number } {
  const { units, unitNames, example } = MEASURES[key];
  const comparison = COMPARISONS.find((sign) => value.text.startsWith(sign));
  const [, digits, unit = ''] =
    /^(\d+(?:\.\d+)?|\.\d+)(\p{L}*)$/u.exec(value.text.slice(comparison?.length)) ?? [];
  if (digits === undefined)
    throw new FilterMistake(
      value,
      msg`In the filter, ${key} needs a comparison and a number, without spaces.`,
      msg`For example: ${example}`,
    );
  const factor = units.get(unit.toLowerCase());
  if (factor === undefined)
    throw new FilterMistake(
      { text: unit, position: value.position + value.text.length - unit.length },
      msg`The filter knows no unit "${unit}" for ${key}.`,
      msg`The units are ${unitNames}.`,
    );
  if (!comparison)
    throw new FilterMistake(
      value,
      msg`In the filter, ${key} needs one of >, >=, <, <= and = before its number.`,
      msg`Did you mean ${`${key}:>${value.text}`}?`,
    );
  // 1.1 * 1000 is a little more than 1100.
  return { comparison, amount: Number((Number(digits) * factor).toPrecision(15)) };
}
