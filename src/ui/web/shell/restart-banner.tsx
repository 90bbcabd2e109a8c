import type { JSX } from 'preact';
import { msg } from '../../../core/base/text.ts';
import { redraw } from '../state/redraw.ts';
import { server } from '../state/server.ts';
import { clockTime, t } from '../words.ts';

export function RestartBanner(): JSX.Element | null {
  if (server.restartedAt === undefined) return null;
  const time = clockTime(server.restartedAt);

  function dismiss(): void {
    server.restartedAt = undefined;
    redraw();
  }

  return (
    <p class="banner" role="alert">
      {t(
        msg`The server was restarted at ${time}. That ended its sessions and open calls, and undid changes that no --state file kept.`,
      )}
      <button type="button" aria-label={t(msg`Dismiss`)} onClick={dismiss}>
        ×
      </button>
    </p>
  );
}
