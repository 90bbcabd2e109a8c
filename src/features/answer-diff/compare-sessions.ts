import {
  type AnswerComparison,
  compareAnswers,
  compareValues,
} from '../../core/answer/compare/compare-answers.ts';
import { IdPairs } from '../../core/answer/compare/id-pairs.ts';
import { currentExchanges } from '../../core/answer/current-exchanges.ts';
import { type Binding, type Use, usesIn } from '../../core/answer/data-flow.ts';
import { Renewals, renewedValue, withValues } from '../../core/answer/renewals.ts';
import { groupBy } from '../../core/base/group-by.ts';
import { asObject, type Json } from '../../core/base/json.ts';
import { leafText } from '../../core/base/json-leaves.ts';
import { sameJson } from '../../core/base/json-write.ts';
import type { FinalOutcome } from '../../core/trace/call.ts';
import type { Ignored } from '../../core/trace/matchable-params.ts';
import { CallFinder } from './call-finder.ts';
import type { SessionCall } from './session-calls.ts';

const MIN_SLOWDOWN_MS = 100;
const MIN_SLOWDOWN_FACTOR = 2;
const NOT_COMPARED: AnswerComparison = { changes: [], volatile: [], omitted: 0 };

/** A call as plain JSON. Its line finds the rest of it in its recording. */
export type ComparedCall = {
  readonly method: string;
  readonly name: string;
  readonly arguments: Json | undefined;
  readonly line: number;
  readonly outcome: FinalOutcome;
  readonly latencyMs: number | undefined;
};

/** Values are compared only if the two outcomes are the same. */
export type CallPair = AnswerComparison & {
  readonly before: ComparedCall;
  readonly after: ComparedCall;
  /** If the outcomes differ, each side's result or error. */
  readonly answers?: { readonly before: Json | undefined; readonly after: Json | undefined } | undefined;
  /** The arguments differ in values that the client made up, which may be why the answers do. */
  readonly isApproximate: boolean;
  readonly isSlower: boolean;
};

export type SessionComparison = {
  readonly pairs: readonly CallPair[];
  readonly onlyBefore: readonly ComparedCall[];
  readonly onlyAfter: readonly ComparedCall[];
};

/** Pairs the calls of two sessions by what they ask, following the ids that differ, and compares their answers. */
export function compareSessions(
  before: readonly SessionCall[],
  after: readonly SessionCall[],
  ignored: Ignored = [],
): SessionComparison {
  // A file that was recorded into again holds stale launches, unless the other has just as many.
  const isAlike = launchesIn(before) === launchesIn(after);
  const [earlier, later] = isAlike ? [before, after] : [currentExchanges(before), currentExchanges(after)];
  return new SessionPairing(new Flow(earlier), new Flow(later), ignored).run();
}

/** The values that a session's answers gave out and its later requests sent back. */
class Flow {
  readonly calls: readonly SessionCall[];
  readonly uses: readonly (readonly Use[])[];
  readonly issued: ReadonlySet<string>;
  readonly #bindings: ReadonlyMap<SessionCall | undefined, readonly Binding[]>;

  constructor(calls: readonly SessionCall[]) {
    this.calls = calls;
    this.uses = usesIn(calls);
    const bindings = new Set(this.uses.flat().map(({ binding }) => binding));
    this.issued = new Set([...bindings].map(textOf));
    this.#bindings = groupBy(bindings, ({ source }) => calls[source]);
  }

  issuedBy(call: SessionCall): readonly Binding[] {
    return this.#bindings.get(call) ?? [];
  }
}

class SessionPairing {
  readonly #earlier: Flow;
  readonly #later: Flow;
  readonly #ignored: Ignored;
  readonly #finder: CallFinder;
  readonly #ids = new IdPairs();
  readonly #newValues = new Map<Binding, Json | undefined>();
  /** For an id that comes back where the data flow has too little evidence to see it. */
  readonly #renewals = new Renewals({ tellsKindsApart: true });

  constructor(earlier: Flow, later: Flow, ignored: Ignored) {
    this.#earlier = earlier;
    this.#later = later;
    this.#ignored = ignored;
    const inArguments = ignored.filter(([first]) => first === 'arguments' || first === 'params');
    this.#finder = new CallFinder(earlier.calls, later.calls, later.issued, inArguments);
  }

  run(): SessionComparison {
    const finder = this.#finder;
    const pairs: CallPair[] = [];
    const onlyBefore: ComparedCall[] = [];
    for (const [index, call] of this.#earlier.calls.entries()) {
      const { method, name, params } = call;
      const followed = withValues(params, this.#earlier.uses[index] ?? [], ({ binding }) =>
        this.#newValues.get(binding),
      );
      const renewed = asObject(this.#renewals.apply(params, name)) ?? params;
      const equal =
        finder.take(method, followed) ?? finder.take(method, renewed) ?? finder.take(method, params);
      const partner = equal ?? finder.takeSimilar(method, followed);
      if (partner) pairs.push(this.#compare(call, partner, !equal));
      else onlyBefore.push(plain(call));
    }
    return { pairs, onlyBefore, onlyAfter: finder.left.map(plain) };
  }

  #compare(before: SessionCall, after: SessionCall, isApproximate: boolean): CallPair {
    const bindings = this.#earlier.issuedBy(before);
    const [oldIssued, newIssued] = [bindings, this.#later.issuedBy(after)].map(
      (each) => new Set(each.map(textOf)),
    );
    const renewals = new Map<string, string>();
    const options = {
      ids: this.#ids,
      tool: before.name,
      onRenewal: (old: string, current: string, label: string): void => {
        renewals.set(old, current);
        if (!/\s/.test(old)) this.#renewals.add(old, current, `${label} ${before.name}`);
      },
    };
    // An answer may repeat an argument in which the two calls differ.
    if (!sameJson(before.params, after.params))
      compareValues(before.params, after.params, { ...options, isPassedOn: () => true });
    const isSameOutcome = before.outcome === after.outcome;
    const comparison =
      isSameOutcome && before.answer && after.answer
        ? compareAnswers(before.answer, after.answer, {
            ...options,
            ignored: this.#ignored,
            arguments: before.params.arguments,
            isPassedOn: (old, current) => oldIssued?.has(old) === true && newIssued?.has(current) === true,
          })
        : NOT_COMPARED;
    for (const binding of bindings)
      this.#newValues.set(
        binding,
        renewals.get(textOf(binding)) ?? (after.answer && renewedValue(binding, after.answer)),
      );
    return {
      before: plain(before),
      after: plain(after),
      ...comparison,
      answers: isSameOutcome ? undefined : { before: answerOf(before), after: answerOf(after) },
      isApproximate,
      isSlower: isSameOutcome && isSlower(before.latencyMs, after.latencyMs),
    };
  }
}

function isSlower(beforeMs: number | undefined, afterMs: number | undefined): boolean {
  if (beforeMs === undefined || afterMs === undefined) return false;
  return afterMs - beforeMs >= MIN_SLOWDOWN_MS && afterMs >= beforeMs * MIN_SLOWDOWN_FACTOR;
}

function launchesIn(calls: readonly SessionCall[]): number {
  return new Set(calls.map(({ launch }) => launch)).size;
}

function textOf({ value }: Binding): string {
  return leafText(value) ?? '';
}

function answerOf({ answer }: SessionCall): Json | undefined {
  return answer?.error ?? answer?.result;
}

function plain({ method, name, params, line, outcome, latencyMs }: SessionCall): ComparedCall {
  return { method, name, arguments: params.arguments, line, outcome, latencyMs };
}
