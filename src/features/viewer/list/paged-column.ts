const PAGE_BITS = 12;
const PAGE_LENGTH = 2 ** PAGE_BITS;
const WIDTHS = [Int8Array, Int16Array, Int32Array, Float64Array];

interface Page {
  readonly base: number;
  width: number;
  /** Differences from the base. */
  values: Int8Array | Int16Array | Int32Array | Float64Array;
}

/**
 * One whole number for each row, outside the heap. Neighbours are alike, such as the offsets of lines, so each page
 * holds differences in the narrowest array that fits them. Growing by pages never needs room for a second copy.
 */
export class PagedColumn {
  readonly #pages: (Page | undefined)[] = [];
  readonly #isSparse: boolean;

  /** A row of a sparse column holds 0 until it is set. In any other column, a row must be set before it is read. */
  constructor({ isSparse = false } = {}) {
    this.#isSparse = isSparse;
  }

  get(row: number): number {
    const page = this.#pages[row >> PAGE_BITS];
    return page ? page.base + (page.values[row % PAGE_LENGTH] ?? 0) : 0;
  }

  set(row: number, value: number): void {
    const page = this.#pages[row >> PAGE_BITS] ?? this.#addPage(row >> PAGE_BITS, value);
    const [at, difference] = [row % PAGE_LENGTH, value - page.base];
    page.values[at] = difference;
    while (page.values[at] !== difference && page.width < WIDTHS.length - 1) {
      page.values = new (WIDTHS[++page.width] ?? Float64Array)(page.values);
      page.values[at] = difference;
    }
  }

  #addPage(number: number, first: number): Page {
    const page = { base: this.#isSparse ? 0 : first, width: 0, values: new Int8Array(PAGE_LENGTH) };
    this.#pages[number] = page;
    return page;
  }
}
