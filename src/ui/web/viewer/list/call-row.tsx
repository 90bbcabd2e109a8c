import type { JSX } from 'preact';
import { msg, shorten } from '../../../../core/base/text.ts';
import { formatBytes, formatDuration } from '../../../../core/base/units.ts';
import type { TimeAxis } from '../../../../features/viewer/list/time-axis.ts';
import type { Row, RowStep } from '../../../../features/viewer/shapes.ts';
import { escapeLine } from '../../../view/escape.ts';
import { t } from '../../words.ts';
import { said } from '../data/problem.ts';
import { stepPreview } from '../detail/messages.ts';
import { ServerName, Status } from '../parts/labels.tsx';
import { clock, dateAndTime, nameOf, statusOf } from '../parts/words.ts';
import { place } from '../place.ts';
import { openCall, toggleTick, work } from '../work.ts';

export const ARROWS = { client: '→', server: '←' };

interface Props {
  readonly row: Row;
  readonly position: number;
  readonly axis: TimeAxis;
  readonly findings: 'error' | 'warning' | 'info' | undefined;
  readonly isExpanded: boolean;
  readonly onExpand: () => void;
  readonly onTickRange: () => void;
}

export function CallRow({
  row,
  position,
  axis,
  findings,
  isExpanded,
  onExpand,
  onTickRange,
}: Props): JSX.Element {
  const { key, kind, from, start, durationMs, size, nested } = row;
  const isCall = kind === 'call';
  const tone = statusOf(row)?.tone ?? (row.isError ? 'bad' : 'plain');
  const name = nameOf(row);
  const detail =
    row.errorText ?? [row.tool === undefined ? row.target : '', row.preview].filter(Boolean).join(' ');
  const tick = (event: MouseEvent): void => {
    event.stopPropagation();
    if (event.shiftKey) onTickRange();
    else toggleTick(key);
  };
  const expand = (event: MouseEvent): void => {
    event.stopPropagation();
    onExpand();
  };
  return (
    <tr
      id={`row-${key}`}
      class={`line ${isCall ? 'call' : 'event'} ${tone}`}
      aria-rowindex={position + 2}
      aria-selected={key === place.call}
      onClick={() => openCall(key)}
    >
      <td class="tick">
        {isCall && (
          <input
            type="checkbox"
            tabIndex={-1}
            aria-label={t(msg`Select ${name}`)}
            checked={work.ticked.includes(key)}
            onClick={tick}
          />
        )}
      </td>
      <td class="time" title={dateAndTime(start)}>
        {clock(start)}
      </td>
      <td class="server">
        <ServerName name={row.server} />
      </td>
      <td class="name">
        {nested > 0 ? (
          <button
            type="button"
            class="twist"
            tabIndex={-1}
            aria-expanded={isExpanded}
            aria-label={t(msg`Steps of ${name}`)}
            onClick={expand}
          />
        ) : (
          <span class="twist">
            {row.resendOf ? '↻' : from && (!isCall || from === 'server') ? ARROWS[from] : ''}
          </span>
        )}
        <b class={row.method === undefined ? 'label' : row.tool === undefined ? 'method' : undefined}>
          {name}
        </b>
        {nested > 0 && <span class="count">{isCall ? nested : `+${nested}`}</span>}
        {row.resendOf && <span class="tag">{t(msg`resent`)}</span>}
        {findings && <span class={`flag ${findings}`} title={t(msg`There are findings about this.`)} />}
        <span class={row.errorText ? 'preview error-text' : 'preview'}>{escapeLine(detail)}</span>
      </td>
      <td class="state">
        <Status row={row} />
      </td>
      <td class="number">{durationMs !== undefined && formatDuration(durationMs)}</td>
      <td class="number size">{size > 0 && formatBytes(size)}</td>
      <Bar
        axis={axis}
        start={start}
        end={row.status === 'open' ? Number.POSITIVE_INFINITY : start + (durationMs ?? 0)}
        isPoint={!isCall}
      />
    </tr>
  );
}

interface StepProps {
  readonly parent: Row;
  readonly step: RowStep;
  readonly axis: TimeAxis;
}

export function StepRow({ parent, step, axis }: StepProps): JSX.Element {
  const time = parent.start + step.afterMs;
  return (
    <tr class={`line event nested ${step.isTrouble ? 'bad' : 'plain'}`} onClick={() => openCall(parent.key)}>
      <td class="tick" />
      <td class="time">+{formatDuration(step.afterMs)}</td>
      <td class="server" />
      <td class="name">
        <span class="twist">{step.from ? ARROWS[step.from] : ''}</span>
        <b>{shorten(said(step.label), 80)}</b>
        <span class="preview">{escapeLine(stepPreview(step))}</span>
      </td>
      <Bar axis={axis} start={time} end={time} isPoint />
    </tr>
  );
}

interface BarProps {
  readonly axis: TimeAxis;
  readonly start: number;
  readonly end: number;
  readonly isPoint: boolean;
}

function Bar({ axis, start, end, isPoint }: BarProps): JSX.Element {
  const from = axis.placeOf(start);
  return (
    <td class="waterfall">
      <i class={isPoint ? 'point' : 'bar'} style={{ '--place': from, '--width': axis.placeOf(end) - from }} />
    </td>
  );
}
