import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from '@tanstack/virtual-core';
import { useLayoutEffect, useReducer, useRef, useState } from 'preact/hooks';

export const LINE_HEIGHT = 28;
/** The virtualizer measures each of its items whenever their count changes, so an item is several lines. */
const LINES_IN_ITEM = 8;
/** Browsers cut off a higher element, and place things less exactly long before. A longer list scrolls faster. */
const MAX_HEIGHT = 8_000_000;

export interface VirtualLines {
  /** The lines to draw, and those of them that can be seen. Each range excludes its end. */
  readonly drawn: readonly [start: number, end: number];
  readonly visible: readonly [start: number, end: number];
  /** Of the scrolled element, and of the first drawn line in it. */
  readonly height: number;
  readonly top: number;
  readonly isAtEnd: boolean;
  reveal(line: number): void;
}

export function useVirtualLines(
  scroller: { readonly current: HTMLElement | null },
  lineCount: number,
): VirtualLines {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const options = {
    count: Math.ceil(lineCount / LINES_IN_ITEM),
    getScrollElement: () => scroller.current,
    estimateSize: () => (LINES_IN_ITEM * LINE_HEIGHT) / last.current.scale,
    overscan: 1,
    scrollToFn: elementScroll,
    observeElementRect,
    observeElementOffset,
    onChange: () => redraw(),
  };
  const last = useRef({ scale: 1 });
  const [virtualizer] = useState(() => new Virtualizer<HTMLElement, HTMLElement>(options));
  const room = virtualizer.scrollRect?.height ?? 0;
  const whole = lineCount * LINE_HEIGHT;
  const height = Math.min(whole, MAX_HEIGHT);
  const scale = whole > height ? (whole - room) / (height - room) : 1;
  const hasRescaled = scale !== last.current.scale;
  // A list that grows past the limit keeps its place, though the same place is now another scroll position.
  const kept = Math.min((scroller.current?.scrollTop ?? 0) * last.current.scale, Math.max(0, whole - room));
  const scrollTop = kept / scale;
  last.current.scale = scale;
  virtualizer.setOptions(options);

  useLayoutEffect(() => {
    const element = scroller.current;
    // Lines stand still within a range of items, unless the list is scaled.
    const onScroll = (): void => redraw();
    element?.addEventListener('scroll', onScroll, { passive: true });
    const unmount = virtualizer._didMount();
    return () => {
      element?.removeEventListener('scroll', onScroll);
      unmount();
    };
  }, []);
  useLayoutEffect(() => {
    virtualizer._willUpdate();
    if (!hasRescaled) return;
    scroller.current?.scrollTo({ top: scrollTop });
    virtualizer.measure();
  });

  const first = Math.floor(kept / LINE_HEIGHT);
  const visibleEnd = Math.min(lineCount, Math.ceil((kept + room) / LINE_HEIGHT));
  const items = virtualizer.getVirtualItems();
  const [from, to] = [
    (items[0]?.index ?? 0) * LINES_IN_ITEM,
    ((items.at(-1)?.index ?? 0) + 1) * LINES_IN_ITEM,
  ];
  // The virtualizer hears of a jump only with the next scroll event.
  const isBehind = from > first || to < visibleEnd || scale > 1;
  const [start, end] = isBehind ? [first, visibleEnd] : [from, Math.min(lineCount, to)];
  return {
    drawn: [start, end],
    visible: [first, visibleEnd],
    height,
    top: scrollTop + start * LINE_HEIGHT - kept,
    isAtEnd: kept + room >= whole - LINE_HEIGHT / 2,
    reveal(line) {
      const [above, below] = [line * LINE_HEIGHT, (line + 1) * LINE_HEIGHT - room];
      if (kept <= above && kept >= below) return;
      const isFar = above < kept - room / 2 || below > kept + room / 2;
      const top = isFar ? above - room / 2 : above < kept ? above : below;
      scroller.current?.scrollTo({ top: top > kept ? Math.ceil(top / scale) : Math.floor(top / scale) });
      redraw();
    },
  };
}
