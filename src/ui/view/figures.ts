import { formatDuration } from '../../core/base/units.ts';
import type { Unit } from '../../core/report/threshold.ts';

/** With three digits, since a quick server answers in a fraction of a millisecond. */
export function formatLatency(ms: number | undefined): string {
  if (ms === undefined) return '-';
  return ms < 10 ? `${ms.toFixed(ms < 1 ? 3 : 2)} ms` : formatDuration(ms);
}

export function formatCount(count: number): string {
  return count.toLocaleString('en', { maximumFractionDigits: count < 100 ? 1 : 0 });
}

/** A share that is not quite none or all never reads as that. */
export function formatPercent(percent: number): string {
  if (percent > 0 && percent < 0.1) return '<0.1%';
  return percent > 99.9 && percent < 100 ? '>99.9%' : `${percent.toFixed(1)}%`;
}

export function formatMeasure(unit: Unit, value: number): string {
  if (unit === 'ms') return formatLatency(value);
  if (unit === 'percent') return formatPercent(value);
  return unit === 'count' ? formatCount(value) : `${formatCount(value)}/s`;
}
