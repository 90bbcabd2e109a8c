/** A longer time in which nothing runs is left out, or a morning's calls would be slivers beside the afternoon's. */
const MAX_IDLE_MS = 3000;
/** What stands in its place, as a share of the busy time, and all such places together. */
const BREAK_SHARE = 0.04;
const MAX_BREAKS_SHARE = 0.5;

interface Stretch {
  readonly start: number;
  end: number;
  /** The busy time before it. */
  before: number;
}

/** Places times between 0 and 1. Tell it of every span first, in any order. */
export class TimeAxis {
  #stretches: Stretch[] = [];
  #busyMs: number | undefined;

  add(start: number, end: number): void {
    const last = this.#stretches.at(-1);
    if (last && start >= last.start && start <= last.end + MAX_IDLE_MS) last.end = Math.max(last.end, end);
    else this.#stretches.push({ start, end, before: 0 });
    this.#busyMs = undefined;
  }

  get start(): number {
    return this.#settled()[0]?.start ?? 0;
  }

  get end(): number {
    return this.#settled().at(-1)?.end ?? 0;
  }

  /** The time that the axis shows. */
  get busyMs(): number {
    this.#settled();
    return this.#busyMs ?? 0;
  }

  /** The middle of each place at which time is left out. */
  get breaks(): number[] {
    const half = this.#breakShare / (1 + this.#breakShare * (this.#stretches.length - 1)) / 2;
    return this.#settled()
      .slice(1)
      .map(({ start }) => this.placeOf(start) - half);
  }

  placeOf(time: number): number {
    const stretches = this.#settled();
    let [low, high] = [0, stretches.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((stretches[middle]?.start ?? 0) <= time) low = middle;
      else high = middle - 1;
    }
    const { start = 0, end = 0, before = 0 } = stretches[low] ?? {};
    const busy = (before + Math.max(0, Math.min(time, end) - start)) / (this.busyMs || 1);
    return (busy + low * this.#breakShare) / (1 + Math.max(0, stretches.length - 1) * this.#breakShare);
  }

  get #breakShare(): number {
    return Math.min(BREAK_SHARE, MAX_BREAKS_SHARE / this.#settled().length);
  }

  #settled(): readonly Stretch[] {
    if (this.#busyMs !== undefined) return this.#stretches;
    const sorted = this.#stretches.sort((a, b) => a.start - b.start);
    this.#stretches = [];
    for (const { start, end } of sorted) this.add(start, end);
    let before = 0;
    for (const stretch of this.#stretches) {
      stretch.before = before;
      before += stretch.end - stretch.start;
    }
    this.#busyMs = before;
    return this.#stretches;
  }
}
