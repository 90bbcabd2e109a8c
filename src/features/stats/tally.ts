import { Latencies } from '../../core/base/latencies.ts';
import type { ResultCost } from '../../core/content/model-cost.ts';
import type { JoinedCall } from '../../core/trace/joined-calls.ts';
import type { StruggleKind, Usage } from './report.ts';

/** What is counted of one call. */
export interface CountedCall extends Pick<JoinedCall, 'outcome' | 'latencyMs'> {
  readonly isError: boolean;
  readonly cost: ResultCost;
  readonly struggles: ReadonlySet<StruggleKind>;
  readonly isChecked: boolean;
}

/** Adds up the calls of a tool, of a server or of all. */
export class Tally {
  readonly #latencies = new Latencies();
  readonly #struggles = {
    invalidArguments: 0,
    inventedArguments: 0,
    inventedTool: 0,
    repeats: 0,
    corrections: 0,
  };
  readonly #counts = {
    calls: 0,
    errors: 0,
    cancelled: 0,
    unanswered: 0,
    resultTokens: 0,
    maxResultTokens: 0,
    media: 0,
    strugglingCalls: 0,
    uncheckedCalls: 0,
  };

  add({ outcome, latencyMs, isError, cost, struggles, isChecked }: CountedCall): void {
    const counts = this.#counts;
    counts.calls++;
    if (isError) counts.errors++;
    if (outcome === 'cancelled' || outcome === 'unanswered') counts[outcome]++;
    counts.resultTokens += cost.tokens;
    counts.maxResultTokens = Math.max(counts.maxResultTokens, cost.tokens);
    counts.media += cost.media;
    if (struggles.size > 0) counts.strugglingCalls++;
    if (!isChecked) counts.uncheckedCalls++;
    for (const kind of struggles) this.#struggles[kind]++;
    if (latencyMs !== undefined) this.#latencies.add(latencyMs);
  }

  get usage(): Usage {
    const { count, max } = this.#latencies;
    const at = (percent: number): number => this.#latencies.percentile(percent) ?? 0;
    return {
      ...this.#counts,
      latencyMs: count > 0 ? { p50: at(50), p95: at(95), p99: at(99), max } : null,
      struggles: { ...this.#struggles },
    };
  }
}
