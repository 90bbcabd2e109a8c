import { asString, at } from '../../core/base/json.ts';
import { shorten } from '../../core/base/text.ts';
import { metaOf, SERVER_INFO } from '../../core/protocol/meta.ts';
import type { Call } from '../../core/trace/call.ts';
import { ServerUsage } from './server-usage.ts';

/** Further servers share one entry, which bounds the memory. */
const MAX_SERVERS = 1000;
const OTHER_SERVERS = '(other servers)';
const MAX_NAME_LENGTH = 100;

/** Tells servers apart by their address and their name. Many keep their framework's name, so that is not enough. */
export class Servers {
  readonly #all = new Map<string, ServerUsage>();
  /** For a connection on which the server has not said its name. */
  readonly #latestAt = new Map<string, ServerUsage>();

  /** `fallbackName` stands in if the traffic names no server. */
  of({ connection, response }: Call, fallbackName: string | undefined): ServerUsage {
    const { address } = connection;
    const ownName = connection.serverInfoName ?? asString(at(metaOf(response?.result, SERVER_INFO), 'name'));
    const name = connection.serverName ?? ownName;
    const latest = this.#latestAt.get(address);
    const known = name === undefined ? latest : this.#all.get(keyOf(address, name));
    if (!known && this.#all.size >= MAX_SERVERS) return this.#others();
    const server =
      known ?? (latest && latest.name === undefined ? latest : new ServerUsage(address, fallbackName));
    if (!known) {
      this.#all.delete(keyOf(address, undefined));
      this.#all.set(keyOf(address, name), server);
      server.name = name;
    }
    server.ownName ??= ownName;
    this.#latestAt.set(address, server);
    return server;
  }

  /** Each server under a name that no other has. */
  named(): Map<string, ServerUsage> {
    const named = new Map<string, ServerUsage>();
    for (const server of this.#all.values()) {
      const base = shorten(server.name || server.fallbackName || server.address || 'server', MAX_NAME_LENGTH);
      let name = base;
      for (let count = 2; named.has(name); count++) name = `${base} (${count})`;
      named.set(name, server);
    }
    return named;
  }

  #others(): ServerUsage {
    const others = this.#all.get(OTHER_SERVERS) ?? new ServerUsage('', OTHER_SERVERS);
    this.#all.set(OTHER_SERVERS, others);
    return others;
  }
}

function keyOf(address: string, name: string | undefined): string {
  return JSON.stringify([address, name]);
}
