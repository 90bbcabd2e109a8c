import { didYouMean } from '../../core/base/did-you-mean.ts';
import { Failure } from '../../core/base/failure.ts';
import { firstFew, msg, type Text } from '../../core/base/text.ts';
import type { Measurement } from './measurement.ts';
import type { ErrorKind, Tally } from './tally.ts';

const FORM = /^(?:(.+):)?\s*([^\s<>=:]+)\s*(<=|>=|==?|<|>)\s*(\d*\.?\d+)\s*(\S*)$/;
const MAX_NAMED = 20;

export type Unit = 'ms' | 'count' | 'percent' | 'perSecond';

interface Metric {
  readonly unit: Unit;
  read(tally: Tally, measurement: Measurement): number | undefined;
}

export interface Threshold extends Metric {
  /** As it was typed. */
  readonly text: string;
  /** The one tool or method that it is about. */
  readonly name: string | undefined;
  readonly isOnDropped: boolean;
  holdsFor(value: number): boolean;
}

const percentile = (percent: number): Metric => ({
  unit: 'ms',
  read: ({ latency }) => latency.percentile(percent),
});
const errorsOf = (kind: ErrorKind): Metric => ({
  unit: 'count',
  read: ({ errorCounts }) => errorCounts[kind],
});

const METRICS: ReadonlyMap<string, Metric> = new Map([
  ['min', percentile(0)],
  ['mean', { unit: 'ms', read: ({ latency }) => latency.mean }],
  ['max', percentile(100)],
  ['throughput', { unit: 'perSecond', read: (tally, measurement) => measurement.throughputOf(tally) }],
  ['calls', { unit: 'count', read: ({ calls }) => calls }],
  ['errors', { unit: 'count', read: ({ errors }) => errors }],
  ['error-rate', { unit: 'percent', read: ({ errors, calls }) => (100 * errors) / calls }],
  ['timeouts', errorsOf('timeouts')],
  ['protocol-errors', errorsOf('protocolErrors')],
  ['tool-errors', errorsOf('toolErrors')],
  ['transport-errors', errorsOf('transportErrors')],
  ['dropped', { unit: 'count', read: (_, { dropped }) => dropped }],
]);

/** What a number may end in, and what it is then multiplied by. */
const SUFFIXES: Readonly<Record<Unit, ReadonlyMap<string, number>>> = {
  ms: new Map(Object.entries({ '': 1, ms: 1, s: 1000 })),
  count: new Map([['', 1]]),
  percent: new Map(Object.entries({ '': 100, '%': 1 })),
  perSecond: new Map(Object.entries({ '': 1, '/s': 1 })),
};

/** Reads `p95<200`, `errors<1%` or `search:max<=2s`. */
export function parseThreshold(text: string): Threshold {
  const refuse = (cause: Text, hint?: Text): Failure =>
    new Failure('usage', msg`The threshold "${text}" is not valid. ${cause}`, { hint });
  const [, name, word = '', operator = '', number = '', suffix = ''] = FORM.exec(text.trim()) ?? [];
  if (!word)
    throw refuse(
      msg`It needs a measure, a comparison and a number.`,
      msg`Write it as in 'p95<200' or 'errors<1%', with the quotes, since a shell reads < and > itself.`,
    );
  const key = [...METRICS.keys()].find((each) => plain(each) === plain(word));
  const known = METRICS.get(key ?? '') ?? percentileNamed(word);
  if (!known) {
    const names = ['p50', 'p95', 'p99', ...METRICS.keys()];
    throw refuse(
      msg`There is no measure named ${word}.`,
      didYouMean(word, names) ?? msg`Use one of ${names.join(', ')}.`,
    );
  }
  const isOnDropped = key === 'dropped';
  if (isOnDropped && name !== undefined) throw refuse(msg`Dropped sends belong to no tool.`);
  const isShare = known.unit === 'count' && key !== 'calls' && suffix === '%';
  const metric = isShare ? shareOf(known, isOnDropped) : known;
  const factor = SUFFIXES[metric.unit].get(suffix);
  if (factor === undefined) throw refuse(msg`${word} is not measured in ${suffix}.`);
  if (metric.unit === 'percent' && suffix === '' && Number(number) >= 1)
    throw refuse(msg`A rate is a fraction below 1, or has a percent sign.`);
  // Without rounding, 0.07 would be a little more than 7%.
  const limit = Number((Number(number) * factor).toPrecision(12));
  const holdsFor = (value: number): boolean =>
    value === limit ? operator.includes('=') : operator.startsWith(value < limit ? '<' : '>');
  return { ...metric, text, name: name?.trim(), isOnDropped, holdsFor };
}

/** A threshold on a tool that is never called could not be broken. */
export function expectKnownNames(thresholds: readonly Threshold[], names: readonly string[]): void {
  for (const { text, name } of thresholds) {
    if (name === undefined || names.includes(name)) continue;
    throw new Failure('usage', msg`The threshold "${text}" names ${name}, which this run does not call.`, {
      hint: didYouMean(name, names) ?? msg`It calls ${firstFew(names, MAX_NAMED, (each) => each)}.`,
    });
  }
}

/** So that `errorRate`, as the JSON output spells it, is `error-rate`. */
function plain(word: string): string {
  return word.replace(/[-_]/g, '').toLowerCase();
}

/** Also as k6 writes it, `p(95)`. */
function percentileNamed(word: string): Metric | undefined {
  const [, bare, bracketed] = /^p(?:(\d*\.?\d+)|\((\d*\.?\d+)\))$/i.exec(word) ?? [];
  const percent = Number(bare ?? bracketed);
  return percent <= 100 ? percentile(percent) : undefined;
}

function shareOf({ read }: Metric, isOfScheduled: boolean): Metric {
  return {
    unit: 'percent',
    read: (tally, measurement) =>
      (100 * (read(tally, measurement) ?? 0)) / (tally.calls + (isOfScheduled ? measurement.dropped : 0)),
  };
}
