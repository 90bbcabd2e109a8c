import { at } from '../base/json.ts';
import { sameJson } from '../base/json-write.ts';
import { msg } from '../base/text.ts';
import { aborted, pause, unlessAborted } from '../base/timers.ts';
import type { Response } from '../protocol/message.ts';
import { ASKS } from '../protocol/methods.ts';
import type { ServerCall } from '../server/server-call.ts';
import type { Call } from '../trace/pairing.ts';
import type { Matcher } from './matcher.ts';
import { answeredDifferently, type Miss, missBecause } from './miss.ts';
import { type Cue, isSubscription, type Moment, type Scene, type Trigger } from './script.ts';
import type { Stage } from './stage.ts';

/** How long a scene that was overtaken waits for the request that overtook it. */
const OVERTAKE_MS = 15;
/** How much later than in the recording a client may cancel, before its call counts as a miss. */
const CANCEL_GRACE_MS = 3000;

export interface Direction {
  readonly stage: Stage;
  readonly matcher: Matcher;
  readonly keepsTiming: boolean;
  /** The recorded repeats have run out, and the last is being served again. */
  readonly isEncore: boolean;
}

/** Plays what the server did about one message of the client. */
export class Performance {
  readonly #direction: Direction;
  readonly #call: ServerCall | undefined;
  readonly #pendingAnswers: {
    readonly ask: Call;
    readonly answer: Promise<Response | undefined> | undefined;
  }[] = [];
  readonly #answers: Response[] = [];
  /** When, on our clock, the recording's clock stood at zero. */
  #origin = 0;

  constructor(direction: Direction, call?: ServerCall) {
    this.#direction = direction;
    this.#call = call;
  }

  /**
   * Plays `scene` up to its response. If the client answers the server as it did in one of `others`, that one
   * takes over. Returns the scene that was played to its end, or why none could be.
   */
  async play(first: Scene, others: readonly Scene[], call: ServerCall): Promise<Scene | Miss> {
    const { stage, keepsTiming } = this.#direction;
    let scene = first;
    this.#syncTo(scene.start);
    stage.cast(scene, call);
    if (scene.isOvertaken && !keepsTiming && !isSubscription(scene)) await pause(OVERTAKE_MS);
    for (let index = 0; index < scene.during.length && !call.isCancelled; index++) {
      const cue = scene.during[index];
      const miss = cue && (cue.kind === 'await' ? await this.#await(cue, call) : await this.#perform(cue));
      if (!miss) continue;
      const other = others.find((candidate) => this.#resumeAt(candidate, scene) > 0);
      if (!other) return miss;
      index = this.#resumeAt(other, scene) - 1;
      scene = other;
      stage.cast(scene, call);
    }
    return (await this.#conclude(scene, call)) ?? scene;
  }

  /** Plays what followed by itself. A change notice is not repeated, or a client that lists on each would never stop. */
  async playAfter(trigger: Trigger, since: Moment): Promise<void> {
    this.#syncTo(since);
    if (!this.#direction.isEncore) for (const cue of trigger.after) await this.#perform(cue);
  }

  async #perform(cue: Cue): Promise<undefined> {
    const { stage, isEncore } = this.#direction;
    await this.#waitFor(cue, cue.kind === 'end');
    if (this.#call?.isCancelled) return;
    if (cue.kind === 'end') stage.endSubscription(cue.about, cue.message);
    else if (cue.kind === 'ask')
      this.#pendingAnswers.push({ ask: cue.call, answer: stage.ask(cue.call, this.#call) });
    else if (cue.kind === 'notify' && !(isEncore && cue.message.method.endsWith('list_changed')))
      stage.notify(cue, this.#call);
  }

  async #await(cue: Moment & { readonly call: Call }, call: ServerCall): Promise<Miss | undefined> {
    const { request, response: recorded } = cue.call;
    // After a change of scene the ask is another recording of the same request.
    const index = this.#pendingAnswers.findIndex(({ ask }) => ask === cue.call || isSameAsk(ask, cue.call));
    const pending = index < 0 ? undefined : this.#pendingAnswers.splice(index, 1)[0]?.answer;
    if (!pending) {
      // Servers ask for roots on their own schedule, so the call is no less valid without them.
      if (request.method === 'roots/list') return undefined;
      return missBecause(
        call.request,
        msg`It needs the client to answer ${request.method}, but this client does not offer ${ASKS.get(request.method) ?? ''}.`,
      );
    }
    const answer = await unlessAborted(call.signal, pending).catch(() => undefined);
    if (!answer || !recorded)
      return missBecause(call.request, msg`The client did not answer ${request.method}.`);
    this.#syncTo(cue);
    this.#answers.push(answer);
    const differences = this.#direction.matcher.compareAnswers(recorded, answer);
    return differences.length > 0 ? answeredDifferently(call.request, request, differences) : undefined;
  }

  /** Where `candidate` goes on if it had the same questions and this client's answers, or else 0. */
  #resumeAt(candidate: Scene, current: Scene): number {
    const awaits = (scene: Scene): Cue[] =>
      scene.during.filter((cue) => cue.kind === 'await').slice(0, this.#answers.length);
    const [theirs, ours] = [awaits(candidate), awaits(current)];
    const agrees = this.#answers.every((answer, index) => {
      const [their, our] = [theirs[index], ours[index]];
      if (their?.kind !== 'await' || our?.kind !== 'await' || !their.call.response) return false;
      return (
        isSameAsk(their.call, our.call) &&
        this.#direction.matcher.compareAnswers(their.call.response, answer).length === 0
      );
    });
    const last = theirs.at(-1);
    return agrees && last && candidate !== current ? candidate.during.indexOf(last) + 1 : 0;
  }

  async #conclude(scene: Scene, call: ServerCall): Promise<Miss | undefined> {
    const { stage } = this.#direction;
    const { response, cancelledAt, sentAt } = scene.call;
    if (isSubscription(scene) && !scene.end) return undefined;
    if (cancelledAt !== undefined) {
      const patience = pause(cancelledAt - sentAt + CANCEL_GRACE_MS, call.signal);
      await Promise.race([patience, aborted(stage.session.ended)]);
    }
    if (call.isCancelled) return undefined;
    if (!response || !scene.end) {
      const why =
        cancelledAt === undefined
          ? msg`It was recorded, but the server never answered it.`
          : msg`In the recording the client cancelled it before the server answered.`;
      return missBecause(call.request, why);
    }
    const asksForInput = at(response.result, 'resultType') === 'input_required';
    if (asksForInput && call.era.hasServerRequests) {
      return missBecause(
        call.request,
        msg`It was recorded with 2026 input rounds, which this client cannot follow. Record it with this client.`,
      );
    }
    await this.#waitFor(scene.end, true);
    stage.respond(call, scene, response);
    return undefined;
  }

  async #waitFor({ order, t }: Moment, isResponse: boolean): Promise<void> {
    const { stage, keepsTiming } = this.#direction;
    const isAfterwards = this.#call?.isSettled ?? true;
    const earlyMs = keepsTiming ? this.#origin + t - performance.now() : 0;
    if (earlyMs > 0) await pause(earlyMs, isAfterwards ? stage.session.ended : this.#call?.signal);
    await stage.pacer.turn(order, isResponse);
  }

  #syncTo({ t }: Moment): void {
    this.#origin = performance.now() - t;
  }
}

function isSameAsk({ request: a }: Call, { request: b }: Call): boolean {
  return (
    a.method === b.method && sameJson({ ...a.params, _meta: undefined }, { ...b.params, _meta: undefined })
  );
}
