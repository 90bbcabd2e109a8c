import { asString, at } from '../base/json.ts';
import { replaceAt } from '../base/json-spans.ts';
import { msg, type Text } from '../base/text.ts';
import { aborted } from '../base/timers.ts';
import { type Era, eraOfRequest, legacy } from '../protocol/era.ts';
import type { Notification } from '../protocol/message.ts';
import { opensConversation } from '../protocol/methods.ts';
import type { ServerCall } from '../server/server-call.ts';
import type { Handler, Session } from '../server/session.ts';
import { ofNewestLaunch, requestKey } from '../trace/recorded-calls.ts';
import { codeIfInvalid } from './invalid-request.ts';
import type { Matcher } from './matcher.ts';
import { type Miss, refused, unmatched } from './miss.ts';
import { Performance } from './performance.ts';
import { Place } from './place.ts';
import type { RecordedServer } from './recorded-server.ts';
import { isSubscription, type Scene, type Script } from './script.ts';
import { Stage } from './stage.ts';

export interface PlaybackOptions {
  readonly script: Script;
  readonly server: RecordedServer;
  readonly matcher: Matcher;
  readonly keepsTiming: boolean;
  readonly note: (text: Text) => void;
}

/** Settles a call that the recording cannot. */
export type OnMiss = (call: ServerCall, miss: Miss) => Promise<void> | void;

/** Serves a recording to one client. */
export class Playback implements Handler {
  readonly #options: PlaybackOptions;
  readonly #onMiss: OnMiss;
  readonly #stage: Stage;
  readonly #place = new Place();
  readonly #repeats = new WeakMap<readonly Scene[], readonly Scene[]>();
  #hasNotedRotation = false;

  constructor(options: PlaybackOptions, session: Session, onMiss: OnMiss) {
    this.#options = options;
    this.#onMiss = onMiss;
    this.#stage = new Stage(session);
  }

  async answer(call: ServerCall): Promise<void> {
    const { request } = call;
    if (request.method === 'ping') return;
    if (opensConversation(request.method)) return this.#open(call);
    const match = this.#options.matcher.match(request);
    if (!('scenes' in match)) {
      const status = this.#options.script.refusals.get(requestKey(request));
      const miss = status === undefined ? unmatched(request, match) : refused(request, status);
      return this.#onMiss(call, { ...miss, code: codeIfInvalid(call, this.#options.script) ?? miss.code });
    }
    if (match.isRotated && !this.#hasNotedRotation) {
      this.#hasNotedRotation = true;
      this.#options.note(
        msg`A secret in ${request.method} is not the recorded one, so it is taken as rotated. --exact-secrets makes this a miss.`,
      );
    }
    const repeats = this.#repeats.get(match.scenes) ?? playableIn(call.era, match.scenes);
    this.#repeats.set(match.scenes, repeats);
    await this.#play(repeats, call);
  }

  async notified({ method }: Notification): Promise<void> {
    const taken = this.#place.take(ofNewestLaunch(this.#options.script.reactions.get(method) ?? []));
    if (taken) await this.#performance(taken.isEncore).playAfter(taken.trigger, taken.trigger.start);
  }

  /** An opening matches by method alone. A client of an older revision than the recorded one is met there. */
  async #open(call: ServerCall): Promise<void> {
    const scene = this.#options.server.openings.get(call.request.method);
    const response = scene?.call.response;
    if (!scene || !response) return;
    const wanted = asString(call.request.params.protocolVersion) ?? '';
    const isOlder =
      legacy.versions.includes(wanted) && wanted < (asString(at(response.result, 'protocolVersion')) ?? '');
    if (isOlder && wanted !== scene.message.params.protocolVersion) {
      call.replyVerbatim(replaceAt(response.source, ['result', 'protocolVersion'], wanted));
    } else await this.#play([scene], call);
  }

  async #play(repeats: readonly Scene[], call: ServerCall): Promise<void> {
    const taken = this.#place.take(repeats);
    if (!taken) return;
    const { trigger: scene, isEncore } = taken;
    const hasChoices = scene.during.some((cue) => cue.kind === 'await');
    const others = hasChoices
      ? repeats.toSorted((a, b) => Number(this.#place.hasPlayed(a)) - Number(this.#place.hasPlayed(b)))
      : [];
    const performance = this.#performance(isEncore, call);
    const played = await performance.play(scene, others, call);
    if (call.isCancelled) return;
    if ('reason' in played) return this.#onMiss(call, played);
    if (played !== scene) this.#place.exchange(scene, played);
    await performance.playAfter(played, played.end ?? played.start);
    if (!isSubscription(played) || call.isSettled) return;
    await Promise.race([aborted(call.signal), aborted(call.session.ended)]);
    call.cancel();
  }

  #performance(isEncore: boolean, call?: ServerCall): Performance {
    const { matcher, keepsTiming } = this.#options;
    return new Performance({ stage: this.#stage, matcher, keepsTiming, isEncore }, call);
  }
}

/** The newest launch's repeats. A scene in which the server asks for input plays in its own era only. */
function playableIn(era: Era, scenes: readonly Scene[]): Scene[] {
  const asksForInput = ({ during, call }: Scene): boolean =>
    during.some((cue) => cue.kind === 'await') ||
    at(call.response?.result, 'resultType') === 'input_required';
  const playable = scenes.filter((scene) => eraOfRequest(scene.message) === era || !asksForInput(scene));
  return ofNewestLaunch(playable.length > 0 ? playable : scenes);
}
