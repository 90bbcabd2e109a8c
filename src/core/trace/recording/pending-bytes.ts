const USUAL_BYTES = 2 ** 17;
const MAX_TIME = 2 ** 31;
const ZERO = 0x30;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/** Gathers what one write will hold, so that a frame is copied once and never decoded. Writes share a buffer until it is full. */
export class PendingBytes {
  #buffer = Buffer.allocUnsafeSlow(USUAL_BYTES);
  #start = 0;
  #end = 0;

  get length(): number {
    return this.#end - this.#start;
  }

  /** For short text, where a loop is quicker than a call into the engine. */
  addAscii(text: string): void {
    const buffer = this.#withRoom(text.length);
    let at = this.#end;
    for (let index = 0; index < text.length; index++) buffer[at++] = text.charCodeAt(index);
    this.#end = at;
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
    let at = this.#end;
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
    this.#end = at;
  }

  add(bytes: Uint8Array): void {
    this.#withRoom(bytes.length).set(bytes, this.#end);
    this.#end += bytes.length;
  }

  /** What was gathered. It is good until `reuse` is called. */
  take(): Buffer {
    const bytes = this.#buffer.subarray(this.#start, this.#end);
    this.#start = this.#end;
    if (this.#buffer.length > 4 * USUAL_BYTES) this.#replaceBuffer(USUAL_BYTES);
    return bytes;
  }

  /** Frees the room of all that was taken. */
  reuse(): void {
    this.#buffer.copyWithin(0, this.#start, this.#end);
    this.#end -= this.#start;
    this.#start = 0;
  }

  #addDigits(whole: number): void {
    if (whole >= 10) this.#addDigits((whole / 10) | 0);
    this.#withRoom(1)[this.#end++] = ZERO + ((whole | 0) % 10);
  }

  #replaceBuffer(size: number): void {
    const next = Buffer.allocUnsafeSlow(size);
    this.#end = this.#buffer.copy(next, 0, this.#start, this.#end);
    this.#start = 0;
    this.#buffer = next;
  }

  #withRoom(more: number): Buffer {
    if (this.#end + more > this.#buffer.length) this.#replaceBuffer(2 * this.length + more + USUAL_BYTES);
    return this.#buffer;
  }
}
