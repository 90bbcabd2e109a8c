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
      const bit = bitOfPiece(value, offset);
      this.#bits[bit >> 3] = (this.#bits[bit >> 3] ?? 0) | (1 << (bit & 7));
    }
  }

  clear(): void {
    this.#bits.fill(0);
  }

  /** The next place at or shortly before which a value may begin, or -1. `from` is a multiple of the stride. */
  nextHit(text: string, from: number): number {
    const bits = this.#bits;
    for (let at = from; at + PIECE_LENGTH <= text.length; at += STRIDE) {
      const bit = bitOfPiece(text, at);
      if ((bits[bit >> 3] ?? 0) & (1 << (bit & 7))) return at;
    }
    return -1;
  }
}

function bitOfPiece(text: string, at: number): number {
  const piece =
    (text.charCodeAt(at) << 24) ^
    (text.charCodeAt(at + 1) << 16) ^
    (text.charCodeAt(at + 2) << 8) ^
    text.charCodeAt(at + 3);
  return Math.imul(piece, 0x9e3779b1) >>> (32 - BITS);
}
