import { cancelledId, type Id, idKey, type Notification, type Response } from '../protocol/message.ts';
import { progressTokenOf, subscriptionOf } from '../protocol/meta.ts';
import { mayAskForInput } from '../protocol/methods.ts';
import type { Framed } from '../trace/event.ts';
import type { Call, Paired } from '../trace/pairing.ts';
import { type Ask, placeAsks } from './asks.ts';
import { type Cue, isSubscription, type Moment, type Scene, type Trigger } from './script.ts';

/** A subscription that ends this close to the connection's end was ended by the shutdown. */
const SHUTDOWN_MS = 500;

/** Sorts one connection's messages into scenes. stdio does not say which request caused what, so order decides. */
export class Conversation {
  readonly scenes: Scene[] = [];
  readonly reactions: Trigger[] = [];
  readonly #launch: number;
  readonly #open = new Map<Call, Scene>();
  readonly #byToken = new Map<string, Scene>();
  readonly #byExchange = new Map<number, Scene>();
  readonly #subscriptions = new Map<string, Scene>();
  readonly #asks = new Map<Call, Ask>();
  /** The open scenes that no later one has overtaken yet, oldest first. */
  readonly #leading = new Set<Scene>();
  /** What the client did last, to which the server's unprompted messages are tied. */
  #latest: Trigger | undefined;
  /** What the server sent before the client said anything. */
  #early: Cue[] = [];

  constructor(launch: number) {
    this.#launch = launch;
  }

  add({ message, call }: Paired, { from, exchange }: Framed, moment: Moment): void {
    const carrier = exchange === undefined ? undefined : this.#byExchange.get(exchange);
    if (from === 'server') {
      if (message.kind === 'response') this.#answer(message, call, moment);
      else if (message.kind === 'notification') this.#notify(message, call, carrier, moment);
      else if (call) this.#ask(call, carrier, moment);
    } else if (message.kind === 'request') {
      if (call) this.#begin(call, moment);
    } else if (message.kind === 'response') {
      const ask = call && this.#asks.get(call);
      if (ask) ask.answered = moment;
    } else if (cancelledId(message) === undefined) {
      this.#latest = { message, launch: this.#launch, start: moment, after: [] };
      this.reactions.push(this.#latest);
    }
  }

  close(t: number): void {
    const after = this.#latest?.after ?? [];
    while (after.at(-1)?.kind === 'end' && t - (after.at(-1)?.t ?? 0) < SHUTDOWN_MS) after.pop();
  }

  finish(): void {
    placeAsks([...this.#asks.values()]);
  }

  #begin(call: Call, start: Moment): void {
    const scene: Scene = {
      message: call.request,
      call,
      launch: this.#launch,
      start,
      during: this.#early,
      after: [],
    };
    this.#early = [];
    this.scenes.push(scene);
    this.#open.set(call, scene);
    this.#leading.add(scene);
    const token = progressTokenOf(call.request);
    if (token !== undefined) this.#byToken.set(idKey(token), scene);
    if (call.exchange !== undefined) this.#byExchange.set(call.exchange, scene);
    if (isSubscription(scene)) this.#subscriptions.set(idKey(call.request.id), scene);
  }

  #answer(message: Response, call: Call | undefined, moment: Moment): void {
    const scene = call && this.#open.get(call);
    if (!scene) return;
    this.#open.delete(scene.call);
    if (isSubscription(scene) && scene.during.length > 0) {
      if (!isCancelled(scene))
        this.#ambient(undefined).push({ ...moment, kind: 'end', about: scene, message });
      return;
    }
    scene.end = moment;
    if (isCancelled(scene)) return;
    this.#latest = scene;
    for (const earlier of this.#leading) {
      if (earlier.start.order > scene.start.order) break;
      earlier.isOvertaken = earlier !== scene;
      this.#leading.delete(earlier);
    }
  }

  #notify(
    message: Notification,
    cancels: Call | undefined,
    carrier: Scene | undefined,
    moment: Moment,
  ): void {
    const token = progressTokenOf(message);
    const subscription = subscriptionOf(message) ?? (cancels ? undefined : cancelledId(message));
    const owner = token === undefined ? undefined : (carrier ?? lookUp(this.#byToken, token));
    const listen =
      subscription === undefined ? undefined : (carrier ?? lookUp(this.#subscriptions, subscription));
    const cue: Cue = { ...moment, kind: 'notify', message, about: owner ?? listen, cancels };
    if (owner && isCancelled(owner)) return;
    if (owner && !owner.end) owner.during.push(cue);
    else if (listen?.during.length === 0) {
      listen.during.push(cue);
      this.#latest = listen;
    } else if (owner || listen || (token === undefined && subscription === undefined)) {
      const ask = cancels && this.#asks.get(cancels);
      if (ask) ask.withdrawal = cue;
      else this.#ambient(carrier).push(cue);
    }
  }

  #ask(call: Call, carrier: Scene | undefined, asked: Moment): void {
    const suspects = carrier && isBusy(carrier) ? [carrier] : this.#busy();
    const candidates = suspects.filter(({ message }) => mayAskForInput(message.method));
    this.#asks.set(call, { call, asked, candidates, fallback: this.#ambient(carrier) });
  }

  /** Where a message goes that names no request: with the one that is most likely at work, or else after the last. */
  #ambient(carrier: Scene | undefined): Cue[] {
    const busy = carrier && isBusy(carrier) ? [carrier] : this.#busy();
    const scene = busy.findLast(({ message }) => mayAskForInput(message.method)) ?? busy.at(-1);
    return scene?.during ?? this.#latest?.after ?? this.#early;
  }

  #busy(): Scene[] {
    return [...this.#open.values()].filter(isBusy);
  }
}

function lookUp(scenes: ReadonlyMap<string, Scene>, id: Id): Scene | undefined {
  return scenes.get(idKey(id));
}

function isCancelled(scene: Scene): boolean {
  return scene.call.cancelledAt !== undefined;
}

function isBusy(scene: Scene): boolean {
  const isRefused = (scene.call.httpStatus ?? 200) >= 300;
  return (
    !scene.end &&
    !isCancelled(scene) &&
    !isSubscription(scene) &&
    !isRefused &&
    scene.message.method !== 'server/discover'
  );
}
