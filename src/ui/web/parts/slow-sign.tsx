import type { JSX } from 'preact';
import { msg } from '../../../core/base/text.ts';
import { redraw } from '../state/redraw.ts';
import { t } from '../words.ts';

const SLOW_MS = 700;

const slow = new Set<Promise<unknown>>();

/** Shows the sign for as long as the server keeps a request waiting. */
export function withSlowSign<Result>(waited: Promise<Result>): Promise<Result> {
  const timer = setTimeout(() => {
    slow.add(waited);
    redraw();
  }, SLOW_MS);
  return waited.finally(() => {
    clearTimeout(timer);
    if (slow.delete(waited)) redraw();
  });
}

export function SlowSign(): JSX.Element | null {
  return slow.size > 0 ? <div class="toast slow">{t(msg`Waiting for the server…`)}</div> : null;
}
