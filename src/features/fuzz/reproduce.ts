import { sameJson } from '../../core/base/json-write.ts';
import { type Fault, isFatal, MAY_BE_LATE } from '../faults/fault.ts';
import type { Caller } from './caller.ts';
import { causeKey, type FuzzFinding, lastOf, type Sighting, type Suspect } from './findings.ts';
import { shrinkArguments, shrinkSequence } from './shrink.ts';
import { type Exchange, renaming, type Step } from './step.ts';

/** A cause is first looked for among this many cases. */
export const RECENT_CASES = 64;
/** How many earlier cases are picked out one by one, before all that came before them are kept. */
const MAX_PICKED_CASES = 3;

/** How long past its time the search for the earlier calls that a fault needs may go on. */
const MAX_OVERTIME_MS = 8000;
/** A sequence this short is taken to its end, however late it is. */
const SHORT_SEQUENCE = 50;

interface Replayed extends Sighting {
  /** The server had had no other call. */
  readonly wasFresh: boolean;
}

const stepsOf = ({ exchanges }: Sighting): Step[] => exchanges.map(({ step }) => step);

/** Shows a fault again on a server that has just started, with as few calls and as plain arguments as it can. */
export class Reproducer {
  readonly #caller: Caller;
  readonly #onProgress: () => void;
  #history: Step[][] = [];
  #until = 0;

  constructor(caller: Caller, onProgress: () => void) {
    this.#caller = caller;
    this.#onProgress = onProgress;
  }

  get #isOverdue(): boolean {
    return performance.now() > this.#until + MAX_OVERTIME_MS;
  }

  /** What it has called on the server that is running now. */
  takeHistory(): Step[][] {
    return this.#caller.isFresh ? [] : this.#history.splice(0);
  }

  /**
   * Starting a server is slow, so it shrinks on the one that runs, and starts another only to check the outcome.
   * Past the time `until`, the fault is still confirmed, but no longer shrunk.
   */
  async confirm(suspect: Suspect, until: number): Promise<FuzzFinding> {
    this.#until = until;
    const seen = (await this.#replay(suspect, stepsOf(suspect))) ?? (await this.#amongRecent(suspect));
    const shrunk = seen && (await this.#shrink(seen, false));
    const checked = shrunk && (await this.#check(suspect, shrunk));
    if (checked) return { ...checked, isConfirmed: true };
    // What the earlier calls have left on the server plays a part.
    const whole =
      (seen && seen !== shrunk && (await this.#check(suspect, seen))) || (await this.#withHistory(suspect));
    return whole
      ? { ...(await this.#shrink(whole, true)), isConfirmed: true }
      : { ...suspect, isConfirmed: false };
  }

  /** A short wait was enough for a hang only if these very arguments have already had the whole time-out. */
  async #check(suspect: Suspect, seen: Replayed): Promise<Replayed | undefined> {
    const needsPatience =
      seen.fault.rule === 'fuzz.hang' && !sameJson(lastOf(seen).step.args, lastOf(suspect).step.args);
    if (seen.wasFresh && !needsPatience) return seen;
    this.#caller.startAfresh();
    return this.#replay(seen, stepsOf(seen), { isPatient: needsPatience });
  }

  async #shrink(seen: Replayed, needsFresh: boolean): Promise<Replayed> {
    let best = seen;
    // A server that cannot be started again shows the fault without the calls that a new one will need.
    const isSelfMade = lastOf(seen).step.links.length > 0;
    const kept = stepsOf(seen)
      .slice(0, -1)
      .filter(
        ({ tool }) =>
          !this.#caller.canRestart && (tool.opensWork || (!isSelfMade && tool.effect !== 'reads')),
      );
    const shows = async (steps: readonly Step[], isSequence: boolean): Promise<Step[] | undefined> => {
      if (performance.now() > this.#until) return undefined;
      if (isSequence && kept.some((step) => !steps.includes(step))) return undefined;
      if (needsFresh) this.#caller.startAfresh();
      // Until the calls are known, a fault that came during the last one may be late for an earlier one.
      const replayed = await this.#replay(seen, steps, {
        waitsAfter: isSequence || best.fault.isLate === true,
      });
      // Arguments that break the schema would prove less.
      if (!replayed || (!isSequence && lastOf(best).isValid && !lastOf(replayed).isValid)) return undefined;
      best = replayed;
      return stepsOf(replayed);
    };
    await shrinkSequence(stepsOf(seen), (steps) => shows(steps, true), MAY_BE_LATE.includes(seen.fault.rule));
    await shrinkArguments(stepsOf(best), (steps) => shows(steps, false), needsFresh || isFatal(seen.fault));
    return best;
  }

  /** The cause is often in one of the last cases: a call that left bad data, or whose fault comes a moment later. */
  async #amongRecent(suspect: Suspect): Promise<Replayed | undefined> {
    const recent = suspect.history.slice(-RECENT_CASES);
    for (let size = 1; size < recent.length * 4 && !this.#isOverdue; size *= 4) {
      const seen = await this.#replay(suspect, [...recent.slice(-size).flat(), ...stepsOf(suspect)]);
      if (seen) return seen;
    }
    return undefined;
  }

  /** Takes the earlier cases again and tries the fault after each, to find the one after which it shows. */
  async #withHistory(suspect: Suspect): Promise<Replayed | undefined> {
    let earlier = suspect.history.map(changingSteps).filter(({ length }) => length > 0);
    let needed = stepsOf(suspect);
    for (let picked = 0; picked <= MAX_PICKED_CASES; picked++) {
      this.#caller.startAfresh();
      const alone = await this.#replay(suspect, needed);
      if (alone) return alone;
      // The cause may be a call like this one, as when it fills a slot.
      const repeated = picked === 0 && (await this.#replay(suspect, needed));
      if (repeated) {
        needed = [...needed, ...needed.slice(-1).map((step) => ({ ...step }))];
        continue;
      }
      const index = picked < MAX_PICKED_CASES ? await this.#firstCause(suspect, earlier, needed) : -1;
      if (index < 0) break;
      needed = [...(earlier[index] ?? []), ...needed];
      earlier = earlier.slice(0, index);
    }
    this.#caller.startAfresh();
    return earlier.length > 0 ? this.#replay(suspect, [...earlier.flat(), ...needed]) : undefined;
  }

  async #firstCause(suspect: Suspect, cases: Suspect['history'], then: readonly Step[]): Promise<number> {
    for (const [index, steps] of cases.entries()) {
      if (this.#isOverdue) break;
      if (await this.#replay(suspect, [...steps, ...then], { waitsAfter: false })) return index;
    }
    return -1;
  }

  /** The calls up to the one that shows the wanted fault, if one does. */
  async #replay(
    wanted: Sighting,
    steps: readonly Step[],
    { isPatient = false, waitsAfter = true }: { isPatient?: boolean; waitsAfter?: boolean } = {},
  ): Promise<Replayed | undefined> {
    const caller = this.#caller;
    const wasFresh = caller.isFresh;
    const mayBeLate = MAY_BE_LATE.includes(wanted.fault.rule);
    const exchanges: Exchange[] = [];
    const rename = wasFresh ? undefined : renaming(steps, caller.nextSerial);
    if (wasFresh) this.#history = [];
    this.#history.push([...steps]);
    // Cases may share the calls that prepare them.
    for (const step of new Set(steps)) {
      if (steps.length > SHORT_SEQUENCE && this.#isOverdue) return undefined;
      const exchange = await caller.call(step, exchanges, {
        isImpatient: wanted.fault.rule === 'fuzz.hang' && !isPatient,
        rename,
      });
      exchanges.push(exchange);
      this.#onProgress();
      const fault = exchange.faults.find((each) =>
        mayBeLate ? each.rule === wanted.fault.rule : isWanted(wanted, each, exchange),
      );
      if (fault) return { fault, exchanges, wasFresh };
      if (caller.isFresh) return undefined;
    }
    const late = mayBeLate && waitsAfter && exchanges.length > 0 ? await caller.lateFaults() : [];
    const fault = late.find(({ rule }) => rule === wanted.fault.rule);
    return fault && { fault: { ...fault, isLate: true }, exchanges, wasFresh };
  }
}

function isWanted(wanted: Sighting, { rule, cause = '' }: Fault, { step, args }: Exchange): boolean {
  const last = lastOf(wanted);
  return (
    rule === wanted.fault.rule &&
    step.tool === last.step.tool &&
    causeKey(cause, args) === causeKey(wanted.fault.cause ?? '', last.args)
  );
}

/** The steps of a case that may have changed something, with those that they take values from. */
function changingSteps(steps: readonly Step[]): Step[] {
  const changing = steps.filter(({ tool }) => tool.effect !== 'reads');
  return steps.filter(
    (step) =>
      changing.includes(step) || changing.some(({ links }) => links.some(({ from }) => from === step)),
  );
}
