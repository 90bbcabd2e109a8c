import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { msg } from '../../../../core/base/text.ts';
import { TimeAxis } from '../../../../features/viewer/list/time-axis.ts';
import type { Finding, Row } from '../../../../features/viewer/shapes.ts';
import { t } from '../../words.ts';
import type { ListChoice, ViewerData } from '../data/viewer-data.ts';
import { place } from '../place.ts';
import { openCall, toggleTick, update, work } from '../work.ts';
import { CallRow, StepRow } from './call-row.tsx';
import { ListFooter } from './list-footer.tsx';
import { ListHead } from './list-head.tsx';
import { useExpansion } from './use-expansion.ts';
import { useRows } from './use-rows.ts';
import { useVirtualLines } from './use-virtual-lines.ts';

const MAX_TICKED_AT_ONCE = 500;

interface Props {
  readonly data: ViewerData;
  readonly list: ListChoice;
  readonly isLive: boolean;
  /** The worst finding about each row. */
  readonly severities: ReadonlyMap<string, Finding['severity']>;
  /** Shown instead of rows if there are none. */
  readonly empty: ComponentChildren;
  /** Gets the open call's row whenever that changes. */
  readonly onOpenRow: (row: Row) => void;
}

export function CallList({ data, list, isLive, severities, empty, onOpenRow }: Props): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const [{ page, list: loadedList, located, problem }, want] = useRows(data, list);
  const { total = 0, from = 0, rows = [] } = page ?? {};
  const expansion = useExpansion(data, rows, from, loadedList);
  const lineCount = total + expansion.steps.length;
  const lines = useVirtualLines(scroller, lineCount);
  const [shown] = useState<{ list?: string; call?: string; total: number; isFollowing: boolean }>({
    total: 0,
    isFollowing: false,
  });
  const rowAt = (position: number): Row | undefined => rows[position - from];
  const opened = rows.findIndex(({ key }) => key === place.call);
  const position = opened >= 0 ? from + opened : located === place.call ? page?.position : undefined;

  useLayoutEffect(() => {
    const mayFollow = isLive && list.sort === 'time';
    const isNewList = shown.list !== loadedList;
    if (isNewList) {
      shown.call = undefined;
      shown.isFollowing = mayFollow && place.call === undefined;
      scroller.current?.scrollTo({ top: 0 });
    } else if (shown.total === total) shown.isFollowing = mayFollow && lines.isAtEnd;
    if (position !== undefined && shown.call !== place.call) {
      shown.call = place.call;
      lines.reveal(expansion.lineOf(position));
    } else if (shown.isFollowing && (isNewList || shown.total !== total))
      scroller.current?.scrollTo({ top: lines.height });
    Object.assign(shown, { list: loadedList, total });
    const [start, end] = [expansion.positionOf(lines.visible[0]), expansion.positionOf(lines.visible[1])];
    want({ start, end, isFollowing: shown.isFollowing && lines.isAtEnd, locate: place.call });
  });
  const openRow = rows[opened];
  useLayoutEffect(() => openRow && onOpenRow(openRow), [openRow]);

  async function moveTo(wanted: number): Promise<void> {
    const target = Math.max(0, Math.min(total - 1, wanted));
    const row =
      rowAt(target) ?? (await data.rows(list, { from: target, count: 1 }).catch(() => undefined))?.rows?.[0];
    if (row) openCall(row.key, place.call === undefined);
  }

  async function tickRange(to: number): Promise<void> {
    const last = (await data.rows(list, { from: 0, count: 0, locate: work.ticked.at(-1) })).position ?? to;
    const count = Math.min(MAX_TICKED_AT_ONCE, Math.abs(to - last) + 1);
    const range = (await data.rows(list, { from: Math.min(to, last), count })).rows ?? [];
    update({
      ticked: [
        ...new Set([...work.ticked, ...range.flatMap(({ kind, key }) => (kind === 'call' ? key : []))]),
      ],
    });
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLButtonElement) return;
    const pageLength = lines.visible[1] - lines.visible[0] - 2;
    const steps = {
      ArrowDown: 1,
      j: 1,
      ArrowUp: -1,
      k: -1,
      PageDown: pageLength,
      PageUp: -pageLength,
      End: total,
      Home: -total,
    };
    const step = new Map(Object.entries(steps)).get(event.key);
    const first = expansion.positionOf(lines.visible[0]);
    if (step !== undefined)
      void moveTo(position === undefined && Math.abs(step) === 1 ? first : (position ?? first) + step);
    else if (event.key === 'ArrowRight' || event.key === 'ArrowLeft')
      expansion.expand(event.key === 'ArrowRight' ? openRow?.key : undefined);
    else if (event.key === ' ' && openRow?.kind === 'call') toggleTick(openRow.key);
    else return;
    event.preventDefault();
  }

  const axis = new TimeAxis();
  for (let line = lines.visible[0]; line < lines.visible[1]; line++) {
    const row = rowAt(expansion.positionOf(line));
    if (row) axis.add(row.start, row.start + (row.durationMs ?? 0));
  }
  const lineAt = (line: number): JSX.Element => {
    const at = expansion.positionOf(line);
    const [row, step] = [rowAt(at), expansion.stepAt(line)];
    if (!row) return <tr key={line} class="line loading" />;
    if (step) return <StepRow key={line} parent={row} step={step} axis={axis} />;
    const isExpanded = expansion.key === row.key;
    return (
      <CallRow
        key={row.key}
        row={row}
        position={at}
        axis={axis}
        findings={severities.get(row.key)}
        isExpanded={isExpanded}
        onExpand={() => expansion.expand(isExpanded ? undefined : row.key)}
        onTickRange={() => tickRange(at)}
      />
    );
  };
  const [start, end] = lines.drawn;
  return (
    <>
      <table
        id="calls"
        class="calls"
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: a table with keys of its own is a grid
        role="grid"
        tabIndex={0}
        aria-label={t(msg`Calls`)}
        aria-rowcount={total + 1}
        aria-activedescendant={openRow && `row-${openRow.key}`}
        onKeyDown={onKeyDown}
      >
        <ListHead axis={axis} />
        <div class="lines" ref={scroller} tabIndex={-1}>
          <div style={{ height: `${lines.height}px` }}>
            <tbody style={{ top: `${lines.top}px` }}>
              {Array.from({ length: end - start }, (_, offset) => lineAt(start + offset))}
              {axis.breaks.map((at) => (
                <i key={at} class="break" style={{ '--place': at }} />
              ))}
            </tbody>
          </div>
          {page && total === 0 && page.searched === undefined && empty}
        </div>
      </table>
      <ListFooter data={data} page={page} problem={problem} />
    </>
  );
}
