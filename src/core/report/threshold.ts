import { didYouMean } from '../base/did-you-mean.ts';
import { Failure } from '../base/failure.ts';
import { msg, type Text } from '../base/text.ts';

const FORM = /^(?:(.+):)?\s*([^\s<>=:]+)\s*(<=|>=|==?|<|>)\s*(\d*\.?\d+)\s*(\S*)$/;

export type Unit = 'ms' | 'count' | 'percent' | 'perSecond';

/** What a number may end in, and what it is then multiplied by. */
const SUFFIXES: Readonly<Record<Unit, ReadonlyMap<string, number>>> = {
  ms: new Map(Object.entries({ '': 1, ms: 1, s: 1000 })),
  count: new Map(Object.entries({ '': 1, k: 1000, K: 1000 })),
  percent: new Map(Object.entries({ '': 100, '%': 1 })),
  perSecond: new Map(Object.entries({ '': 1, '/s': 1 })),
};

/** The measures that one command has. */
export interface Measures<Metric extends { readonly unit: Unit }> {
  /** Those to suggest. */
  readonly names: readonly string[];
  /** Gets the measure's name as `plainName` leaves it. With `isShare`, the limit has a percent sign. */
  find(word: string, isShare: boolean, tool: string | undefined): Metric | undefined;
}

export interface Limit {
  /** As it was typed. */
  readonly text: string;
  /** The one tool or method that it is about. */
  readonly name: string | undefined;
  holdsFor(value: number): boolean;
}

/** Reads `p95<200`, `errors<1%` or `search:max<=2s`. */
export function parseLimit<Metric extends { readonly unit: Unit }>(
  text: string,
  measures: Measures<Metric>,
): Metric & Limit {
  const [, name, word = '', operator = '', number = '', suffix = ''] = FORM.exec(text.trim()) ?? [];
  if (!word)
    throw invalidLimit(
      text,
      msg`It needs a measure, a comparison and a number.`,
      msg`Write it as in 'p95<200' or 'errors<1%', with the quotes, since a shell reads < and > itself.`,
    );
  const metric = measures.find(plainName(word), suffix === '%', name);
  if (!metric) {
    const { names } = measures;
    const hint = didYouMean(word, names) ?? msg`Use one of ${names.join(', ')}.`;
    throw invalidLimit(text, msg`There is no measure named ${word}.`, hint);
  }
  const factor = SUFFIXES[metric.unit].get(suffix);
  if (factor === undefined) throw invalidLimit(text, msg`${word} is not measured in ${suffix}.`);
  if (metric.unit === 'percent' && suffix === '' && Number(number) >= 1)
    throw invalidLimit(text, msg`A rate is a fraction below 1, or has a percent sign.`);
  // Without rounding, 0.07 would be a little more than 7%.
  const limit = Number((Number(number) * factor).toPrecision(12));
  const holdsFor = (value: number): boolean =>
    value === limit ? operator.includes('=') : operator.startsWith(value < limit ? '<' : '>');
  return { ...metric, text, name: name?.trim(), holdsFor };
}

export function invalidLimit(text: string, cause: Text, hint?: Text): Failure {
  return new Failure('usage', msg`The threshold "${text}" is not valid. ${cause}`, { hint });
}

/** So that `errorRate`, as the JSON output spells it, is `error-rate`. */
export function plainName(word: string): string {
  return word.replace(/[-_]/g, '').toLowerCase();
}
