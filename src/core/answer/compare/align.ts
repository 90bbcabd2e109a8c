import { groupBy } from '../../base/group-by.ts';

/** What an element is known by on its side, or `undefined` if it has no such key. */
export type KeyOf<T> = (item: T, side: 'before' | 'after') => string | undefined;

export interface Entry<T> {
  readonly index: number;
  readonly item: T;
}

export interface Alignment<T> {
  /** In the order of the later list. */
  readonly pairs: readonly { readonly before: Entry<T>; readonly after: Entry<T> }[];
  readonly gone: readonly Entry<T>[];
  readonly added: readonly Entry<T>[];
  readonly isReordered: boolean;
}

/**
 * Pairs the elements of two lists by each key in turn, and the rest in their order. So one new element is one change,
 * and does not shift all that follow it.
 */
export function align<T>(before: readonly T[], after: readonly T[], keys: readonly KeyOf<T>[]): Alignment<T> {
  let gone: Entry<T>[] = before.map((item, index) => ({ index, item }));
  let added: Entry<T>[] = after.map((item, index) => ({ index, item }));
  const keyed: { before: Entry<T>; after: Entry<T>; key: string }[] = [];
  for (const keyOf of keys) {
    if (gone.length === 0 || added.length === 0) break;
    const free = new Map(added.map((entry) => [entry.index, { entry, key: keyOf(entry.item, 'after') }]));
    const waiting = groupBy([...free.values()].reverse(), ({ key }) => key);
    const isUnpaired = (entry: Entry<T>, key: string | undefined, index: number | undefined): boolean => {
      const partner = free.get(index ?? -1);
      if (key === undefined || partner?.key !== key) return true;
      free.delete(partner.entry.index);
      keyed.push({ before: entry, after: partner.entry, key });
      return false;
    };
    const nextFree = (key: string | undefined): number | undefined => {
      const queue = waiting.get(key) ?? [];
      for (let next = queue.pop(); next; next = queue.pop())
        if (free.has(next.entry.index)) return next.entry.index;
      return undefined;
    };
    gone = gone
      .map((entry) => ({ entry, key: keyOf(entry.item, 'before') }))
      .filter(({ entry, key }) => before.length !== after.length || isUnpaired(entry, key, entry.index))
      .filter(({ entry, key }) => isUnpaired(entry, key, nextFree(key)))
      .map(({ entry }) => entry);
    added = [...free.values()].map(({ entry }) => entry);
  }
  const rest = gone.flatMap((entry, index) => {
    const partner = added[index];
    return partner ? [{ before: entry, after: partner }] : [];
  });
  const oldOrder = keyed.toSorted((a, b) => a.before.index - b.before.index);
  const newOrder = keyed.toSorted((a, b) => a.after.index - b.after.index);
  return {
    pairs: [...keyed, ...rest].sort((a, b) => a.after.index - b.after.index),
    gone: gone.slice(rest.length),
    added: added.slice(rest.length),
    isReordered: oldOrder.some(({ key }, index) => key !== newOrder[index]?.key),
  };
}
