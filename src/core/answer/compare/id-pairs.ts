import { rarityOf } from '../id-evidence.ts';
import { maskTimes } from '../volatile.ts';
import { isIdLabel } from './id-look.ts';

/** A placeholder, some base64, or a run of the characters that ids are made of. */
export const WORD =
  /\[REDACTED:[a-z\d-]+:[\da-f]{8}\]|(?<![\w+/])[A-Za-z\d+/]{20,200}={1,2}(?![\w=])|[\w-]+/g;

const MAX_ID_LENGTH = 200;

/**
 * The ids that stand for one another in two sessions. Each has one partner, so an answer that names another thing
 * than before is a change, however random its id looks.
 */
export class IdPairs {
  readonly #after = new Map<string, string>();
  readonly #before = new Map<string, string>();
  /** Things of different kinds may have the same small number, so these exclude no other pair. */
  readonly #numbers = new Set<string>();

  has(before: string, after: string): boolean {
    return this.#after.get(before) === after || this.#numbers.has(`${before} ${after}`);
  }

  isTaken(before: string, after: string): boolean {
    return this.#after.has(before) || this.#before.has(after);
  }

  add(before: string, after: string): void {
    if (isCounted(before)) this.#numbers.add(`${before} ${after}`);
    else if (!this.isTaken(before, after)) {
      this.#after.set(before, after);
      this.#before.set(after, before);
    }
  }

  /** Takes note of a value that both sessions have. */
  keep(text: string): void {
    if (
      text.length <= MAX_ID_LENGTH &&
      /^[\w-]+$/.test(text) &&
      !isCounted(text) &&
      rarityOf(text) === 'unique'
    )
      this.add(text, text);
  }

  /** A text without what may differ between two runs. An id with a partner stands as the earlier of the two. */
  outline(text: string, side: 'before' | 'after', label = ''): string {
    return maskTimes(text).replace(WORD, (word) => {
      const known = side === 'before' ? this.#after.has(word) && word : this.#before.get(word);
      if (known) return known;
      return (word === text && isIdLabel(label)) || (/\d/.test(word) && rarityOf(word) === 'unique')
        ? '<id>'
        : word;
    });
  }
}

/** A counter's values come again for things of another kind. */
function isCounted(text: string): boolean {
  return /^\d{1,9}$/.test(text);
}
