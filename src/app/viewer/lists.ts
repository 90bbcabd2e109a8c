import { setImmediate as nextTurn } from 'node:timers/promises';
import { BoundedMap } from '../../core/base/bounded-map.ts';
import { parseFilter } from '../../core/trace/filter/parse-filter.ts';
import { RowList, type Sort } from '../../features/viewer/list/row-list.ts';
import type { Source } from './source.ts';

const MAX_LISTS = 6;
/** A search goes on between requests, for as long as a page keeps asking for its list. */
const WANTED_MS = 1500;

export interface ListQuery {
  readonly sources: readonly Source[];
  readonly filter: string;
  readonly sort: Sort;
  readonly showsAll: boolean;
}

interface Kept {
  readonly list: RowList;
  askedAt: number;
  isAdvancing: boolean;
}

/** The lists that pages have asked for lately. */
export class Lists {
  readonly #kept = new BoundedMap<string, Kept>(MAX_LISTS);

  of({ sources, filter, sort, showsAll }: ListQuery): RowList {
    const key = JSON.stringify([sources.map(({ id }) => id), filter, sort, showsAll]);
    const indexes = sources.map(({ index }) => index);
    const known = this.#kept.get(key);
    const kept = known?.list.isOf(indexes)
      ? known
      : {
          list: new RowList(indexes, { filter: parseFilter(filter), sort, showsAll }),
          askedAt: 0,
          isAdvancing: false,
        };
    kept.askedAt = performance.now();
    this.#kept.set(key, kept);
    // The same failure meets the next request, which reports it.
    if (!kept.isAdvancing) advance(kept).catch(() => {});
    return kept.list;
  }
}

async function advance(kept: Kept): Promise<void> {
  kept.isAdvancing = true;
  try {
    do await nextTurn();
    while (performance.now() - kept.askedAt < WANTED_MS && !kept.list.advance());
  } finally {
    kept.isAdvancing = false;
  }
}
