import { asObject, at, type JsonObject } from '../../../core/base/json.ts';
import { replaceAt } from '../../../core/base/json-spans.ts';
import { Frame, notificationFrame } from '../../../core/protocol/frame.ts';
import {
  type Id,
  idKey,
  type Notification,
  type Request,
  type Response,
} from '../../../core/protocol/message.ts';
import { SUBSCRIPTION_ID } from '../../../core/protocol/meta.ts';

const LISTS = ['tools', 'resources', 'prompts'] as const;
const LISTEN = 'subscriptions/listen';
export const ACKNOWLEDGED = 'notifications/subscriptions/acknowledged';

/** A client listens for changes only where the server says that there can be any, and with reloads there can. */
export function promisingChanges({ source, result }: Response): Frame {
  const capabilities = asObject(at(result, 'capabilities')) ?? {};
  const lists = LISTS.filter(
    (list) => asObject(capabilities[list]) && !at(capabilities, list, 'listChanged'),
  );
  const promised = lists.map((list) => [list, { ...asObject(capabilities[list]), listChanged: true }]);
  const all = { ...capabilities, ...Object.fromEntries(promised) };
  return new Frame(lists.length > 0 ? replaceAt(source, ['result', 'capabilities'], all) : source);
}

/** For a client of the handshake revisions. */
export function changedLists(capabilities: JsonObject | undefined): Frame[] {
  return LISTS.filter((list) => capabilities?.[list]).map((list) =>
    notificationFrame(`notifications/${list}/list_changed`),
  );
}

interface Listen {
  readonly request: Request;
  readonly lists: readonly string[];
  isAcknowledged: boolean;
}

/** A modern client's open `subscriptions/listen` requests. They outlast each server, even one that refuses them. */
export class Listens {
  readonly #open = new Map<string, Listen>();

  get requests(): Request[] {
    return [...this.#open.values()].map(({ request }) => request);
  }

  /** Returns whether the request is one. */
  add(request: Request): boolean {
    if (request.method !== LISTEN) return false;
    const lists = LISTS.filter((list) => at(request.params, 'notifications', `${list}ListChanged`) === true);
    this.#open.set(idKey(request.id), { request, lists, isAcknowledged: false });
    return true;
  }

  remove(id: Id): void {
    this.#open.delete(idKey(id));
  }

  /** What the client gets for the server's acknowledgement: one that grants the lists too, and only once. */
  acknowledge(id: Id, { params }: Pick<Notification, 'params'>): Frame[] {
    const listen = this.#open.get(idKey(id));
    if (!listen || listen.isAcknowledged) return [];
    listen.isAcknowledged = true;
    const granted = Object.fromEntries(listen.lists.map((list) => [`${list}ListChanged`, true]));
    const notifications = { ...asObject(params.notifications), ...granted };
    const _meta = { ...asObject(params._meta), [SUBSCRIPTION_ID]: id };
    return [notificationFrame(ACKNOWLEDGED, { ...params, notifications, _meta })];
  }

  /** What the client gets when the server ends or refuses one, or `undefined` if the request is none. */
  end(id: Id, frame: Frame): Frame[] | undefined {
    const listen = this.#open.get(idKey(id));
    if (!listen) return undefined;
    if (listen.lists.length > 0) return this.acknowledge(id, { params: {} });
    this.remove(id);
    return [frame];
  }

  changedLists(): { readonly frame: Frame; readonly id: Id }[] {
    return [...this.#open.values()].flatMap(({ request: { id }, lists, isAcknowledged }) =>
      (isAcknowledged ? lists : []).map((list) => ({
        frame: notificationFrame(`notifications/${list}/list_changed`, { _meta: { [SUBSCRIPTION_ID]: id } }),
        id,
      })),
    );
  }
}
