import type { JSX } from 'preact';
import { msg } from '../../../../core/base/text.ts';
import { formatDuration } from '../../../../core/base/units.ts';
import type { Lane } from '../../../../features/viewer/shapes.ts';
import { escapeLine } from '../../../view/escape.ts';
import { t } from '../../words.ts';
import { usePolled } from '../data/use-polled.ts';
import type { ListChoice, ViewerData } from '../data/viewer-data.ts';
import { ServerName, Trouble } from '../parts/labels.tsx';
import { count, dateAndTime } from '../parts/words.ts';
import { place } from '../place.ts';
import { openCall } from '../work.ts';

const POLL_MS = 2000;

export interface ViewProps {
  readonly data: ViewerData;
  readonly list: ListChoice;
  /** A session is still being written or read. */
  readonly isGrowing: boolean;
}

export function TimelineView({ data, list, isGrowing }: ViewProps): JSX.Element {
  const { value, problem } = usePolled(JSON.stringify(list), () => data.timeline(list), {
    revision: Number(isGrowing),
    again: () => (isGrowing ? POLL_MS : undefined),
  });
  const { lanes = [], start = 0, end = 0, breaks = [] } = value ?? {};
  const hasServers = new Set(lanes.map(({ server }) => server)).size > 1;
  return (
    <div class="sheet">
      <Trouble text={problem} />
      {!value && !problem && <p class="hint busy">{t(msg`Reading…`)}</p>}
      {value && lanes.length === 0 && <p class="empty">{t(msg`There are no calls to show.`)}</p>}
      {lanes.length > 0 && (
        <div class="card table">
          <table class="figures lanes">
            <thead>
              <tr>
                <th>{t(msg`Call`)}</th>
                {hasServers && <th class="words optional">{t(msg`Server`)}</th>}
                <th>{t(msg`Calls`)}</th>
                <th>{t(msg`Errors`)}</th>
                {['p50', 'p95', t(msg`Max`)].map((title) => (
                  <th key={title} class="optional">
                    {title}
                  </th>
                ))}
                <th class="axis">
                  <div>
                    <span>{dateAndTime(start)}</span>
                    <span>+{formatDuration(end - start)}</span>
                  </div>
                </th>
              </tr>
            </thead>
            <tbody>
              {lanes.map((lane) => (
                <LaneRow
                  key={`${lane.server} ${lane.method} ${lane.tool}`}
                  lane={lane}
                  breaks={breaks}
                  hasServers={hasServers}
                />
              ))}
            </tbody>
          </table>
        </div>
      )}
      {breaks.length > 0 && <p class="hint">{t(msg`Idle time is left out at the dashed lines.`)}</p>}
    </div>
  );
}

interface LaneProps {
  readonly lane: Lane;
  readonly breaks: readonly number[];
  readonly hasServers: boolean;
}

function LaneRow({ lane, breaks, hasServers }: LaneProps): JSX.Element {
  const { server, method, tool, calls, errors, p50, p95, max, marks } = lane;
  const name = escapeLine(tool ?? method);
  // A lane may have hundreds of marks, too many for a link each. The list leads to the same calls by keyboard.
  const open = ({ target }: MouseEvent): void => {
    if (target instanceof HTMLElement && target.dataset.call) openCall(target.dataset.call);
  };
  return (
    <tr onClick={open}>
      <th title={name} class={tool === undefined ? 'method' : undefined}>
        {name}
      </th>
      {hasServers && (
        <td class="words optional">
          <ServerName name={server} />
        </td>
      )}
      <td>{count(calls)}</td>
      <td class={errors > 0 ? 'bad' : 'none'}>{count(errors)}</td>
      {[p50, p95, max].map((ms, index) => (
        <td key={index} class="optional">
          {ms === undefined ? '–' : formatDuration(ms)}
        </td>
      ))}
      <td class="axis">
        <div>
          {breaks.map((at) => (
            <i key={at} class="break" style={{ '--place': at }} />
          ))}
          {marks.map(({ key, place: at, width, isBad }) => (
            <i
              key={key}
              data-call={key}
              class={`bar ${isBad ? 'bad' : 'good'} ${key === place.call ? 'current' : ''}`}
              style={{ '--place': at, '--width': width }}
            />
          ))}
        </div>
      </td>
    </tr>
  );
}
