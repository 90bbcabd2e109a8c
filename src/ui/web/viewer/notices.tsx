import type { JSX } from 'preact';
import { msg } from '../../../core/base/text.ts';
import type { Session } from '../../../features/viewer/shapes.ts';
import { t } from '../words.ts';
import { problemText } from './data/problem.ts';
import type { ViewerData } from './data/viewer-data.ts';
import { go, place } from './place.ts';

interface Props {
  readonly data: ViewerData;
  readonly shown: readonly Session[];
}

/** What keeps the view from being the whole truth. It stands below the list, so that no row moves when it comes. */
export function Notices({ data: { exportedBy }, shown }: Props): JSX.Element {
  return (
    <div class="notices">
      {shown.map(
        ({ id, name, progress }) =>
          progress !== undefined && (
            <p key={id} class="hint reading">
              <progress value={progress} /> {t(msg`Reading ${name}… ${Math.floor(progress * 100)}%`)}
            </p>
          ),
      )}
      {shown.map(
        ({ id, name, problem }) =>
          problem && (
            <p key={id} class="warning" role="status">
              {t(msg`${name}: ${problemText(problem)}`)}
            </p>
          ),
      )}
      {exportedBy && (
        <p class="hint">
          {t(
            msg`Exported by mcptap ${exportedBy}. The secrets that it recognised are masked; other private data is not.`,
          )}
        </p>
      )}
    </div>
  );
}

export function NoRows({ shown }: Pick<Props, 'shown'>): JSX.Element {
  if (shown.length === 0) return <p class="empty">{t(msg`Choose a recording on the left.`)}</p>;
  if (place.filter.trim() === '')
    return (
      <p class="empty">
        {t(
          shown.some(({ isLive }) => isLive)
            ? msg`Waiting for the first call…`
            : msg`There are no calls to show.`,
        )}
      </p>
    );
  return (
    <p class="empty">
      {t(msg`Nothing matches the filter.`)}{' '}
      <button type="button" class="link" onClick={() => go({ filter: '' })}>
        {t(msg`Clear it`)}
      </button>
    </p>
  );
}
