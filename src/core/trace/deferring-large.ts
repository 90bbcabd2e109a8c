import type { TraceEvent } from './event.ts';
import type { Sink } from './sink.ts';

/** A frame up to this size is recorded before it is forwarded. A larger one is forwarded first, to avoid the delay. */
export const MAX_RECORD_FIRST_BYTES = 65_536;
/** Long enough for a few megabytes to pass, and short enough that the work still overlaps that of a slow server. */
const DELAY_MS = 10;

/**
 * Holds large frames back for a moment. Searching one for secrets takes several times as long as forwarding it, and
 * would hold up the large frames behind it. Any other event ends the wait, so the order is kept.
 */
export function deferringLarge(sink: Sink): Sink {
  const held: TraceEvent[] = [];
  let timer: NodeJS.Timeout | undefined;
  const release = (): void => {
    clearTimeout(timer);
    timer = undefined;
    for (const event of held.splice(0)) sink.write(event);
    sink.flush?.();
  };
  return {
    write(event) {
      if (event.kind === 'frame' && event.frame.bytes.length > MAX_RECORD_FIRST_BYTES) {
        held.push(event);
        timer ??= setTimeout(release, DELAY_MS);
        return;
      }
      if (timer) release();
      sink.write(event);
    },
    flush: () => sink.flush?.(),
  };
}
