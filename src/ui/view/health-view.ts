import { Failure } from '../../core/base/failure.ts';
import { msg, plural, shorten } from '../../core/base/text.ts';
import { formatDuration } from '../../core/base/units.ts';
import type { Finding } from '../../core/report/report.ts';
import type { ProbeReport } from '../../features/health/monitor.ts';
import { MAX_DRIFT_FINDINGS } from '../../features/health/monitor.ts';
import type { HealthRecord } from '../../features/health/record.ts';
import { escapeLine } from './escape.ts';
import type { Screen } from './screen.ts';
import { indent, table } from './table.ts';
import { severityLabel } from './verdict-view.ts';

/** The lines that report a probe. There are none if it found no change. */
export function probeLines(
  screen: Screen,
  name: string,
  report: ProbeReport,
  clean: (value: string) => string,
): string[] {
  const { paint } = screen;
  const { at, probed, isChange, drift } = report;
  const head = (label: string): string =>
    `${paint.dim(`${at.slice(0, 19)}Z`)} ${label} ${paint.bold(escapeLine(name))}`;
  if (probed instanceof Failure) {
    if (!isChange) return [];
    return [
      `${head(paint.red(screen.say(msg`down`)))}  ${screen.say(probed.text, clean)}`,
      ...indent(probed.details.map((detail) => paint.dim(screen.say(detail, clean)))),
      ...indent(probed.hint ? [paint.cyan(`→ ${screen.say(probed.hint, clean)}`)] : []),
    ];
  }
  const count = probed.contract.tools?.items.length ?? 0;
  const facts = msg`${formatDuration(probed.latencyMs)}, ${plural(count, msg`1 tool`, msg`${count} tools`)}, revision ${probed.version}`;
  return [
    ...(isChange ? [`${head(paint.green(screen.say(msg`up`)))}  ${screen.say(facts, clean)}`] : []),
    ...(drift.length > 0 ? [head(paint.yellow(screen.say(msg`drift`)))] : []),
    ...driftLines(screen, drift),
  ];
}

/** One indented line for each change of a contract. */
export function driftLines(screen: Screen, drift: readonly Finding[]): string[] {
  const findings = drift
    .slice(0, MAX_DRIFT_FINDINGS)
    .map(
      ({ severity, rule, subject, message }) =>
        `${severityLabel(screen, severity, rule)} ${rule}  ${escapeLine(shorten(subject, 200))}: ${screen.say(message)}`,
    );
  const more = drift.length - findings.length;
  return indent([...findings, ...(more > 0 ? [screen.say(msg`… and ${more} more`)] : [])]);
}

export function totalsLines(screen: Screen, records: readonly HealthRecord[]): string[] {
  const heading = [msg`server`, msg`probes`, msg`uptime`].map((text) => screen.say(text));
  const rows = records.map(({ name, probes, uptimePercent, latencyMs }) => [
    escapeLine(name),
    String(probes),
    uptimePercent === undefined ? '-' : `${uptimePercent}%`,
    ...Object.values(latencyMs).map((ms) => (ms === undefined ? '-' : formatDuration(ms))),
  ]);
  return ['', ...table([[...heading, 'p50', 'p95', 'p99'], ...rows], 1)];
}
