import { Distribution } from './distribution.ts';
import { type CallError, Tally } from './tally.ts';

/** Timers alone make a send about a millisecond late. */
const MIN_LAG_MS = 5;
const MIN_LAG_SHARE = 0.1;
const MIN_BUSY_SHARE = 0.85;
/** In a shorter run, mcptap is busy compiling its own code. */
const MIN_BUSY_RUN_MS = 250;

/** What one stretch of load gave. It starts when it is made. */
export class Measurement {
  readonly total = new Tally();
  /** By tool, or else by method, in the order of the mix. */
  readonly byName: ReadonlyMap<string, Tally>;
  /** How much later than scheduled each call was sent. It is empty without a rate. */
  readonly sendLag = new Distribution();
  readonly startedAt = performance.now();
  /** Sends that were due while the most calls allowed were in flight. */
  droppedAtLimit = 0;
  /** Sends that mcptap was too late for. */
  droppedLate = 0;
  /** Calls that were in flight when the run was interrupted. */
  cancelled = 0;
  mostInFlight = 0;
  /** The share of the sending time in which mcptap was working, and not waiting. */
  busyShare = 0;
  readonly #loopAtStart = performance.eventLoopUtilization();
  #endedAt = this.startedAt;

  constructor(names: readonly string[]) {
    this.byName = new Map(names.map((name) => [name, names.length === 1 ? this.total : new Tally()]));
  }

  add(name: string, since: number, now: number, error: CallError | undefined): void {
    this.total.add(now - since, error);
    if (this.byName.size > 1) this.byName.get(name)?.add(now - since, error);
    if (!error) this.#endedAt = Math.max(this.#endedAt, now);
  }

  endSending(at: number): void {
    this.#endedAt = Math.max(this.#endedAt, at);
    this.busyShare = performance.eventLoopUtilization(this.#loopAtStart).utilization || 0;
  }

  /** Until the end of sending or the last success. The wait for a call that hangs would hide the real throughput. */
  get durationMs(): number {
    return this.#endedAt - this.startedAt;
  }

  get dropped(): number {
    return this.droppedAtLimit + this.droppedLate;
  }

  /** Successful calls a second. */
  throughputOf({ successes }: Tally): number {
    return successes === 0 ? 0 : (successes * 1000) / this.durationMs;
  }

  /** How mcptap itself held the figures back, if it did. */
  get bottleneck(): 'late' | 'busy' | undefined {
    const lag = this.sendLag.percentile(95) ?? 0;
    const isLate = lag > MIN_LAG_MS && lag > MIN_LAG_SHARE * (this.total.latency.percentile(95) ?? 0);
    if (isLate || this.droppedLate > 0) return 'late';
    return this.busyShare > MIN_BUSY_SHARE && this.durationMs > MIN_BUSY_RUN_MS ? 'busy' : undefined;
  }
}
