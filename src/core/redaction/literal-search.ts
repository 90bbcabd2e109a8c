/** Finds many ASCII literals in one pass, in any letter case. It is an Aho-Corasick automaton. */
export class LiteralSearch<T> {
  /** A character's column in a row. All characters that no literal holds share the first. */
  readonly #columns = new Uint8Array(256);
  /** One row for each start of a literal. An entry is the offset of the next row, negated if a literal ends there. */
  readonly #next: Int32Array;
  readonly #endings = new Map<number, Ending<T>[]>();

  constructor(entries: readonly (readonly [literal: string, value: T])[]) {
    const letters = entries.map(([literal]) => literal.toLowerCase()).join('');
    const alphabet = [...new Set(letters)];
    for (const [index, letter] of alphabet.entries())
      for (const each of letter + letter.toUpperCase()) this.#columns[each.charCodeAt(0)] = index + 1;
    const width = alphabet.length + 1;
    this.#next = new Int32Array((letters.length + 1) * width);
    this.#fillRows(entries, width);
  }

  /** Each step waits for the one before it, so two halves side by side take little longer than one. */
  isIn(bytes: Uint8Array): boolean {
    const columns = this.#columns;
    const next = this.#next;
    const half = bytes.length >> 1;
    let front = 0;
    let back = 0;
    for (let at = 0; at < half && (front | back) >= 0; at++) {
      front = next[front + (columns[bytes[at] ?? 0] ?? 0)] ?? 0;
      back = next[back + (columns[bytes[half + at] ?? 0] ?? 0)] ?? 0;
    }
    if (back >= 0 && bytes.length % 2 === 1) back = next[back + (columns[bytes[2 * half] ?? 0] ?? 0)] ?? 0;
    // A literal may lie across the middle.
    for (let at = half; at < bytes.length && front > 0; at++)
      front = next[front + (columns[bytes[at] ?? 0] ?? 0)] ?? 0;
    return front < 0 || back < 0;
  }

  /** Calls `found` for every occurrence, in the order of their ends. */
  forEach(text: string, found: (value: T, start: number, end: number) => void): void {
    const columns = this.#columns;
    const next = this.#next;
    let row = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      row = code > 0x7f ? 0 : (next[row + (columns[code] ?? 0)] ?? 0);
      if (row >= 0) continue;
      row = -row;
      for (const { value, length } of this.#endings.get(row) ?? []) found(value, at + 1 - length, at + 1);
    }
  }

  /** Adds the literals one character at a time, so that a new row can start as a copy of a finished one. */
  #fillRows(entries: readonly (readonly [string, T])[], width: number): void {
    const next = this.#next;
    let open = entries.map(([literal, value]) => ({ literal, value, row: 0 }));
    let lastRow = 0;
    for (let length = 1; open.length > 0; length++) {
      const firstRow = lastRow + width;
      // Where no literal goes on, a row behaves as that of its longest end that starts a literal.
      const fallbacks: number[] = [];
      for (const entry of open) {
        const { literal, value } = entry;
        const at = entry.row + (this.#columns[literal.charCodeAt(length - 1)] ?? 0);
        entry.row = Math.abs(next[at] ?? 0);
        if (entry.row < firstRow) {
          const inherited = this.#endings.get(entry.row);
          fallbacks.push(entry.row);
          lastRow += width;
          entry.row = lastRow;
          if (inherited) this.#endings.set(lastRow, inherited);
        }
        if (literal.length === length) this.#addEnding(entry.row, { value, length });
        next[at] = this.#endings.has(entry.row) ? -entry.row : entry.row;
      }
      fallbacks.forEach((row, index) => void next.copyWithin(firstRow + index * width, row, row + width));
      open = open.filter(({ literal }) => literal.length > length);
    }
  }

  /** The longest literals come first. */
  #addEnding(row: number, ending: Ending<T>): void {
    const endings = this.#endings.get(row) ?? [];
    const own = endings.filter(({ length }) => length === ending.length);
    if (!own.some(({ value }) => value === ending.value))
      this.#endings.set(row, endings.toSpliced(own.length, 0, ending));
  }
}

interface Ending<T> {
  readonly value: T;
  readonly length: number;
}
