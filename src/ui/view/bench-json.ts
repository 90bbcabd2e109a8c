import type { BenchReport } from '../../app/operations/bench.ts';
import type { JsonObject } from '../../core/base/json.ts';
import { english } from '../../core/base/text.ts';
import type { Distribution } from '../../features/bench/distribution.ts';
import type { Tally } from '../../features/bench/tally.ts';
import { failureJson } from './failure-json.ts';

const round = (value: number): number => Math.round(value * 1000) / 1000;

/** `clean` masks what a server said. */
export function benchJson(report: BenchReport, clean: (value: string) => string): JsonObject {
  const { ok, load, measurement, warmUp, failure } = report;
  const figures = (tally: Tally): JsonObject => ({
    calls: tally.calls,
    errors: tally.errors,
    ...tally.errorCounts,
    errorRate: tally.calls === 0 ? 0 : tally.errors / tally.calls,
    throughput: round(measurement.throughputOf(tally)),
    latencyMs: percentiles(tally.latency),
  });
  return {
    ok,
    ...figures(measurement.total),
    durationMs: round(measurement.durationMs),
    rate: load.rate,
    concurrency: load.concurrency,
    mostInFlight: measurement.mostInFlight,
    dropped: measurement.dropped,
    cancelled: measurement.cancelled,
    sendLagMs: load.rate === undefined ? undefined : percentiles(measurement.sendLag),
    busyShare: round(measurement.busyShare),
    isBottleneck: measurement.bottleneck !== undefined,
    startupMs: round(report.startUpMs),
    warmup: warmUp && {
      ...figures(warmUp.total),
      throughput: undefined,
      durationMs: round(warmUp.durationMs),
    },
    histogram: measurement.total.latency.buckets().map(({ upToMs, count }) => ({ upToMs, count })),
    tools: [...measurement.byName].map(([name, tally]) => ({
      name: clean(name),
      ...figures(tally),
      skipped: report.skipped.get(name) ?? 0,
      firstErrors: Object.fromEntries(
        [...tally.firstErrors].map(([kind, text]) => [kind, english(text, clean)]),
      ),
    })),
    thresholds: report.thresholds.map(({ threshold, ok, value }) => ({
      threshold: threshold.text,
      ok,
      value: value === undefined ? null : round(value),
    })),
    problem: report.problem && english(report.problem, clean),
    failure: failure && failureJson(failure, clean),
  };
}

function percentiles(distribution: Distribution): JsonObject {
  const at = (percent: number): number | null => distribution.percentile(percent) ?? null;
  return {
    min: at(0),
    mean: distribution.mean ?? null,
    p50: at(50),
    p90: at(90),
    p95: at(95),
    p99: at(99),
    max: at(100),
  };
}
