const PAGE_BITS = 12;
const PAGE_LENGTH = 2 ** PAGE_BITS;

type Numbers = Uint8Array | Int32Array | Float64Array;

/** One number for each row, outside the heap. It grows by pages, since doubling would need three times the room. */
export class PagedColumn {
  readonly #pages: (Numbers | undefined)[] = [];
  readonly #Page: new (
    length: number,
  ) => Numbers;

  constructor(Page: new (length: number) => Numbers) {
    this.#Page = Page;
  }

  /** A row that was never set holds 0. */
  get(row: number): number {
    return this.#pages[row >> PAGE_BITS]?.[row % PAGE_LENGTH] ?? 0;
  }

  set(row: number, value: number): void {
    const page = this.#pages[row >> PAGE_BITS] ?? new this.#Page(PAGE_LENGTH);
    this.#pages[row >> PAGE_BITS] = page;
    page[row % PAGE_LENGTH] = value;
  }
}
