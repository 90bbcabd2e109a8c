/** The last few steps of a recording, for `show --tail`. Most of those that it drops are never drawn. */
export class LastSteps {
  readonly #count: number;
  #drawn: string[] = [];
  #undrawn: (() => string)[] = [];

  constructor(count: number) {
    this.#count = count;
  }

  add(draw: () => string): void {
    this.#undrawn.push(draw);
  }

  /** Call it after each piece of the file: a step that is not drawn yet keeps its whole piece in memory. */
  trim(): void {
    for (const draw of this.#lastOf(this.#undrawn)) this.#drawn.push(Buffer.from(draw()).toString());
    this.#undrawn = [];
    if (this.#drawn.length > 2 * this.#count) this.#drawn = this.#lastOf(this.#drawn);
  }

  take(): string[] {
    this.trim();
    return this.#lastOf(this.#drawn.splice(0));
  }

  #lastOf<Item>(items: readonly Item[]): Item[] {
    return items.slice(Math.max(0, items.length - this.#count));
  }
}
