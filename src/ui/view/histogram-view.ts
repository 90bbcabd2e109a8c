import type { Bucket } from '../../features/bench/distribution.ts';
import { formatCount, formatPercent } from './figures.ts';
import type { Screen } from './screen.ts';
import { table } from './table.ts';
import { widthOf } from './width.ts';

const MAX_BAR = 40;
const MIN_BAR = 8;
const EIGHTHS = ['', '▏', '▎', '▍', '▌', '▋', '▊', '▉'];

/** One row for each bucket. A bucket with any call in it has a bar, since the rare slow ones matter most. */
export function histogramLines({ paint, columns }: Screen, buckets: readonly Bucket[]): string[] {
  const total = buckets.reduce((sum, { count }) => sum + count, 0);
  const most = Math.max(...buckets.map(({ count }) => count));
  const labels = table(
    buckets.map(({ upToMs, count }) => [
      upToMs < 1000 ? `≤ ${upToMs} ms` : `≤ ${upToMs / 1000} s`,
      formatCount(count),
      formatPercent((100 * count) / total),
    ]),
    0,
  );
  const width = Math.max(MIN_BAR, Math.min(MAX_BAR, columns - widthOf(labels[0] ?? '') - 5));
  return buckets.map(({ count }, index) => {
    const label = labels[index] ?? '';
    const eighths = Math.ceil((8 * width * count) / most);
    return count === 0
      ? paint.dim(label)
      : `${label}  ${paint.cyan('█'.repeat(eighths >> 3) + EIGHTHS[eighths % 8])}`;
  });
}
