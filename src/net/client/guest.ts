import type { Failure } from '../../core/base/failure.ts';
import { at, type JsonObject } from '../../core/base/json.ts';
import { type Frame, notificationFrame, requestFrame } from '../../core/protocol/frame.ts';
import { idKey, type Response } from '../../core/protocol/message.ts';
import type { Peer } from '../transport/link.ts';

/** One of the clients that share a connection, with the requests that wait for its answers. */
export class Guest {
  /** From its handshake. */
  capabilities: JsonObject | undefined;
  readonly #peer: Peer;
  readonly #waiters = new Map<string, (response: Response | undefined) => void>();
  #nextId = 1;
  #hasLeft = false;

  constructor(peer: Peer) {
    this.#peer = peer;
  }

  declares(capability: string): boolean {
    return Boolean(at(this.capabilities, capability));
  }

  send(frame: Frame): void {
    if (!this.#hasLeft) void this.#peer.receive(frame);
  }

  /** The server cannot be reached for now. */
  fail(reason: Failure): void {
    if (!this.#hasLeft) this.#peer.lost(reason);
  }

  /** Its response, or `undefined` if it leaves first or the request is withdrawn. */
  ask(method: string, params: JsonObject, withdrawn?: AbortSignal): Promise<Response | undefined> {
    const id = this.#nextId++;
    return new Promise((resolve) => {
      if (this.#hasLeft) return resolve(undefined);
      this.#waiters.set(idKey(id), resolve);
      withdrawn?.addEventListener('abort', () => {
        if (this.#waiters.delete(idKey(id)))
          this.send(notificationFrame('notifications/cancelled', { requestId: id }));
        resolve(undefined);
      });
      this.send(requestFrame(id, method, params));
    });
  }

  settle(response: Response): void {
    const key = idKey(response.id ?? '');
    this.#waiters.get(key)?.(response);
    this.#waiters.delete(key);
  }

  leave(): void {
    this.#hasLeft = true;
    for (const resolve of this.#waiters.values()) resolve(undefined);
    this.#waiters.clear();
  }
}
