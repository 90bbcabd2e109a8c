import type { JSX } from 'preact';
import { msg, plural, type Text } from '../../../../core/base/text.ts';
import type { RowPage } from '../../../../features/viewer/shapes.ts';
import { attempt } from '../../api/request.ts';
import { t } from '../../words.ts';
import type { ViewerData } from '../data/viewer-data.ts';
import { count } from '../parts/words.ts';
import { go } from '../place.ts';
import { update, work } from '../work.ts';

interface Props {
  readonly data: ViewerData;
  readonly page: RowPage | undefined;
  readonly problem: Text | undefined;
}

export function ListFooter({ data, page, problem }: Props): JSX.Element {
  const { calls = 0, errors = 0, unanswered = 0, searched } = page ?? {};
  return (
    <footer class="list-footer">
      <output class="totals">
        {page && <span>{t(plural(calls, msg`1 call`, msg`${count(calls)} calls`))}</span>}
        {errors > 0 && (
          <span class="bad">{t(plural(errors, msg`1 error`, msg`${count(errors)} errors`))}</span>
        )}
        {unanswered > 0 && <span class="bad">{t(msg`${count(unanswered)} unanswered`)}</span>}
        {searched === 1 && page?.total === 0 && calls > 0 && <span class="busy">{t(msg`Sorting…`)}</span>}
        {searched !== undefined && searched < 1 && (
          <span class="busy">{t(msg`Searching… ${Math.floor(searched * 100)}%`)}</span>
        )}
        {problem && <span class="bad">{t(problem)}</span>}
      </output>
      {work.ticked.length > 0 && <Selection data={data} />}
    </footer>
  );
}

function Selection({ data: { actions } }: Pick<Props, 'data'>): JSX.Element {
  const { ticked } = work;
  const [first, second] = ticked;
  const save = async (): Promise<void> => update({ scenario: await actions?.scenario(ticked) });
  return (
    <div class="buttons last">
      <b>{t(msg`${count(ticked.length)} selected`)}</b>
      <button
        type="button"
        aria-disabled={ticked.length !== 2}
        title={t(msg`Select exactly two calls.`)}
        onClick={() => ticked.length === 2 && go({ against: first, call: second })}
      >
        {t(msg`Compare`)}
      </button>
      {actions && (
        <button type="button" class="primary" onClick={() => attempt(save())}>
          {t(msg`Save as a scenario`)}
        </button>
      )}
      <button type="button" class="quiet" onClick={() => update({ ticked: [] })}>
        {t(msg`Clear`)}
      </button>
    </div>
  );
}
