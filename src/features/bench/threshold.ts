import { didYouMean } from '../../core/base/did-you-mean.ts';
import { Failure } from '../../core/base/failure.ts';
import { firstFew, msg } from '../../core/base/text.ts';
import { invalidLimit, type Limit, parseLimit, plainName, type Unit } from '../../core/report/threshold.ts';
import type { Measurement } from './measurement.ts';
import type { ErrorKind, Tally } from './tally.ts';

const MAX_NAMED = 20;

interface Metric {
  readonly unit: Unit;
  read(tally: Tally, measurement: Measurement): number | undefined;
}

export type Threshold = Metric & Limit & { readonly isOnDropped: boolean };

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

/** Reads `p95<200`, `errors<1%` or `search:max<=2s`. */
export function parseThreshold(text: string): Threshold {
  return parseLimit(text, {
    names: ['p50', 'p95', 'p99', ...METRICS.keys()],
    find(word, isShare, name) {
      const key = [...METRICS.keys()].find((each) => plainName(each) === word);
      const isOnDropped = key === 'dropped';
      if (isOnDropped && name !== undefined) throw invalidLimit(text, msg`Dropped sends belong to no tool.`);
      const known = METRICS.get(key ?? '') ?? percentileNamed(word);
      if (!known) return undefined;
      const isCounted = known.unit === 'count' && key !== 'calls';
      return { ...(isShare && isCounted ? shareOf(known, isOnDropped) : known), isOnDropped };
    },
  });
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
