import { WORD } from '../../core/answer/compare/id-pairs.ts';
import { isEpoch, maskTimes } from '../../core/answer/volatile.ts';
import { groupBy } from '../../core/base/group-by.ts';
import type { Json, JsonObject } from '../../core/base/json.ts';
import { leafText, mapLeaves } from '../../core/base/json-leaves.ts';
import { canonicalJson } from '../../core/base/json-write.ts';
import { looksGenerated } from '../../core/redaction/generated.ts';
import { type Ignored, matchablePart } from '../../core/trace/matchable-params.ts';
import { hasPlaceholder } from '../../core/trace/placeholder.ts';
import type { SessionCall } from './session-calls.ts';

/** Hands out each call of the later session once. Repeats come in their order. */
export class CallFinder {
  readonly #ignored: Ignored;
  readonly #issued: ReadonlySet<string>;
  readonly #left: Set<SessionCall>;
  readonly #exact: Map<string, SessionCall[]>;
  readonly #similar: Map<string, SessionCall[]>;

  /** `issued` are the values that the later session's server gave out. */
  constructor(
    earlier: readonly SessionCall[],
    later: readonly SessionCall[],
    issued: ReadonlySet<string>,
    ignored: Ignored,
  ) {
    this.#ignored = ignored;
    this.#issued = issued;
    this.#left = new Set(later);
    const lastFirst = later.toReversed();
    this.#exact = groupBy(lastFirst, ({ method, params }) => this.#keyOf(method, params));
    // A call that has an equal is kept for it.
    const wanted = new Set(earlier.map(({ method, params }) => this.#keyOf(method, params)));
    this.#similar = groupBy(
      lastFirst.filter(({ method, params }) => !wanted.has(this.#keyOf(method, params))),
      ({ method, params }) => this.#similarKeyOf(method, params),
    );
  }

  get left(): SessionCall[] {
    return [...this.#left];
  }

  take(method: string, params: JsonObject): SessionCall | undefined {
    return this.#next(this.#exact.get(this.#keyOf(method, params)));
  }

  /** A call that differs only in values which its client made up, such as a time or an idempotency key. */
  takeSimilar(method: string, params: JsonObject): SessionCall | undefined {
    return this.#next(this.#similar.get(this.#similarKeyOf(method, params)));
  }

  #next(queue: SessionCall[] = []): SessionCall | undefined {
    for (let call = queue.pop(); call; call = queue.pop()) if (this.#left.delete(call)) return call;
    return undefined;
  }

  #keyOf(method: string, params: JsonObject): string {
    return method + canonicalJson(matchablePart(method, params, this.#ignored));
  }

  #similarKeyOf(method: string, params: JsonObject): string {
    const isMadeUp = (word: string): boolean =>
      !this.#issued.has(word) && (looksGenerated(word) || hasPlaceholder(word) || isEpoch(Number(word)));
    const leaf = (value: Json, [key]: readonly string[]): Json => {
      const text = leafText(value);
      if (text === undefined || key === 'name' || this.#issued.has(text)) return value;
      return maskTimes(text).replace(WORD, (word) => (isMadeUp(word) ? '<id>' : word));
    };
    return method + canonicalJson(mapLeaves(matchablePart(method, params, this.#ignored), { leaf }));
  }
}
