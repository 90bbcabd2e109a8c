import type { JSX } from 'preact';
import { msg, type Text } from '../../../../core/base/text.ts';
import { formatDuration } from '../../../../core/base/units.ts';
import type { Sort } from '../../../../features/viewer/list/row-list.ts';
import type { TimeAxis } from '../../../../features/viewer/list/time-axis.ts';
import { t } from '../../words.ts';
import { go, place } from '../place.ts';

export function ListHead({ axis }: { readonly axis: TimeAxis }): JSX.Element {
  return (
    <thead>
      <tr class="line">
        <td class="tick" />
        <Sorter sort="time" look="time" label={msg`Time`} />
        <th class="server">{t(msg`Server`)}</th>
        <th class="name">{t(msg`Call`)}</th>
        <th class="state">{t(msg`Status`)}</th>
        <Sorter sort="duration" look="number" label={msg`Duration`} />
        <Sorter sort="size" look="number size" label={msg`Size`} />
        <th
          class="waterfall"
          title={t(msg`It spans the rows in sight. Idle time is left out at the dashed lines.`)}
        >
          <span>{t(msg`Waterfall`)}</span>
          <span>{axis.busyMs > 0 && formatDuration(axis.busyMs)}</span>
        </th>
      </tr>
    </thead>
  );
}

function Sorter({
  sort,
  look,
  label,
}: {
  readonly sort: Sort;
  readonly look: string;
  readonly label: Text;
}): JSX.Element {
  const isChosen = place.sort === sort;
  return (
    <th class={look} aria-sort={isChosen ? (sort === 'time' ? 'ascending' : 'descending') : undefined}>
      <button type="button" onClick={() => go({ sort: isChosen ? 'time' : sort })}>
        {t(label)}
      </button>
    </th>
  );
}
