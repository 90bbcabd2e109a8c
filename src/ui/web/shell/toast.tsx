import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { joinText, msg } from '../../../core/base/text.ts';
import { asRequestError } from '../api/request.ts';
import { SlowSign } from '../parts/slow-sign.tsx';
import { type Removal, show, view } from '../state/view.ts';
import { t } from '../words.ts';

const BRIEF_MS = 2500;
const LONG_MS = 15_000;
const MAX_NAMED_REMOVALS = 4;

export function Toast(): JSX.Element {
  const { notice, removals } = view;
  const dismissNotice = (): void => show({ notice: undefined });
  const dismissRemovals = (): void => show({ removals: [] });
  useTimeout(notice, notice?.isBad ? LONG_MS : BRIEF_MS, dismissNotice);
  useTimeout(removals.at(-1), LONG_MS, dismissRemovals);
  const names = joinText(removals.map(({ what }) => what));
  return (
    <div class="toasts" aria-live="polite">
      <SlowSign />
      {notice && (
        <div class={notice.isBad ? 'toast bad' : 'toast'}>
          <span>{t(notice.text)}</span>
          <Dismiss onClick={dismissNotice} />
        </div>
      )}
      {removals.length > 0 && (
        <div class="toast">
          <span>
            {t(
              removals.length > MAX_NAMED_REMOVALS
                ? msg`Removed ${removals.length} items.`
                : msg`Removed ${names}.`,
            )}
          </span>
          <button type="button" onClick={undoAll}>
            {t(msg`Undo`)}
          </button>
          <Dismiss onClick={dismissRemovals} />
        </div>
      )}
    </div>
  );
}

function Dismiss({ onClick }: { readonly onClick: () => void }): JSX.Element {
  return (
    <button type="button" class="quiet" aria-label={t(msg`Dismiss`)} onClick={onClick}>
      ×
    </button>
  );
}

function useTimeout(subject: object | undefined, ms: number, then: () => void): void {
  useEffect(() => {
    const timer = subject && setTimeout(then, ms);
    return () => clearTimeout(timer);
  }, [subject]);
}

/** The latest is undone first, so that each item gets its old place. What fails can be tried again. */
async function undoAll(): Promise<void> {
  const { removals } = view;
  const failed: Removal[] = [];
  show({ removals: [] });
  for (const removal of removals.toReversed()) {
    await removal.undo().catch((error: unknown) => {
      failed.unshift(removal);
      show({ notice: { text: asRequestError(error).text, isBad: true } });
    });
  }
  show({ removals: [...failed, ...view.removals] });
}
