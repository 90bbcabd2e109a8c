import Big from 'big.js';
import { asString, type Json } from '../../base/json.ts';
import { shapeAccepts } from '../model/accepts.ts';
import { jsonOf, ONE } from '../model/decimal.ts';
import { ANY_NUMBER, type Bound, type NumberShape, type StringShape } from '../model/shape.ts';
import type { Place } from './place.ts';
import { MARK, solved } from './plain-value.ts';
import { asKind, leadsNowhere, type TextKind } from './text-kinds.ts';

/** Past the 64 KiB of a pipe's buffer and of a 16-bit length. */
export const LARGE_LENGTH = 70_000;

const NUMBERS = [0, -1, 2, 3, 0.5, -0.5, 0.1, 2.675, 10, 100, 1000, 1e-9];
const LARGE_NUMBERS = [1e6, 2 ** 31, -(2 ** 31) - 1, Number.MAX_SAFE_INTEGER, 1e308];

/** Text that people do write. None of it is a command, a query or markup in any language. */
const TEXTS = [
  '',
  '日本語のテキスト',
  `${MARK}-${'long'.repeat(75)}`,
  ' ',
  `O'Neil's "draft", 50% {done}`,
  `${MARK} 🙂`,
  `${MARK} (C++ [a\\b`,
  'Zoë Müller',
  ` ${MARK} Two Words `,
  `${MARK}\nsecond line`,
  'a',
  '0',
  '?!',
];
const TEXTS_OF_KIND: Partial<Record<TextKind, readonly string[]>> = {
  file: [MARK, `${MARK}/inner/note.txt`, `${MARK}.tar.gz`, `.${MARK}`, `${MARK}/`, '.'],
  folder: [`${MARK}/inner/most`, `${MARK}/`, '.'],
  url: ['', 'example.invalid', 'https://example.invalid', 'http://example.invalid:8080/a?b=c&b=d#e'],
  email: ['', MARK, 'First.Last+tag@example.invalid'],
  date: [
    '2032-02-29',
    '2031-02-30',
    '2031-12-31',
    '2031-01-31',
    '1970-01-01',
    '0001-01-01',
    '9999-12-31',
    '2031-06-02T10:00:00Z',
  ],
  moment: [
    '2031-06-02T10:00:00',
    '2031-06-02T23:59:59.999+05:30',
    '2031-06-02',
    '2032-02-29T00:00:00Z',
    '2031-02-30T10:00:00Z',
    '1970-01-01T00:00:00Z',
    '9999-12-31T23:59:59Z',
  ],
  clock: ['00:00', '23:59', '24:00', '9:5'],
};

export interface Edges {
  readonly valid: readonly Json[];
  readonly large: readonly Json[];
  /** Each breaks one constraint. */
  readonly invalid: readonly Json[];
}

export function numberEdges(shape: NumberShape): Edges {
  const { lower, upper, step } = shape;
  const unit = step ?? new Big(0.01);
  const fits = (value: Json): boolean => shapeAccepts(shape, value) === true;
  const around = (bound: Bound | undefined, inward: 1 | -1): Json[] => {
    if (!bound) return [];
    const start = step ? bound.value.minus(bound.value.mod(step)) : bound.value;
    return [0, 1, 2, -1].map((count) => jsonOf(start.plus(unit.times(count * inward))));
  };
  const [low, high] = [around(lower, 1), around(upper, -1)];
  // A double cannot hold what lies just past such a bound, so a server would see the bound itself.
  const outside = (values: readonly Json[]): Json[] =>
    values
      .filter(
        (value) => typeof value === 'number' && Math.abs(value) < Number.MAX_SAFE_INTEGER && !fits(value),
      )
      .slice(0, 1);
  const offGrid =
    step && solved({ ...ANY_NUMBER, lower, upper, notSteps: [step], step: step.gt(ONE) ? ONE : undefined });
  const [lows, highs] = [low.filter(fits), high.filter(fits)];
  const bounds = [lows[0], highs[0], lows[1], highs[1]].filter((value) => value !== undefined);
  const isLarge = (value: Json): boolean => typeof value !== 'number' || Math.abs(value) >= 1e6;
  return {
    valid: [...bounds.filter((value) => !isLarge(value)), ...NUMBERS.filter(fits)],
    large: [...LARGE_NUMBERS.filter(fits), ...bounds.filter(isLarge)],
    invalid: [...outside(low), ...outside(high), ...(offGrid === undefined ? [] : [offGrid])],
  };
}

export function stringEdges({ kind }: Place, shape: StringShape): Edges {
  const { min, max, tests } = shape;
  const isSafe = (text: string | undefined): text is string => text !== undefined && leadsNowhere(kind, text);
  const fits = (text: string | undefined): text is string =>
    isSafe(text) && shapeAccepts(shape, text) === true;
  const ofLength = (length: number): string | undefined => {
    if (length < 0 || length > LARGE_LENGTH * 2) return undefined;
    const exact = { ...shape, min: length, max: length };
    const padded = asKind(
      kind,
      MARK.padEnd(length, 'a').slice(0, Math.max(0, length - asKind(kind, '').length)),
    );
    return shapeAccepts(exact, padded) ? padded : asString(solved(exact));
  };
  const bounds = [min, max].map(ofLength).filter(fits);
  const nearBounds = [...(min > 0 ? [min + 1] : []), max - 1]
    .map(ofLength)
    .filter(fits)
    .filter(({ length }) => length <= 1000);
  const longest = Math.min(max, LARGE_LENGTH) - asKind(kind, '').length;
  const long = [`${MARK.padEnd(longest - 1, 'a')}!`, MARK.padEnd(longest, ' word')].map((text) =>
    asKind(kind, text),
  );
  // Bytes and characters are counted alike only in ASCII.
  const wide = max <= 1000 ? ['é'.repeat(max)] : [];
  const texts = [...TEXTS, ...wide].map((text) =>
    text === '' && kind !== 'host' ? text : asKind(kind, text),
  );
  const failing = tests.map((test) => {
    const others = {
      ...shape,
      tests: tests.map((each) => (each === test ? { ...each, passes: !each.passes } : each)),
    };
    const likely = [`${MARK} not valid`, 'not valid.invalid', '?'].find(
      (text) => isSafe(text) && shapeAccepts(others, text),
    );
    return likely ?? asString(solved(others));
  });
  return {
    valid: [
      ...bounds.filter(({ length }) => length <= 1000),
      ...[...texts, ...(TEXTS_OF_KIND[kind] ?? [])].filter(fits),
      ...nearBounds,
    ],
    large: [...bounds.filter(({ length }) => length > 1000), ...(longest > 1000 ? long.filter(fits) : [])],
    invalid: [ofLength(min - 1), ofLength(max + 1), ...failing].filter(isSafe),
  };
}
