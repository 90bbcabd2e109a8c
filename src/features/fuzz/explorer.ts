import { type Fault, isFatal, MAY_BE_LATE } from '../faults/fault.ts';
import type { Caller } from './caller.ts';
import type { CaseRunner, Recipe } from './case.ts';
import { Case, CaseEnded, NotPrepared } from './case.ts';
import {
  explains,
  type FuzzFinding,
  isSameFault,
  lastOf,
  repeats,
  type Sighting,
  type Suspect,
} from './findings.ts';
import { RECENT_CASES, Reproducer } from './reproduce.ts';
import { SpareSetups } from './spare-setups.ts';
import type { Exchange, Step } from './step.ts';
import type { Tool } from './tool.ts';

/** Each crash or hang costs a start of the server, so what has caused a few is left alone. */
const MAX_STRIKES_BY_TRIGGER = 2;
const MAX_STRIKES_BY_TOOL = 5;
/** A server that has grown slow or full with made-up data is started again. */
const MAX_CASES_BY_START = 600;

/** Of the time that is left, how much one fault may take in the middle of the search. */
const SHRINK_SHARE = 0.15;

/** The search leaves this much for each fault that is still to be confirmed and shrunk. */
const STARTS_BY_SUSPECT = 1.5;
const SHRINK_MS = 300;
const MAX_RESERVED_SHARE = 0.35;

export interface Limits {
  /** Calls that confirm and shrink a fault are not counted. */
  readonly maxCalls: number;
  /** By `performance.now()`. */
  readonly until: number;
}

export class LimitReached extends Error {
  readonly limit: 'calls' | 'time';

  constructor(limit: 'calls' | 'time') {
    super(limit);
    this.limit = limit;
  }
}

/** Runs cases within the limits, and keeps one sighting of each fault. */
export class Explorer {
  calls = 0;
  readonly findings: FuzzFinding[] = [];
  /** Faults that do the server no harm are confirmed once the search is over. */
  readonly suspects: Suspect[] = [];
  readonly reproducer: Reproducer;
  /** While it is set, a case that comes near a known crash is put off by ending it. */
  avoidsStrikes = true;
  /** The last case ended for that reason. */
  wasPutOff = false;
  readonly #caller: Caller;
  readonly #limits: Limits;
  readonly #onProgress: () => void;
  readonly #strikes = new Map<string | Tool, number>();
  readonly #mostReservedMs: number;
  readonly #spare = new SpareSetups();
  #history: Step[][] = [];

  constructor(caller: Caller, limits: Limits, onProgress: () => void) {
    this.#caller = caller;
    this.#limits = limits;
    this.#mostReservedMs = (limits.until - performance.now()) * MAX_RESERVED_SHARE;
    this.#onProgress = onProgress;
    this.reproducer = new Reproducer(caller, onProgress);
  }

  startAfresh(): void {
    this.#caller.startAfresh();
  }

  /** What `work` gives, or nothing if the case ended early. Throws `LimitReached`. */
  async run<T>(work: (one: Case) => Promise<T>, varies?: Recipe): Promise<T | undefined> {
    if (this.#history.length >= MAX_CASES_BY_START) this.startAfresh();
    if (this.#caller.isFresh) {
      this.#history = [];
      this.#spare.clear();
    }
    this.wasPutOff = false;
    const runner: CaseRunner = {
      nextSerial: this.#caller.nextSerial,
      send: (step, earlier) => this.#send(step, earlier),
    };
    const one = new Case(runner, this.#spare.take(varies));
    try {
      const outcome = await work(one);
      this.#spare.note(varies, one.exchanges);
      return outcome;
    } catch (error) {
      if (error instanceof CaseEnded) return undefined;
      throw error;
    } finally {
      if (one.exchanges.length > 0) this.#history.push(one.exchanges.map(({ step }) => step));
    }
  }

  /** The last case may leave a fault behind that no further call would show. */
  async finish(): Promise<void> {
    const steps = this.#history.pop() ?? [];
    const exchanges = steps.map((step) => ({
      step,
      args: step.args,
      answer: undefined,
      isValid: true,
      isSuccess: false,
      faults: [],
    }));
    for (const fault of exchanges.length > 0 ? await this.#caller.lateFaults() : [])
      await this.#note(fault, exchanges);
  }

  async #send(step: Step, earlier: readonly Exchange[]): Promise<Exchange> {
    const { tool, trigger } = step;
    if (this.calls >= this.#limits.maxCalls) throw new LimitReached('calls');
    const reservedMs = (this.suspects.length + 1) * (STARTS_BY_SUSPECT * this.#caller.startMs + SHRINK_MS);
    if (performance.now() > this.#limits.until - Math.min(reservedMs, this.#mostReservedMs))
      throw new LimitReached('time');
    const steps = [...earlier.map((each) => each.step), step];
    if (this.findings.some((each) => each.isConfirmed && isFatal(each.fault) && repeats(each, steps)))
      throw new NotPrepared();
    const strikes = this.#strikes.get(trigger) ?? 0;
    if (strikes >= MAX_STRIKES_BY_TRIGGER || (this.#strikes.get(tool) ?? 0) >= MAX_STRIKES_BY_TOOL)
      throw new CaseEnded();
    this.wasPutOff = strikes > 0 && this.avoidsStrikes;
    if (this.wasPutOff) throw new CaseEnded();
    const hasHung = this.findings.some(
      (each) => each.fault.rule === 'fuzz.hang' && lastOf(each).step.tool === tool,
    );
    if (
      tool.mayHarm(
        step.args,
        step.links.map(({ key }) => key),
      )
    )
      throw new NotPrepared();
    const exchange = await this.#caller.call(step, earlier, { isImpatient: hasHung });
    this.calls++;
    tool.calls++;
    if (!exchange.isValid) tool.invalidCalls++;
    if (exchange.isSuccess && exchange.isValid) tool.successes++;
    this.#onProgress();
    const isServerGone = this.#caller.isFresh;
    const calls = this.#caller.calls;
    for (const fault of exchange.faults) await this.#note(fault, [...earlier, exchange]);
    if (isServerGone && exchange.faults.length === 0) this.#strike(step);
    if (!isServerGone && calls === this.#caller.calls) return exchange;
    this.#history = this.reproducer.takeHistory();
    this.#spare.clear();
    throw new CaseEnded();
  }

  async #note(fault: Fault, exchanges: readonly Exchange[]): Promise<void> {
    const suspect: Suspect = { fault, exchanges, history: [...this.#history] };
    const culprit = this.#knownCulprit(suspect);
    if (culprit) return isFatal(fault) ? this.#strike(culprit) : undefined;
    if (!isFatal(fault) && !MAY_BE_LATE.includes(fault.rule)) {
      const index = this.suspects.findIndex((each) => isSameFault(each, suspect));
      const known = this.suspects[index];
      // Valid input makes the better proof.
      if (!known) this.suspects.push(suspect);
      else if (!lastOf(known).isValid && lastOf(suspect).isValid) this.suspects[index] = suspect;
      return;
    }
    // Which call is to blame must be known now, so that it can be avoided.
    const now = performance.now();
    const finding = await this.reproducer.confirm(suspect, now + (this.#limits.until - now) * SHRINK_SHARE);
    if (isFatal(fault)) this.#strike(lastOf(finding).step);
    this.add(finding);
  }

  add(finding: FuzzFinding): void {
    const index = this.findings.findIndex(
      (each) => isSameFault(each, finding) || explains(each, finding) || explains(finding, each),
    );
    const known = this.findings[index];
    if (!known) this.findings.push(finding);
    else if (finding.isConfirmed && (!known.isConfirmed || explains(finding, known)))
      this.findings[index] = finding;
  }

  /** The step that has brought about a fault which is already known, perhaps a moment ago. */
  #knownCulprit(suspect: Suspect): Step | undefined {
    // One that was not confirmed gets another try, as long as its strikes allow.
    const isSettled = (each: FuzzFinding): boolean => each.isConfirmed || !isFatal(each.fault);
    if (this.findings.some((each) => isSettled(each) && isSameFault(each, suspect)))
      return lastOf(suspect).step;
    const isLate = (each: Sighting): boolean =>
      each.fault.rule === suspect.fault.rule && each.fault.isLate === true;
    const late = this.findings.filter(isLate).map((each) => lastOf(each).step);
    const recent = [
      ...suspect.history.slice(-RECENT_CASES).flat(),
      ...suspect.exchanges.map(({ step }) => step),
    ];
    return (
      recent.findLast(({ trigger }) => late.some((each) => each.trigger === trigger)) ??
      recent.findLast(({ tool }) => late.some((each) => each.tool === tool))
    );
  }

  #strike({ tool, trigger }: Step): void {
    for (const key of [tool, trigger]) this.#strikes.set(key, (this.#strikes.get(key) ?? 0) + 1);
  }
}
