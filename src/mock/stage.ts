import { asString, at } from '../base/json.ts';
import { replaceAt } from '../base/json-spans.ts';
import { sameJson } from '../base/json-write.ts';
import { eraOfRequest } from '../protocol/era.ts';
import { Frame } from '../protocol/frame.ts';
import type { Id, Notification, Response } from '../protocol/message.ts';
import {
  LOG_LEVEL,
  LOG_LEVELS,
  metaOf,
  progressTokenOf,
  SUBSCRIPTION_ID,
  subscriptionOf,
} from '../protocol/meta.ts';
import { ASKS } from '../protocol/methods.ts';
import type { ServerCall } from '../server/server-call.ts';
import type { Session } from '../server/session.ts';
import type { Call } from '../trace/pairing.ts';
import { Pacer } from './pacer.ts';
import { type Cue, isSubscription, type Scene } from './script.ts';

type Notify = Extract<Cue, { kind: 'notify' }>;

/** Sends recorded messages to one live client, under that client's ids and tokens. */
export class Stage {
  readonly session: Session;
  readonly pacer = new Pacer();
  /** The live calls that recorded progress tokens and subscription ids now stand for. */
  readonly #cast = new Map<Scene, ServerCall>();
  readonly #askIds = new Map<Call, Id>();

  constructor(session: Session) {
    this.session = session;
  }

  cast(scene: Scene, call: ServerCall): void {
    if (isSubscription(scene) || progressTokenOf(scene.message) !== undefined) this.#cast.set(scene, call);
  }

  /** `call` is the live request that is being played, or was played last. */
  notify(cue: Notify, call: ServerCall | undefined): void {
    const about = cue.about ? this.#liveCallOf(cue.about, call) : call;
    const source = this.#rewrite(cue, about);
    if (source === undefined) return;
    this.session.emit(new Frame(source), about?.isSettled ? undefined : about);
    this.pacer.noteNotification();
  }

  /** Nothing if this client cannot be asked that. */
  ask(ask: Call, call: ServerCall | undefined): Promise<Response | undefined> | undefined {
    const needed = ASKS.get(ask.request.method);
    const capabilities = call?.clientCapabilities ?? this.session.clientCapabilities;
    if (call?.era.hasServerRequests === false || (needed && !at(capabilities, needed))) return undefined;
    const { id, answer } = this.session.ask(ask.request.source, call?.isSettled ? undefined : call);
    this.#askIds.set(ask, id);
    return answer;
  }

  endSubscription(scene: Scene, response: Response): void {
    const listen = this.#liveCallOf(scene, undefined);
    listen?.replyVerbatim(
      replaceAt(response.source, ['result', '_meta', SUBSCRIPTION_ID], listen.request.id),
    );
  }

  /** The response as recorded, unless it must be put into the form of another era. */
  respond(call: ServerCall, scene: Scene, response: Response): void {
    if (response.result !== undefined && eraOfRequest(scene.message) !== call.era)
      call.reply({ result: response.result });
    else call.replyVerbatim(response.source);
  }

  #liveCallOf(scene: Scene, playing: ServerCall | undefined): ServerCall | undefined {
    if (!isSubscription(scene)) {
      // The same scene may be playing for several calls at once.
      const isPlaying = playing && !playing.isSettled && scene.during.length > 0 && !isTask(scene);
      return isPlaying ? playing : this.#cast.get(scene);
    }
    // The subscription that is open may have been matched in another launch than this message.
    const listens = [playing, this.#cast.get(scene), ...this.#cast.values()];
    return listens.find(
      (live) =>
        live &&
        !live.isSettled &&
        live.request.method === scene.message.method &&
        sameJson(live.request.params.notifications, scene.message.params.notifications),
    );
  }

  #rewrite({ message, about, cancels }: Notify, live: ServerCall | undefined): string | undefined {
    const replace = (value: Id | undefined, ...path: string[]): string | undefined =>
      value === undefined ? undefined : replaceAt(message.source, ['params', ...path], value);
    if (cancels) return replace(this.#askIds.get(cancels), 'requestId');
    if (progressTokenOf(message) !== undefined)
      return replace(live && progressTokenOf(live.request), 'progressToken');
    if (subscriptionOf(message) !== undefined) return replace(live?.request.id, '_meta', SUBSCRIPTION_ID);
    if (about) return replace(live?.request.id, 'requestId');
    return !live || live.era.hasServerRequests || wasAskedFor(message, live) ? message.source : undefined;
  }
}

function isTask({ call }: Scene): boolean {
  return at(call.response?.result, 'task') !== undefined;
}

/** A modern client gets change notices through subscriptions only, and logs only if its request asked for them. */
function wasAskedFor({ method, params }: Notification, { request }: ServerCall): boolean {
  if (method !== 'notifications/message') return !/(?:list_changed|resources\/updated)$/.test(method);
  const lowest = asString(metaOf(request.params, LOG_LEVEL));
  return (
    lowest !== undefined && LOG_LEVELS.indexOf(asString(params.level) ?? '') >= LOG_LEVELS.indexOf(lowest)
  );
}
