const USUAL_BYTES = 2 ** 17;
const MAX_TIME = 2 ** 31;
const ZERO = 0x30;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/** Gathers what one write will hold, in a buffer that is used again, so that a frame is copied once and never decoded. */
export class PendingBytes {
  length = 0;
  readonly #usual = Buffer.allocUnsafeSlow(USUAL_BYTES);
  #buffer = this.#usual;

  /** For short text, where a loop is quicker than a call into the engine. */
  addAscii(text: string): void {
    const buffer = this.#withRoom(text.length);
    let at = this.length;
    for (let index = 0; index < text.length; index++) buffer[at++] = text.charCodeAt(index);
    this.length = at;
  }

  /** As JSON spells it. Times have at most three decimals, and the engine is slow to print a fraction. */
  addNumber(value: number): void {
    const thousandths = Math.round(value * 1000);
    if (!(thousandths / 1000 === value && value >= 0 && value < MAX_TIME)) {
      this.addAscii(JSON.stringify(value));
      return;
    }
    const whole = Math.floor(value);
    this.#addDigits(whole);
    let rest = (thousandths - whole * 1000) | 0;
    if (rest > 0) this.addAscii('.');
    for (let place = 100; rest > 0; rest %= place, place /= 10) this.#addDigits((rest / place) | 0);
  }

  /** As a JSON string. */
  addQuoted(text: string): void {
    const buffer = this.#withRoom(text.length + 2);
    let at = this.length;
    buffer[at++] = QUOTE;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code < 0x20 || code > 0x7e || code === QUOTE || code === BACKSLASH) {
        this.add(Buffer.from(JSON.stringify(text)));
        return;
      }
      buffer[at++] = code;
    }
    buffer[at++] = QUOTE;
    this.length = at;
  }

  add(bytes: Uint8Array): void {
    this.#withRoom(bytes.length).set(bytes, this.length);
    this.length += bytes.length;
  }

  /** What was gathered. It is good until the next addition. */
  take(): Buffer {
    const bytes = this.#buffer.subarray(0, this.length);
    this.#buffer = this.#usual;
    this.length = 0;
    return bytes;
  }

  #addDigits(whole: number): void {
    if (whole >= 10) this.#addDigits((whole / 10) | 0);
    this.#withRoom(1)[this.length++] = ZERO + ((whole | 0) % 10);
  }

  #withRoom(more: number): Buffer {
    if (this.length + more > this.#buffer.length) {
      const larger = Buffer.allocUnsafeSlow(2 * this.length + more + USUAL_BYTES);
      this.#buffer.copy(larger, 0, 0, this.length);
      this.#buffer = larger;
    }
    return this.#buffer;
  }
}
