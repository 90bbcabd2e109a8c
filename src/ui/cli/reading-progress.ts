import { basename } from 'node:path';
import type { ReadingFacts, ReadingProgress } from '../../app/runtime.ts';
import type { Text } from '../../core/base/text.ts';
import { msg } from '../../core/base/text.ts';
import { formatBytes } from '../../core/base/units.ts';
import { ProgressLine } from '../view/progress-line.ts';
import type { Screen } from '../view/screen.ts';
import type { Host } from './host.ts';

const LARGE_BYTES = 32 * 2 ** 20;

/** Shows on a terminal how far a recording has been read. */
export function showReadingProgress(
  host: Host,
  screen: Screen,
  reading: ReadingFacts,
): ReadingProgress | undefined {
  const { path, size, passes, isFollowed, isStreamed } = reading;
  if (size > LARGE_BYTES) keepHeapSmall();
  const isTerminalBusy = isFollowed || (isStreamed && host.stdout.isTTY);
  if (!host.stderr.isTTY || host.env.TERM === 'dumb' || isTerminalBusy) return undefined;
  const line = new ProgressLine(screen);
  const name = basename(path);
  let bytesRead = 0;
  const progress = (): Text => {
    if (size === 0) return msg`${formatBytes(bytesRead)} read from ${name}`;
    const share = Math.min(1, bytesRead / (size * passes));
    return msg`${Math.floor(share * 100)}% of ${name} (${formatBytes(size)})`;
  };
  return {
    advance(byteCount) {
      bytesRead += byteCount;
      line.show(progress);
    },
    clear: () => line.clear(),
  };
}

/** Left alone, the heap grows to four times what is in use, and large frames fill that with garbage. */
export function keepHeapSmall(): void {
  process.getBuiltinModule('node:v8').setFlagsFromString('--heap-growing-percent=40');
}
