import type { Tool } from './model/session.ts';
import type { Bar } from './model/timeline.ts';
import type { Entry } from './model/wire-log.ts';
import { type Feed, feedOf, type State } from './state.ts';

/** What a pane holds under the filter, and which of it is selected. */
export interface List<Item> {
  readonly items: readonly Item[];
  readonly index: number;
}

export interface Lists {
  readonly taps: List<Feed>;
  readonly tools: List<Tool>;
  readonly wire: List<Entry>;
  readonly timeline: List<Bar>;
}

export function listsOf(state: State): Lists {
  const { feeds, shown, filter, selected } = state;
  const { session, isLive } = feedOf(state) ?? {};
  return {
    taps: selectedOrFirst(feeds, ({ id }) => id === shown),
    tools: selectedOrFirst(session?.tools(filter) ?? [], ({ name }) => name === selected.tools),
    wire: selectedOrNewest(session?.wire.matching(filter, !isLive) ?? [], selected.wire),
    timeline: selectedOrNewest(session?.timeline.matching(filter, !isLive) ?? [], selected.timeline),
  };
}

export function selectedItem<Item>({ items, index }: List<Item>): Item | undefined {
  return items[index];
}

export function clamp(value: number, min: number, max: number): number {
  return Math.max(min, Math.min(value, max));
}

function selectedOrFirst<Item>(items: readonly Item[], isSelected: (item: Item) => boolean): List<Item> {
  return { items, index: Math.max(0, items.findIndex(isSelected)) };
}

/** If the selected item has been filtered out or dropped, the next one stands in for it. */
function selectedOrNewest<Item extends { readonly serial: number }>(
  items: readonly Item[],
  serial = Number.POSITIVE_INFINITY,
): List<Item> {
  let low = 0;
  let high = items.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((items[middle]?.serial ?? 0) < serial) low = middle + 1;
    else high = middle;
  }
  return { items, index: low };
}
