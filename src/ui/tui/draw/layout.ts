import { clamp, type Lists } from '../lists.ts';
import { type Pane, panesOf, type Size, type State } from '../state.ts';

/** From this width on, the lists stand beside the wire rather than above it. */
const WIDE = 110;
/** The header, the status line, the keys, and the row that the shell's prompt will take. */
const ROWS_AROUND = 4;
export const MIN_BOX_ROWS = 3;

const HIDDEN: Size = { columns: 0, rows: 0 };

export type Arrangement = 'wide' | 'stacked' | 'single';
export type PaneSizes = Readonly<Record<Pane | 'about', Size>>;

/** All that lies between the header and the status line, less the `taken` rows of a prompt. */
export function pageSize({ size }: State, taken = 0): Size {
  return { columns: size.columns, rows: Math.max(0, size.rows - ROWS_AROUND - taken) };
}

/** The largest size of a prompt's box, which also takes the status line's row. */
export function promptSize(state: State): Size {
  const { columns, rows } = pageSize(state, -1);
  const share = state.prompt?.kind === 'answer' ? 0.8 : 0.55;
  return { columns, rows: Math.min(rows, Math.max(MIN_BOX_ROWS, Math.floor(rows * share))) };
}

/** What a box's borders and padding leave. */
export function innerSize({ columns, rows }: Size): Size {
  return { columns: Math.max(1, columns - 4), rows: Math.max(0, rows - 2) };
}

export function arrangementOf({ columns, rows }: Size): Arrangement {
  if (rows < 3 * MIN_BOX_ROWS || columns < 40) return 'single';
  return columns >= WIDE ? 'wide' : 'stacked';
}

export function paneSizes(state: State, lists: Lists, body = pageSize(state)): PaneSizes {
  const { columns, rows } = body;
  const arrangement = arrangementOf(body);
  const none = { taps: HIDDEN, tools: HIDDEN, about: HIDDEN, wire: HIDDEN, timeline: HIDDEN };
  if (arrangement === 'single') return { ...none, [state.focus]: body };
  const hasTaps = panesOf(state).includes('taps');
  const rowsFor = (count: number, share: number): number =>
    clamp(count + 2, MIN_BOX_ROWS, Math.floor(rows * share));
  // Sizes do not follow the filter, or the panes would jump with every letter.
  const session = lists.taps.items[lists.taps.index]?.session;
  const tapCount = hasTaps ? state.feeds.length : 0;
  const toolCount = session?.tools('').length ?? 0;
  const timeline = rowsFor(
    session?.timeline.matching('').length ?? 0,
    state.focus === 'timeline' ? 0.4 : 0.3,
  );
  if (arrangement === 'stacked') {
    const top = rowsFor(
      Math.max(tapCount, toolCount),
      state.focus === 'tools' || state.focus === 'taps' ? 0.36 : 0.26,
    );
    const left = hasTaps ? Math.floor(columns * 0.58) : 0;
    return {
      ...none,
      taps: hasTaps ? { columns: left, rows: top } : HIDDEN,
      tools: { columns: columns - left, rows: top },
      wire: { columns, rows: rows - top - timeline },
      timeline: { columns, rows: timeline },
    };
  }
  const left = clamp(Math.floor(columns * 0.3), 36, 56);
  const taps = hasTaps ? rowsFor(tapCount, 0.34) : 0;
  const about =
    rows - taps >= 14
      ? Math.max(Math.floor((rows - taps) * 0.35), rows - taps - Math.max(1, toolCount) - 2)
      : 0;
  return {
    taps: { columns: left, rows: taps },
    tools: { columns: left, rows: rows - taps - about },
    about: { columns: left, rows: about },
    wire: { columns: columns - left, rows: rows - timeline },
    timeline: { columns: columns - left, rows: timeline },
  };
}
