// The package's index would also bring in its WebAssembly build, and a zlib of its own.
import { constructorFromBucketSize } from 'hdr-histogram-js/dist/JsHistogramFactory.js';

const Histogram = constructorFromBucketSize(64);

const MICROS_PER_MS = 1000;
const SIGNIFICANT_DIGITS = 3;
const MAX_BUCKETS = 12;
/** Round bounds within one power of ten, from fine to coarse. Each list is about even on a logarithmic scale. */
const SCALES = [
  [10, 11, 12, 13, 14, 16, 18, 20, 22, 25, 28, 32, 36, 40, 45, 50, 55, 60, 70, 80, 90],
  [10, 12, 15, 20, 25, 30, 40, 50, 60, 80],
  [10, 15, 20, 30, 50, 70],
  [10, 20, 50],
  [10, 30],
  [10],
];

/** The values above the bound of the bucket before, up to `upToMs`. */
export interface Bucket {
  readonly upToMs: number;
  readonly count: number;
}

/** Durations in milliseconds, kept to three digits in memory that does not grow with their number. */
export class Distribution {
  readonly #micros = new Histogram(1, 2, SIGNIFICANT_DIGITS);
  #min = Number.POSITIVE_INFINITY;
  #max = 0;
  #sum = 0;

  constructor() {
    this.#micros.autoResize = true;
  }

  add(ms: number): void {
    const micros = Math.max(1, Math.round(ms * MICROS_PER_MS));
    this.#micros.recordValue(micros);
    this.#min = Math.min(this.#min, micros);
    this.#max = Math.max(this.#max, micros);
    this.#sum += micros;
  }

  get count(): number {
    return this.#micros.totalCount;
  }

  get mean(): number | undefined {
    return this.count === 0 ? undefined : Math.round(this.#sum / this.count) / MICROS_PER_MS;
  }

  /** 0 is the least value, and 100 the greatest. */
  percentile(percent: number): number | undefined {
    if (this.count === 0) return undefined;
    const micros = percent === 0 ? this.#min : this.#micros.getValueAtPercentile(percent);
    return Math.min(micros, this.#max) / MICROS_PER_MS;
  }

  /** From the least value to the greatest, on the finest scale that fits a screen. */
  buckets(): Bucket[] {
    if (this.count === 0) return [];
    const histogram = this.#micros;
    const choices = SCALES.map((scale) => boundsBetween(this.#min, this.#max, scale));
    const bounds = choices.find(({ length }) => length <= MAX_BUCKETS) ?? choices.at(-1) ?? [];
    let index = 0;
    return bounds.map((bound) => {
      let count = 0;
      while (index < histogram.countsArrayLength && histogram.valueFromIndex(index) <= bound)
        count += histogram.getCountAtIndex(index++);
      return { upToMs: bound / MICROS_PER_MS, count };
    });
  }
}

function boundsBetween(min: number, max: number, scale: readonly number[]): number[] {
  const bounds: number[] = [];
  for (let power = 1; ; power *= 10) {
    for (const step of scale) {
      const bound = step * power;
      if (bound >= min) bounds.push(bound);
      if (bound >= max) return bounds;
    }
  }
}
