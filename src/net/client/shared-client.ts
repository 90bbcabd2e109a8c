import { causeOf, Failure } from '../../core/base/failure.ts';
import { asObject, at, type JsonObject, objectsIn } from '../../core/base/json.ts';
import { replaceAt } from '../../core/base/json-spans.ts';
import { sameJson } from '../../core/base/json-write.ts';
import { msg } from '../../core/base/text.ts';
import { pause, within } from '../../core/base/timers.ts';
import { legacy, modern } from '../../core/protocol/era.ts';
import {
  INTERNAL_ERROR,
  METHOD_NOT_FOUND,
  rpcError,
  VERSION_UNSUPPORTED,
} from '../../core/protocol/errors.ts';
import { Frame, type Outcome, outcomeOf, responseFrame } from '../../core/protocol/frame.ts';
import { cancelledId, type Id, idKey, type Notification, type Request } from '../../core/protocol/message.ts';
import { progressTokenOf, SUBSCRIPTION_ID, subscriptionOf } from '../../core/protocol/meta.ts';
import { INPUT_CAPABILITIES } from '../../core/protocol/methods.ts';
import { type Link, type Peer, Refusal } from '../transport/link.ts';
import { defaultAnswer } from './answers.ts';
import type { Client } from './client.ts';
import { Guest } from './guest.ts';

/** How long a server gets to ask for roots that have changed, and then to take them in. */
const ROOTS_ASKED_MS = 250;
const ROOTS_TAKEN_MS = 50;

/** A guest's request that the server has not answered. */
interface OpenRequest {
  readonly guest: Guest;
  readonly request: Request;
  /** Its id on the shared connection. */
  readonly id: Id;
  readonly progressToken: string;
}

/**
 * Lets any number of clients use one connection. Each has a handshake, ids and progress tokens of its own, and the
 * server sees a single client. The owner of the connection passes on what the server sends unasked.
 */
export class SharedClient {
  readonly #guests = new Set<Guest>();
  /** By id, oldest first. */
  readonly #open = new Map<string, OpenRequest>();
  #roots: readonly JsonObject[];
  #onRootsAsked: (() => void) | undefined;
  #requests = 0;

  constructor(roots: readonly JsonObject[]) {
    this.#roots = roots;
  }

  join(client: Client, peer: Peer): Link {
    const guest = new Guest(peer);
    this.#guests.add(guest);
    /** Messages keep their order while new roots are handed over. */
    let turn = Promise.resolve();
    return {
      send: async (frame) => {
        for (const message of frame.messages) {
          if (message.kind === 'response') guest.settle(message);
          else turn = turn.then(() => this.#take(client, guest, message)).catch(() => {});
        }
      },
      close: async () => {
        this.#guests.delete(guest);
        guest.leave();
        await turn;
        for (const open of this.#open.values()) if (open.guest === guest) this.#cancel(client, open);
      },
    };
  }

  /** A server's request does not say which call it serves, so it goes to the latest caller that can answer it. */
  readonly answer = async (method: string, params: JsonObject, withdrawn: AbortSignal): Promise<Outcome> => {
    if (method === 'roots/list') {
      this.#onRootsAsked?.();
      return { result: { roots: this.#roots } };
    }
    const callers = [...this.#open.values()].map(({ guest }) => guest);
    const candidates = callers.length > 0 ? callers : [...this.#guests];
    const capability = INPUT_CAPABILITIES.get(method) ?? '';
    const guest = candidates.findLast((each) => each.declares(capability)) ?? candidates.at(-1);
    const response = await guest?.ask(method, params, withdrawn);
    return response ? outcomeOf(response) : defaultAnswer(method);
  };

  readonly notify = (notification: Notification): void => {
    const { source } = notification;
    const token = progressTokenOf(notification);
    const subscription = subscriptionOf(notification);
    if (token !== undefined) {
      const open = [...this.#open.values()].find(({ progressToken }) => progressToken === token);
      const own = open && progressTokenOf(open.request);
      if (own !== undefined) open?.guest.send(new Frame(replaceAt(source, ['params', 'progressToken'], own)));
    } else if (subscription !== undefined) {
      const open = this.#open.get(idKey(subscription));
      open?.guest.send(new Frame(replaceAt(source, ['params', '_meta', SUBSCRIPTION_ID], open.request.id)));
    } else if (cancelledId(notification) === undefined) this.broadcast(new Frame(source));
  };

  broadcast(frame: Frame): void {
    for (const guest of this.#guests) guest.send(frame);
  }

  async #take(client: Client, guest: Guest, message: Request | Notification): Promise<void> {
    const { method, body } = message;
    const cancelled = cancelledId(message);
    if (message.kind === 'request') {
      const own = ownAnswer(client, method);
      if (method === legacy.opening) guest.capabilities = asObject(message.params.capabilities);
      if (own) guest.send(responseFrame(message.id, own));
      else void this.#forward(client, guest, message);
    } else if (cancelled !== undefined) {
      for (const open of this.#open.values())
        if (open.guest === guest && idKey(open.request.id) === idKey(cancelled)) this.#cancel(client, open);
    } else if (method === 'notifications/initialized' || method === 'notifications/roots/list_changed')
      await this.#takeRoots(client, guest);
    else await client.connection.notify(method, body.params);
  }

  async #forward({ connection }: Client, guest: Guest, request: Request): Promise<void> {
    const { method, params, body } = request;
    const progressToken = `mcptap-${++this.#requests}`;
    const { id, response } = connection.request(
      method,
      progressTokenOf(request) === undefined
        ? body.params
        : { ...params, _meta: { ...asObject(params._meta), progressToken } },
    );
    this.#open.set(idKey(id), { guest, request, id, progressToken });
    const frame = await response.then(
      ({ source }) => new Frame(replaceAt(source, ['id'], request.id)),
      (error: unknown) => {
        // The owner tells all guests of a lost server.
        if (connection.isLost) return undefined;
        if (error instanceof Failure && !(error instanceof Refusal)) return void guest.fail(error);
        return responseFrame(request.id, rpcError(INTERNAL_ERROR, msg`mcptap: ${causeOf(error)}`));
      },
    );
    if (this.#open.delete(idKey(id)) && frame) guest.send(frame);
  }

  #cancel({ connection }: Client, { id }: OpenRequest): void {
    this.#open.delete(idKey(id));
    connection.notify('notifications/cancelled', { requestId: id }).catch(() => {});
  }

  /** Roots are part of the server's state, so those of a guest stay until another brings its own. */
  async #takeRoots({ connection }: Client, guest: Guest): Promise<void> {
    if (!guest.declares('roots')) return;
    const roots = objectsIn(at((await guest.ask('roots/list', {}))?.result, 'roots'));
    if (roots.length === 0 || sameJson(roots, this.#roots)) return;
    this.#roots = roots;
    const asked = new Promise<true>((resolve) => {
      this.#onRootsAsked = () => resolve(true);
    });
    await connection.notify('notifications/roots/list_changed');
    if (await within(ROOTS_ASKED_MS, asked)) await pause(ROOTS_TAKEN_MS);
  }
}

/** An opening request that would change the connection's era, or repeat its handshake, never reaches the server. */
function ownAnswer({ era, server, version }: Client, method: string): Outcome | undefined {
  if (era === legacy && method === modern.opening)
    return rpcError(METHOD_NOT_FOUND, msg`Method not found: ${method}`);
  if (method !== legacy.opening) return undefined;
  return era === legacy
    ? { result: legacy.introduce(server, version) }
    : rpcError(VERSION_UNSUPPORTED, msg`This session speaks only ${version}.`, { supported: [version] });
}
