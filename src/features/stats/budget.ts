import { type Limit, parseLimit, plainName, type Unit } from '../../core/report/threshold.ts';
import type { LatencyStats, Totals, Usage } from './report.ts';

/** What a measure is worked out from, without which it is unknown. `count` is that of the calls, which may be 0. */
export type Basis = 'listing' | 'count' | 'calls' | 'answers' | 'schemas';

interface Metric {
  readonly unit: Unit;
  readonly basis: Basis;
  /** It counts calls, so it may be given as a share of all. */
  readonly hasShare?: boolean;
  read(figures: Totals): number | null;
}

export type Budget = Metric & Limit;

const listed = (key: 'definitionTokens' | 'unusedTools' | 'unusedTokens'): Metric => ({
  unit: 'count',
  basis: 'listing',
  read: (figures) => figures[key],
});
const sized = (read: (usage: Usage) => number): Metric => ({ unit: 'count', basis: 'answers', read });
const counted = (read: (usage: Usage) => number, basis: Basis = 'calls'): Metric => ({
  unit: 'count',
  basis,
  hasShare: true,
  read,
});
const timed = (key: keyof LatencyStats): Metric => ({
  unit: 'ms',
  basis: 'answers',
  read: ({ latencyMs }) => latencyMs?.[key] ?? null,
});
const shareOf = ({ basis, read }: Metric): Metric => ({
  unit: 'percent',
  basis,
  read: (figures) => (figures.calls === 0 ? null : (100 * (read(figures) ?? 0)) / figures.calls),
});

const METRICS: Readonly<Record<string, Metric>> = {
  'definition-tokens': listed('definitionTokens'),
  'unused-tools': listed('unusedTools'),
  'unused-tokens': listed('unusedTokens'),
  'result-tokens': sized(({ resultTokens }) => resultTokens),
  'max-result-tokens': sized(({ maxResultTokens }) => maxResultTokens),
  calls: { unit: 'count', basis: 'count', read: ({ calls }) => calls },
  errors: counted(({ errors }) => errors),
  'error-rate': shareOf(counted(({ errors }) => errors)),
  unanswered: counted(({ unanswered }) => unanswered),
  p50: timed('p50'),
  p95: timed('p95'),
  p99: timed('p99'),
  max: timed('max'),
  struggles: counted(({ strugglingCalls }) => strugglingCalls, 'schemas'),
  'invalid-arguments': counted(({ struggles }) => struggles.invalidArguments, 'schemas'),
  'invented-arguments': counted(({ struggles }) => struggles.inventedArguments, 'schemas'),
  'invented-tool': counted(({ struggles }) => struggles.inventedTool, 'schemas'),
  repeats: counted(({ struggles }) => struggles.repeats),
  corrections: counted(({ struggles }) => struggles.corrections),
};

/** Reads `definition-tokens<5k`, `search:p95<200` or `*:max-result-tokens<10k`. */
export function parseBudget(text: string): Budget {
  return parseLimit(text, {
    names: Object.keys(METRICS),
    find(name, isShare) {
      const [, metric] = Object.entries(METRICS).find(([each]) => plainName(each) === name) ?? [];
      return isShare && metric?.hasShare ? shareOf(metric) : metric;
    },
  });
}
