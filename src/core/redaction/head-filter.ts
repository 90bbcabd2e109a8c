/** Wherever a value's first eight characters stand, four of them begin at a multiple of this. */
export const STRIDE = 5;
const PIECE_LENGTH = 4;
const BITS = 22;

/** Says where in a text some values may begin, from one place in five. It may be wrong, but it misses none. */
export class HeadFilter {
  readonly #bits = new Uint8Array(2 ** (BITS - 3));

  /** The value has at least eight characters. */
  add(value: string): void {
    for (let offset = 0; offset < STRIDE; offset++) {
      const bit = bitInText(value, offset);
      this.#bits[bit >> 3] = (this.#bits[bit >> 3] ?? 0) | (1 << (bit & 7));
    }
  }

  clear(): void {
    this.#bits.fill(0);
  }

  /** The next place at or shortly before which a value may begin, or -1. `from` is a multiple of the stride. */
  nextHit(text: string, from: number): number {
    for (let at = from; at + PIECE_LENGTH <= text.length; at += STRIDE)
      if (this.#has(bitInText(text, at))) return at;
    return -1;
  }

  /** Whether `nextHit` would find a place in these bytes, read as one character each. */
  hasHit(bytes: Uint8Array): boolean {
    for (let at = 0; at + PIECE_LENGTH <= bytes.length; at += STRIDE)
      if (this.#has(bitOf(bytes[at] ?? 0, bytes[at + 1] ?? 0, bytes[at + 2] ?? 0, bytes[at + 3] ?? 0)))
        return true;
    return false;
  }

  #has(bit: number): boolean {
    return ((this.#bits[bit >> 3] ?? 0) & (1 << (bit & 7))) !== 0;
  }
}

function bitInText(text: string, at: number): number {
  return bitOf(
    text.charCodeAt(at),
    text.charCodeAt(at + 1),
    text.charCodeAt(at + 2),
    text.charCodeAt(at + 3),
  );
}

function bitOf(first: number, second: number, third: number, fourth: number): number {
  return Math.imul((first << 24) ^ (second << 16) ^ (third << 8) ^ fourth, 0x9e3779b1) >>> (32 - BITS);
}
