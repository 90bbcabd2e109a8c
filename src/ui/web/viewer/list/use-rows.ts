import { useEffect, useRef, useState } from 'preact/hooks';
import type { Text } from '../../../../core/base/text.ts';
import type { RowPage } from '../../../../features/viewer/shapes.ts';
import { asRequestError } from '../../api/request.ts';
import type { ListChoice, ViewerData } from '../data/viewer-data.ts';

/** Rows on either side of those that can be seen. More are fetched when half of them have been scrolled past. */
const MARGIN = 80;
const SEARCHING_MS = 60;
const POLL_MS = 400;

export interface LoadedRows {
  readonly page?: RowPage | undefined;
  /** The list and the row that the page was asked for. */
  readonly list?: string | undefined;
  readonly located?: string | undefined;
  readonly problem?: Text | undefined;
}

export interface Wanted {
  readonly start: number;
  readonly end: number;
  /** The last rows are wanted, however many there are by now. */
  readonly isFollowing: boolean;
  readonly locate: string | undefined;
}

/** Keeps the rows around a range loaded and fresh, with one request at a time. Call the function on each drawing. */
export function useRows(data: ViewerData, list: ListChoice): [LoadedRows, (wanted: Wanted) => void] {
  const [, setLoaded] = useState<LoadedRows>();
  const [loader] = useState(() => new RowLoader(data, setLoaded));
  const current = useRef(list);
  current.current = list;
  useEffect(() => () => loader.stop(), []);
  return [loader.loaded, (wanted) => loader.want(current.current, wanted)];
}

class RowLoader {
  loaded: LoadedRows = {};
  readonly #data: ViewerData;
  readonly #onLoad: (loaded: LoadedRows) => void;
  #wish: { readonly list: ListChoice; readonly wanted: Wanted } | undefined;
  #isLoading = false;
  #timer: number | undefined;

  constructor(data: ViewerData, onLoad: (loaded: LoadedRows) => void) {
    this.#data = data;
    this.#onLoad = onLoad;
  }

  want(list: ListChoice, wanted: Wanted): void {
    this.#wish = { list, wanted };
    if (!this.#hasWanted()) void this.#load();
  }

  stop(): void {
    this.#wish = undefined;
    clearTimeout(this.#timer);
  }

  #hasWanted(): boolean {
    const { page, list, located, problem } = this.loaded;
    if (!this.#wish) return true;
    const { start, end, locate } = this.#wish.wanted;
    if (list !== JSON.stringify(this.#wish.list)) return false;
    if (problem || !page) return true;
    const hasRange =
      page.from <= Math.max(0, Math.min(start, page.total) - MARGIN / 2) &&
      page.from + (page.rows?.length ?? 0) >= Math.min(page.total, end + MARGIN / 2);
    return hasRange && located === locate;
  }

  async #load(): Promise<void> {
    if (this.#isLoading || !this.#wish) return;
    clearTimeout(this.#timer);
    this.#isLoading = true;
    const before = this.loaded;
    const { list: choice, wanted } = this.#wish;
    const list = JSON.stringify(choice);
    const known = list === before.list ? before.page : undefined;
    const count = wanted.end - wanted.start + 2 * MARGIN;
    const version = this.#hasWanted() && !before.problem ? known?.version : undefined;
    const from = wanted.isFollowing ? -count : Math.max(0, (known ? wanted.start : 0) - MARGIN);
    try {
      const page = await this.#data.rows(choice, { from, count, version, locate: wanted.locate });
      if (page.rows) this.loaded = { page, list, located: wanted.locate };
    } catch (error) {
      this.loaded = { page: known, list, problem: asRequestError(error).text };
    }
    this.#isLoading = false;
    if (this.loaded !== before) this.#onLoad(this.loaded);
    const isSearching = this.loaded.page?.searched !== undefined;
    // The next drawing asks for what is missing. Only a change of mind during this request needs asking again.
    const delay =
      this.#wish?.wanted !== wanted && !this.#hasWanted() ? 0 : isSearching ? SEARCHING_MS : POLL_MS;
    if (delay < POLL_MS || this.#data.actions) this.#timer = setTimeout(() => this.#poll(), delay);
  }

  #poll(): void {
    if (document.hidden) this.#timer = setTimeout(() => this.#poll(), POLL_MS);
    else void this.#load();
  }
}
