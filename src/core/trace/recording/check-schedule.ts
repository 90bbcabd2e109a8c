/** In a burst, a file that another program has deleted, renamed or emptied may get lines for so long. */
export const BURST_MS = 2;
const MIN_BURST_LENGTH = 32;

/**
 * Says when to check that a recording is still in place. That is before each write, except while writes follow each
 * other without a pause, where it would cost a fifth of a round trip.
 */
export class CheckSchedule {
  #wroteAt = Number.NEGATIVE_INFINITY;
  #checkedAt = Number.NEGATIVE_INFINITY;
  #burstLength = 0;

  /** Ask once for each write. */
  isDue(): boolean {
    const now = performance.now();
    this.#burstLength = now - this.#wroteAt < BURST_MS ? this.#burstLength + 1 : 0;
    this.#wroteAt = now;
    if (this.#burstLength >= MIN_BURST_LENGTH && now - this.#checkedAt < BURST_MS) return false;
    this.#checkedAt = now;
    return true;
  }

  /** For after a failure, when the state of the file is unknown. */
  restart(): void {
    this.#burstLength = 0;
  }
}
