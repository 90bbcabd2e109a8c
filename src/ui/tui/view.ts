import { cut, widthOf } from '../view/width.ts';
import { headerRow, keysRow, statusRow } from './draw/bars.ts';
import { beside } from './draw/box.ts';
import { filterRows } from './draw/filter-prompt.ts';
import { arrangementOf, MIN_BOX_ROWS, pageSize, paneSizes, promptSize } from './draw/layout.ts';
import { aboutPane, tapsPane, toolsPane } from './draw/list-panes.ts';
import { pagePane } from './draw/page-pane.ts';
import { type InputRows, inputRow, promptPane } from './draw/prompt-pane.ts';
import { fit, painted, type Row } from './draw/styled-text.ts';
import { timelinePane } from './draw/timeline-pane.ts';
import { wirePane } from './draw/wire-pane.ts';
import { listsOf } from './lists.ts';
import type { Size, State } from './state.ts';

/** One frame: no line is wider than the terminal, and there is a row to spare below. */
export interface Picture {
  readonly lines: readonly string[];
  readonly caret?: InputRows['caret'] | undefined;
}

export function view(current: State, size: Size): Picture {
  const state = { ...current, size };
  const { columns } = size;
  const { rows: bottom, caret } = bottomOf(state);
  const body = pageSize(state, bottom.length - 1);
  const rows = [
    fit(headerRow(state), columns),
    ...(state.page ? pagePane(state.page, !state.prompt, body) : panes(state, body)),
    ...bottom,
    fit(keysRow(state, columns), columns),
  ].slice(0, Math.max(1, size.rows - 1));
  return {
    lines: rows.map((row) => lineOf(state, row)),
    caret: caret && {
      row: Math.min(rows.length - 1, 1 + body.rows + caret.row),
      column: Math.min(columns - 1, caret.column),
    },
  };
}

/** The status line, or what is being typed in its place. */
function bottomOf(state: State): Pick<InputRows, 'rows'> & Partial<InputRows> {
  const { prompt } = state;
  const { columns, rows } = promptSize(state);
  if (!prompt) return { rows: [fit(statusRow(state), columns)] };
  if (prompt.kind === 'filter') return filterRows(state, prompt, columns);
  if (rows >= MIN_BOX_ROWS) return promptPane(state, prompt);
  const { row, column } = inputRow(' › ', prompt.line, columns);
  return { rows: [fit(row, columns)], caret: { row: 0, column } };
}

function panes(state: State, body: Size): Row[] {
  const lists = listsOf(state);
  const sizes = paneSizes(state, lists, body);
  const taps = tapsPane(state, lists.taps, sizes.taps);
  const tools = toolsPane(state, lists.tools, sizes.tools, sizes.about.rows === 0);
  const traffic = [
    ...wirePane(state, lists.wire, sizes.wire),
    ...timelinePane(state, lists.timeline, sizes.timeline),
  ];
  switch (arrangementOf(body)) {
    case 'wide':
      return beside([...taps, ...tools, ...aboutPane(state, lists.tools, sizes.about)], traffic);
    case 'stacked':
      return [...beside(taps, tools), ...traffic];
    case 'single':
      return [...taps, ...tools, ...traffic];
  }
}

/**
 * The whole row is measured again, because a variation selector at the start of one piece widens the end of the
 * one before.
 */
function lineOf({ screen, size }: State, row: Row): string {
  const plain = row.map(([text]) => text).join('');
  return widthOf(plain) > size.columns ? cut(plain, size.columns) : painted(screen.paint, row).trimEnd();
}
