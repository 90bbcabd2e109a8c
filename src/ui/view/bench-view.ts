import type { BenchReport } from '../../app/operations/bench.ts';
import { firstFew, msg, plural, shorten, type Text } from '../../core/base/text.ts';
import { formatDuration } from '../../core/base/units.ts';
import type { ThresholdOutcome } from '../../features/bench/judge-run.ts';
import type { Measurement } from '../../features/bench/measurement.ts';
import { ERROR_KINDS, type ErrorKind } from '../../features/bench/tally.ts';
import { escapeLine } from './escape.ts';
import { formatCount, formatLatency, formatMeasure, formatPercent } from './figures.ts';
import { histogramLines } from './histogram-view.ts';
import type { Screen } from './screen.ts';
import { serverName } from './summary-view.ts';
import { indent, table } from './table.ts';

type Clean = (value: string) => string;

const MAX_NAMED = 10;
const MAX_MESSAGE_LENGTH = 200;

const ERROR_NAMES: Readonly<Record<ErrorKind, Text>> = {
  timeouts: msg`Time-outs`,
  protocolErrors: msg`Protocol errors`,
  toolErrors: msg`Tool errors`,
  transportErrors: msg`Transport errors`,
};

export function progressText({ total, startedAt }: Measurement, isWarmUp: boolean): Text {
  const seconds = Math.floor((performance.now() - startedAt) / 1000);
  const p95 = formatLatency(total.latency.percentile(95));
  const figures = msg`${seconds} s, calls: ${formatCount(total.calls)}, errors: ${formatCount(total.errors)}, p95: ${p95}`;
  return isWarmUp ? msg`Warming up: ${figures}` : figures;
}

/** `clean` masks what a server said. */
export function benchLines(screen: Screen, report: BenchReport, clean: Clean): string[] {
  const { measurement } = report;
  const blocks = [
    headLines(screen, report, clean),
    latencyLines(screen, measurement, clean),
    indent(histogramLines(screen, measurement.total.latency.buckets())),
    errorLines(screen, measurement, clean),
    warningsOn(report).map((text) => screen.paint.yellow(screen.say(text, clean))),
    [...report.thresholds.map((each) => thresholdLine(screen, each)), ...closingLines(screen, report, clean)],
  ];
  return blocks
    .filter(({ length }) => length > 0)
    .flatMap((block, index) => (index > 0 ? ['', ...block] : block));
}

function headLines(screen: Screen, report: BenchReport, clean: Clean): string[] {
  const { load, measurement, warmUp } = report;
  const { total, sendLag } = measurement;
  const count = (calls: number): Text => plural(calls, msg`1 call`, msg`${formatCount(calls)} calls`);
  const errors = ({ errors }: typeof total): Text =>
    plural(errors, msg`1 error`, msg`${formatCount(errors)} errors`);
  const rows: (readonly [Text, Text] | undefined | false)[] = [
    [msg`Start-up`, msg`${formatDuration(report.startUpMs)}`],
    warmUp && [
      msg`Warm-up`,
      msg`${count(warmUp.total.calls)} in ${formatDuration(warmUp.durationMs)}, ${errors(warmUp.total)}`,
    ],
    [
      msg`Load`,
      load.rate === undefined
        ? msg`${load.concurrency} at a time`
        : msg`${load.rate} a second, with up to ${measurement.mostInFlight} in flight`,
    ],
    sendLag.count > 0 && [
      msg`Send lag`,
      msg`p50 ${formatLatency(sendLag.percentile(50))}, max ${formatLatency(sendLag.percentile(100))}, which the latency includes`,
    ],
    [
      msg`Measured`,
      msg`${count(total.calls)} in ${formatDuration(measurement.durationMs)}, ${errors(total)}`,
    ],
    [msg`Throughput`, msg`${formatCount(measurement.throughputOf(total))} successful calls a second`],
  ];
  return [
    screen.paint.bold(screen.say(msg`${serverName(report.server)}, protocol ${report.version}`, clean)),
    ...table(
      rows.flatMap((row) => (row ? [[screen.paint.dim(screen.say(row[0])), screen.say(row[1])]] : [])),
    ),
  ];
}

function latencyLines(screen: Screen, { total, byName }: Measurement, clean: Clean): string[] {
  const { paint } = screen;
  if (total.calls === 0) return [];
  const titles = [msg`Request`, msg`Calls`, msg`Errors`, msg`p50`, msg`p95`, msg`p99`, msg`Max`];
  const named = [...byName].map(([name, tally]) => [escapeLine(shorten(clean(name), 100)), tally] as const);
  const all = byName.size > 1 ? [[paint.bold(screen.say(msg`All`)), total] as const] : [];
  const rows = [...named, ...all].map(([name, { calls, errors, latency }]) => [
    name,
    formatCount(calls),
    errors > 0 ? paint.red(formatCount(errors)) : '0',
    ...[50, 95, 99, 100].map((percent) => formatLatency(latency.percentile(percent))),
  ]);
  return table([titles.map((title) => paint.dim(screen.say(title))), ...rows], 1);
}

function errorLines(screen: Screen, { total, byName }: Measurement, clean: Clean): string[] {
  const brief: Clean = (value) => shorten(clean(value), MAX_MESSAGE_LENGTH);
  return ERROR_KINDS.filter((kind) => total.errorCounts[kind] > 0).flatMap((kind) => {
    const count = total.errorCounts[kind];
    const share = formatPercent((100 * count) / total.calls);
    const examples = [...byName].flatMap(([name, { firstErrors, errorCounts }]) => {
      const first = firstErrors.get(kind);
      return first
        ? [screen.say(msg`${name} (${formatCount(errorCounts[kind])}), the first: ${first}`, brief)]
        : [];
    });
    return [
      screen.paint.red(screen.say(msg`${ERROR_NAMES[kind]}: ${formatCount(count)} (${share})`)),
      ...indent(examples),
    ];
  });
}

function warningsOn({ measurement, load, skipped, failure }: BenchReport): Text[] {
  const { bottleneck, droppedAtLimit, droppedLate, cancelled, sendLag, busyShare } = measurement;
  const names = someOf([...skipped].map(([name, count]) => `${name} (${count})`));
  const unreached = [...measurement.byName].flatMap(([name, { calls }]) =>
    calls > 0 || skipped.has(name) ? [] : [name],
  );
  const warnings = [
    unreached.length > 0 &&
      !failure &&
      msg`The run ended before it reached ${someOf(unreached)}. Raise --calls or --duration.`,
    skipped.size > 0 && msg`Not sent, because an earlier step gave no value to save: ${names}.`,
    cancelled > 0 && msg`Calls that were still in flight, and are not counted: ${cancelled}.`,
    droppedAtLimit > 0 &&
      msg`Sends dropped because ${load.concurrency} were in flight: ${formatCount(droppedAtLimit)}. The full rate would be slower than this. --concurrency raises that limit.`,
    droppedLate > 0 && msg`Sends dropped because mcptap was over a second late: ${formatCount(droppedLate)}.`,
    bottleneck === 'late' &&
      msg`mcptap itself was a bottleneck: it sent calls up to ${formatLatency(sendLag.percentile(100))} late, so the server may be faster than this. Lower --rate, or use a machine with more to spare.`,
    bottleneck === 'busy' &&
      msg`mcptap itself was a bottleneck: it was busy ${Math.round(100 * busyShare)}% of the time, so the server may be faster than this.`,
  ];
  return warnings.filter((text) => text !== false);
}

function thresholdLine(screen: Screen, { threshold, ok, value }: ThresholdOutcome): string {
  const { paint } = screen;
  const measured =
    value === undefined ? screen.say(msg`no call succeeded`) : formatMeasure(threshold.unit, value);
  return `${ok ? paint.green('✓') : paint.red('✗')} ${escapeLine(threshold.text)}  ${paint.dim(measured)}`;
}

function closingLines(screen: Screen, { failure, problem, thresholds }: BenchReport, clean: Clean): string[] {
  const { paint } = screen;
  if (failure)
    return [paint.red(screen.say(msg`The run was cut short. These figures are from before that.`))];
  if (problem) return [paint.red(screen.say(msg`Failed: ${problem}`, clean))];
  return thresholds.length > 0 ? [paint.green(screen.say(msg`Passed: Every threshold holds.`))] : [];
}

function someOf(names: readonly string[]): Text {
  return firstFew(names, MAX_NAMED, (name) => name);
}
