import type { Trigger } from './script.ts';

/** How far one client has come in the recording. Repeats are served in recorded order, then the last again. */
export class Place {
  readonly #played = new Set<Trigger>();
  /** For each run of repeats, named by its first, how many at its start are known to be played. */
  readonly #progress = new Map<Trigger, number>();

  take<T extends Trigger>(repeats: readonly T[]): { trigger: T; isEncore: boolean } | undefined {
    const [first, last] = [repeats[0], repeats.at(-1)];
    if (!first || !last) return undefined;
    let index = this.#progress.get(first) ?? 0;
    while (index < repeats.length && this.#played.has(repeats[index] ?? first)) index++;
    this.#progress.set(first, index);
    const trigger = repeats[index] ?? last;
    this.#played.add(trigger);
    return { trigger, isEncore: index >= repeats.length };
  }

  hasPlayed(trigger: Trigger): boolean {
    return this.#played.has(trigger);
  }

  /** The client turned out to be doing what `actual` recorded, so `taken` is still to come. */
  exchange(taken: Trigger, actual: Trigger): void {
    this.#played.delete(taken);
    this.#played.add(actual);
    this.#progress.clear();
  }
}
