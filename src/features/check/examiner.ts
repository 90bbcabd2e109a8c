import type { Failure } from '../../core/base/failure.ts';
import { msg, type Text } from '../../core/base/text.ts';
import { type Report, runRules } from '../../core/report/report.ts';
import type { Judgement } from '../../core/report/rule.ts';
import type { TraceEvent } from '../../core/trace/event.ts';
import { Reconstruction } from '../../core/trace/reconstruction.ts';
import type { Check, CheckResult, ListenerResult, Listeners } from './check.ts';
import type { CheckEvent, CheckEvents, Emit } from './check-events.ts';
import { CHECKS } from './checks.ts';
import type { Run } from './connection-state.ts';
import { CheckDispatcher } from './dispatcher.ts';
import { HeldResults } from './losses/held-results.ts';
import type { ProbeState } from './probe-state.ts';
import type { Transport } from './scope.ts';
import { type Grading, isAboutClient, Tally } from './tally.ts';

/** Past this weight, roughly in bytes, conversations are forgotten. */
const MAX_HELD = 32 * 2 ** 20;

/** A check that listens to a topic. */
interface Listening<Topic extends keyof CheckEvents> {
  readonly tally: Tally;
  readonly judge: NonNullable<Listeners[Topic]>;
  readonly needsWhole: boolean;
}

type ByTopic<Topic extends keyof CheckEvents = keyof CheckEvents> = { [Each in Topic]?: Listening<Each>[] };

export interface Examined {
  readonly report: Report;
  /** The revisions that the server spoke, oldest first. */
  readonly revisions: readonly string[];
  /** Some traffic was lost or forgotten, so rules about what is absent stopped there. */
  readonly isPartial: boolean;
  /** Why only the server's public OAuth metadata was judged. */
  readonly lockedOut: Failure | undefined;
}

/** Folds events, recorded or provoked, into a report. It keeps no more of them than its checks need. */
export class Examiner {
  readonly #run: Run;
  readonly #tallies: readonly Tally[];
  /** By transport, revision and topic, so that no event asks the checks that do not apply to it. */
  readonly #listeners: Record<Transport, Map<string, ByTopic>> = {
    stdio: new Map(),
    http: new Map(),
    sse: new Map(),
  };
  readonly #dispatchers = new Map<string, CheckDispatcher>();
  readonly #transports = new Set<Transport>();
  readonly #pending: Promise<void>[] = [];
  readonly #reconstruction = new Reconstruction();
  /** Only for a live check. */
  readonly #results: HeldResults | undefined;
  #line: number | undefined;
  #held = 0;
  #isPartial = false;

  /** `probeState` is given for a live check, whose client breaks rules on purpose and is not judged. */
  constructor(grading: Grading, probeState?: ProbeState) {
    this.#run = { spoken: new Set(), hasRefusedHandshake: false, probeState, redact: grading.redact };
    this.#results = probeState && new HeldResults();
    this.#tallies = CHECKS.map((check) => new Tally(check, grading));
  }

  /** With the event's line in a recording, findings say on which lines they were seen. */
  read(event: TraceEvent, line?: number): void {
    this.#line = line;
    const known = this.#dispatchers.get(event.conn);
    const dispatcher = known ?? new CheckDispatcher(this.#run, this.#emit);
    this.#held -= known?.weight ?? 0;
    dispatcher.read(event, line);
    this.#reconstruction.observe(event);
    this.#isPartial ||= event.kind === 'gap';
    if (event.kind === 'close') this.#dispatchers.delete(event.conn);
    else {
      if (!known) this.#dispatchers.set(event.conn, dispatcher);
      this.#held += dispatcher.weight;
    }
    if (this.#held > MAX_HELD && !this.#run.probeState) this.#makeRoom();
  }

  /** Ends the older half of the conversations, and then lets the rest forget what is open if that was not enough. */
  #makeRoom(): void {
    this.#isPartial = true;
    for (const [conn, dispatcher] of [...this.#dispatchers].slice(0, this.#dispatchers.size >> 1)) {
      dispatcher.end();
      this.#dispatchers.delete(conn);
    }
    const weigh = (): number => [...this.#dispatchers.values()].reduce((sum, { weight }) => sum + weight, 0);
    if (weigh() > MAX_HELD * 0.75)
      for (const dispatcher of this.#dispatchers.values()) dispatcher.forgetOpen();
    this.#held = weigh();
  }

  /** An event was lost, and it may have belonged to any open conversation. */
  noteLoss(): void {
    this.#isPartial = true;
    for (const { connection } of this.#dispatchers.values()) connection.isWhole = false;
  }

  /** Waits for the checks that validate against a schema, so that they do not pile up. */
  async catchUp(): Promise<void> {
    await Promise.all(this.#pending.splice(0));
  }

  async finish(): Promise<Examined> {
    this.#line = undefined;
    for (const dispatcher of this.#dispatchers.values()) dispatcher.end();
    for (const tally of this.#tallies)
      this.#note(tally, 'finish', tally.check.body.finish?.({ run: this.#run }), undefined);
    await this.catchUp();
    this.#results?.release(this.#tallies);
    const rules = this.#tallies.map((tally) => ({ ...tally.check, judge: () => this.#judgement(tally) }));
    return {
      report: this.#reconstruction.qualify(await runRules(rules, undefined)),
      revisions: [...(this.#run.probeState?.revisions ?? this.#run.spoken)].sort(),
      isPartial: this.#isPartial,
      lockedOut: this.#run.probeState?.lockedOut,
    };
  }

  readonly #emit: Emit = (topic, context) => {
    const { connection, version } = context;
    if (topic === 'end') this.#transports.add(connection.transport);
    void this.#results?.faults.listeners[topic]?.(context);
    for (const { tally, judge, needsWhole } of this.#listenersOf(topic, connection.transport, version)) {
      if (connection.isWhole || !needsWhole) this.#note(tally, topic, judge(context), context);
    }
  };

  #listenersOf<Topic extends keyof CheckEvents>(
    topic: Topic,
    transport: Transport,
    version: string,
  ): Listening<Topic>[] {
    const byVersion = this.#listeners[transport];
    const known: ByTopic<Topic> = byVersion.get(version) ?? {};
    const listeners = known[topic];
    if (listeners) return listeners;
    byVersion.set(version, known);
    known[topic] = this.#tallies.flatMap((tally) => {
      const { revisions, transports, body } = tally.check;
      const judges: Listeners = body;
      const judge = judges[topic];
      if (!judge || (this.#run.probeState && isAboutClient(tally.check))) return [];
      if (revisions?.includes(version) === false || transports?.includes(transport) === false) return [];
      return [{ tally, judge, needsWhole: body.needsWhole === true }];
    });
    return known[topic];
  }

  #note(
    tally: Tally,
    topic: keyof CheckEvents,
    checkResult: ListenerResult,
    context: CheckEvent | undefined,
  ): void {
    if (checkResult === undefined) return;
    // Nearly every result is a pass, which needs no line.
    if (checkResult === true && !this.#results) {
      tally.add(true, context);
      return;
    }
    const line = context?.call?.line ?? this.#line;
    const add = (result: CheckResult): void =>
      this.#results ? this.#results.add({ tally, topic, result, context }) : tally.add(result, context, line);
    if (checkResult instanceof Promise) this.#pending.push(checkResult.then(add));
    else add(checkResult);
  }

  /** A rule that a transport fault kept from judging some answers has not passed. */
  #judgement(tally: Tally): Judgement {
    const judgement = tally.judgement(this.#reasonToSkip(tally.check));
    const hidden = this.#results?.hidden.get(tally);
    return hidden && ('skipped' in judgement || judgement.length === 0) ? { skipped: hidden } : judgement;
  }

  #reasonToSkip(check: Check): Text {
    const { revisions, transports } = check;
    const { probeState, spoken } = this.#run;
    if (probeState && isAboutClient(check)) return msg`A client is judged from a recording.`;
    if (probeState?.lockedOut) return msg`It needs a login.`;
    if (transports && !transports.some((each) => this.#transports.has(each)))
      return msg`It is about another transport.`;
    if (revisions && !revisions.some((each) => probeState?.revisions.includes(each) ?? spoken.has(each)))
      return msg`It is about another revision.`;
    if (!probeState) return msg`Nothing in the recording exercises it.`;
    const reportedBy = this.#results?.reportedBy;
    if (reportedBy)
      return msg`No probe exercised it, perhaps because of the fault that ${reportedBy} reports.`;
    return probeState.mayCallTools
      ? msg`No probe exercised it.`
      : msg`No probe exercised it. Allowing tool calls (--allow-tool-calls) or checking a recording may exercise it.`;
  }
}
