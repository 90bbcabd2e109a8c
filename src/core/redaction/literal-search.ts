/** A row has a column for each value of a byte. */
const ROW_BITS = 8;

interface Ending<T> {
  readonly value: T;
  readonly length: number;
}

/** Finds many ASCII literals in one pass, in any letter case. It is an Aho-Corasick automaton. */
export class LiteralSearch<T> {
  /** One row for each start of a literal. An entry is the number of the next row, negated if a literal ends there. */
  readonly #next: Int16Array;
  /** For each row, how many characters lead to it. */
  readonly #depths = [0];
  readonly #endings = new Map<number, Ending<T>[]>();

  constructor(entries: readonly (readonly [literal: string, value: T])[]) {
    const mostRows = entries.reduce((sum, [literal]) => sum + literal.length, 1);
    this.#next = new Int16Array(mostRows << ROW_BITS);
    this.#fillRows(entries);
  }

  /** Each step waits for the one before it, so four parts side by side take little longer than one. */
  isIn(bytes: Uint8Array): boolean {
    const next = this.#next;
    const part = bytes.length >> 2;
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let at = 0; at < part && (a | b | c | d) >= 0; at++) {
      a = next[(a << ROW_BITS) | (bytes[at] ?? 0)] ?? 0;
      b = next[(b << ROW_BITS) | (bytes[at + part] ?? 0)] ?? 0;
      c = next[(c << ROW_BITS) | (bytes[at + 2 * part] ?? 0)] ?? 0;
      d = next[(d << ROW_BITS) | (bytes[at + 3 * part] ?? 0)] ?? 0;
    }
    for (let at = 4 * part; at < bytes.length && d >= 0; at++)
      d = next[(d << ROW_BITS) | (bytes[at] ?? 0)] ?? 0;
    return (
      (a | b | c | d) < 0 ||
      this.#liesAcross(a, bytes, part) ||
      this.#liesAcross(b, bytes, 2 * part) ||
      this.#liesAcross(c, bytes, 3 * part)
    );
  }

  /** Calls `found` for every occurrence, in the order of their ends. */
  forEach(text: string, found: (value: T, start: number, end: number) => void): void {
    const next = this.#next;
    let row = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      row = code > 0x7f ? 0 : (next[(row << ROW_BITS) | code] ?? 0);
      if (row >= 0) continue;
      row = -row;
      for (const { value, length } of this.#endings.get(row) ?? []) found(value, at + 1 - length, at + 1);
    }
  }

  /** Goes on from the row at the end of a part, for as long as a literal that began in the part may. */
  #liesAcross(lastRow: number, bytes: Uint8Array, partEnd: number): boolean {
    let row = lastRow;
    for (let at = partEnd; at < bytes.length && row > 0 && (this.#depths[row] ?? 0) > at - partEnd; at++)
      row = this.#next[(row << ROW_BITS) | (bytes[at] ?? 0)] ?? 0;
    return row < 0;
  }

  /** Adds the literals one character at a time, so that a new row can start as a copy of a finished one. */
  #fillRows(entries: readonly (readonly [string, T])[]): void {
    const next = this.#next;
    let open = entries.map(([literal, value]) => ({ literal, value, row: 0 }));
    for (let length = 1; open.length > 0; length++) {
      const firstRow = this.#depths.length;
      // Where no literal goes on, a row behaves as that of its longest end that starts a literal.
      const fallbacks: number[] = [];
      for (const entry of open) {
        const { literal, value } = entry;
        const letter = literal.charAt(length - 1);
        const lower = (entry.row << ROW_BITS) | letter.toLowerCase().charCodeAt(0);
        const upper = (entry.row << ROW_BITS) | letter.toUpperCase().charCodeAt(0);
        entry.row = Math.abs(next[lower] ?? 0);
        if (entry.row < firstRow) {
          const inherited = this.#endings.get(entry.row);
          fallbacks.push(entry.row);
          entry.row = this.#depths.push(length) - 1;
          if (inherited) this.#endings.set(entry.row, inherited);
        }
        if (literal.length === length) this.#addEnding(entry.row, { value, length });
        next[lower] = this.#endings.has(entry.row) ? -entry.row : entry.row;
        next[upper] = next[lower];
      }
      for (const [index, row] of fallbacks.entries())
        next.copyWithin((firstRow + index) << ROW_BITS, row << ROW_BITS, (row + 1) << ROW_BITS);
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
