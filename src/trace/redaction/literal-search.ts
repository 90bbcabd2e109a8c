const FOUND = 0xffff;

/**
 * Says in one pass whether bytes hold any of some ASCII literals, in any letter case (an Aho-Corasick automaton).
 * A pattern with as many alternatives takes five times as long.
 */
export class LiteralSearch {
  /** A byte's column in a row. All that no literal holds share the first. */
  readonly #columns = new Uint8Array(256);
  /** One row for each start of a literal. An entry is the offset of the next row. */
  readonly #next: Uint16Array;

  constructor(literals: readonly string[]) {
    const lowered = literals.map((literal) => literal.toLowerCase());
    const alphabet = [...new Set(lowered.join(''))];
    for (const [index, letter] of alphabet.entries())
      for (const each of letter + letter.toUpperCase()) this.#columns[each.charCodeAt(0)] = index + 1;
    const width = alphabet.length + 1;
    const size = (lowered.join('').length + 1) * width;
    if (size >= FOUND) throw new RangeError('Too many literals.');
    this.#next = new Uint16Array(size);
    this.#plant(lowered, width);
    this.#link(width);
  }

  isIn(bytes: Uint8Array): boolean {
    const [columns, next] = [this.#columns, this.#next];
    let row = 0;
    for (let at = 0; at < bytes.length && row !== FOUND; at++)
      row = next[row + (columns[bytes[at] ?? 0] ?? 0)] ?? 0;
    return row === FOUND;
  }

  #plant(literals: readonly string[], width: number): void {
    const next = this.#next;
    let lastRow = 0;
    for (const literal of literals) {
      for (let index = 0, row = 0; index < literal.length && row !== FOUND; index++) {
        const entry = row + (this.#columns[literal.charCodeAt(index)] ?? 0);
        if (index === literal.length - 1) next[entry] = FOUND;
        else if (next[entry] === 0) next[entry] = lastRow += width;
        row = next[entry] ?? 0;
      }
    }
  }

  /** Where a literal does not go on, a row behaves as that of its longest end that starts one. */
  #link(width: number): void {
    const next = this.#next;
    const queue = [{ row: 0, fallback: 0 }];
    for (const { row, fallback } of queue) {
      for (let column = 1; column < width; column++) {
        const own = next[row + column] ?? 0;
        const inherited = row === 0 ? 0 : (next[fallback + column] ?? 0);
        if (own === 0 || inherited === FOUND) next[row + column] = inherited;
        else if (own !== FOUND) queue.push({ row: own, fallback: inherited });
      }
    }
  }
}
