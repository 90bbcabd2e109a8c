import { asObject, asString, at, type JsonObject } from '../../../core/base/json.ts';
import { legacy, modern } from '../../../core/protocol/era.ts';
import type { Request, Response } from '../../../core/protocol/message.ts';
import { CLIENT_CAPABILITIES, CLIENT_INFO, metaOf, PROTOCOL_VERSION } from '../../../core/protocol/meta.ts';

/** What a client has set up with its server and will not set up again, so that a new server must be told. */
export class ClientSetup {
  /** The params of the handshake that the server accepted. */
  handshake: JsonObject | undefined;
  /** What each modern request repeats in place of a handshake. */
  meta: JsonObject | undefined;
  /** The server's capabilities, as the client knows them. */
  capabilities: JsonObject | undefined;
  readonly #settings = new Map<string, Pick<Request, 'method' | 'params'>>();

  get isOpened(): boolean {
    return (this.handshake ?? this.meta) !== undefined;
  }

  /** The log level and the subscriptions to resources. */
  get settings(): Pick<Request, 'method' | 'params'>[] {
    return [...this.#settings.values()];
  }

  /** Takes a request of the client with the server's response. */
  note({ method, params }: Request, { result }: Response): void {
    if (result === undefined) return;
    const uri = asString(params.uri);
    if (method === legacy.opening) this.handshake = params;
    else if (method === 'logging/setLevel') this.#settings.set(method, { method, params });
    else if (method === 'resources/subscribe') this.#settings.set(`uri ${uri}`, { method, params });
    else if (method === 'resources/unsubscribe') this.#settings.delete(`uri ${uri}`);
    // A legacy server may answer the probe with anything.
    const isModern = method !== modern.opening || at(result, 'supportedVersions') !== undefined;
    if (!this.meta && isModern && metaOf(params, PROTOCOL_VERSION) !== undefined) {
      const keys = [PROTOCOL_VERSION, CLIENT_CAPABILITIES, CLIENT_INFO];
      this.meta = Object.fromEntries(keys.map((key) => [key, metaOf(params, key)]));
    }
    if (method === legacy.opening || method === modern.opening)
      this.capabilities = asObject(at(result, 'capabilities'));
  }
}
