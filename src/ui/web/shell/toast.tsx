import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { msg } from '../../../core/base/text.ts';
import { attempt } from '../api/request.ts';
import { SlowSign } from '../parts/slow-sign.tsx';
import { show, view } from '../state/view.ts';
import { t } from '../words.ts';

const BRIEF_MS = 2500;
const LONG_MS = 15_000;

export function Toast(): JSX.Element {
  const { notice } = view;
  const dismiss = (): void => show({ notice: undefined });
  useEffect(() => {
    const timer = notice && setTimeout(dismiss, notice.isBad || notice.undo ? LONG_MS : BRIEF_MS);
    return () => clearTimeout(timer);
  }, [notice]);

  function undo(): void {
    dismiss();
    if (notice?.undo) attempt(notice.undo());
  }

  return (
    <div class="toasts" aria-live="polite">
      <SlowSign />
      {notice && (
        <div class={notice.isBad ? 'toast bad' : 'toast'}>
          <span>{t(notice.text)}</span>
          {notice.undo && (
            <button type="button" onClick={undo}>
              {t(msg`Undo`)}
            </button>
          )}
          <button type="button" class="quiet" aria-label={t(msg`Dismiss`)} onClick={dismiss}>
            ×
          </button>
        </div>
      )}
    </div>
  );
}
