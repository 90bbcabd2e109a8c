import { asObject, asString, type JsonObject } from '../../core/base/json.ts';
import { sameJson } from '../../core/base/json-write.ts';
import { legacy, NEWEST_LEGACY_VERSION } from '../../core/protocol/era.ts';
import { CLIENT_INFO, metaOf, PROTOCOL_VERSION } from '../../core/protocol/meta.ts';
import type { ServerCall } from '../../net/server/server-call.ts';
import type { Session } from '../../net/server/session.ts';
import type { CatalogChange, Subscriptions } from '../../net/server/subscriptions.ts';
import type { ToolPreset } from './bodies/response.ts';
import type { Tool } from './bodies/tool.ts';
import type { Defaults, Mode } from './defaults.ts';
import { presetFor } from './presets.ts';

/** Identifies the session that a client belongs to. */
export interface SessionAddress {
  readonly id: string;
  /** The endpoint's path, or null on stdio. */
  readonly endpoint: string | null;
  /** Modern clients have no sessions of their own, so those of one endpoint share one. */
  readonly isShared: boolean;
  readonly name?: string | undefined;
}

/** A session as the API and the dashboard show it: one client, or the modern clients of one endpoint. */
export class ControlSession {
  readonly address: SessionAddress;
  name: string;
  ownMode: Mode | undefined;
  ownTools: readonly Tool[] | undefined;
  presets: readonly ToolPreset[] = [];
  readonly connections = new Map<Session, Subscriptions>();
  activeAt = Date.now();
  readonly #defaults: () => Defaults;
  readonly #createdAt = new Date().toISOString();
  #client: JsonObject = {};

  constructor(address: SessionAddress, name: string, defaults: () => Defaults) {
    this.address = address;
    this.name = name;
    this.#defaults = defaults;
  }

  get id(): string {
    return this.address.id;
  }

  get mode(): Mode {
    return this.ownMode ?? this.#defaults().mode;
  }

  get tools(): readonly Tool[] {
    return this.ownTools ?? this.#defaults().tools;
  }

  presetFor(tool: string, args: JsonObject): ToolPreset | undefined {
    return presetFor(this.presets, tool, args) ?? presetFor(this.#defaults().presets, tool, args);
  }

  announce(change: CatalogChange): void {
    for (const subscriptions of this.connections.values()) subscriptions.announce(change);
  }

  /** Notes a request, and returns whether it changed what is known of the client. */
  noteRequest({ era, request: { method, params }, clientCapabilities }: ServerCall): boolean {
    this.activeAt = Date.now();
    if (era === legacy && method !== legacy.opening) return false;
    const wanted = asString(params.protocolVersion ?? metaOf(params, PROTOCOL_VERSION)) ?? '';
    const client = {
      era: era.name,
      protocol_version: era.versions.includes(wanted) ? wanted : NEWEST_LEGACY_VERSION,
      client_info: asObject(params.clientInfo ?? metaOf(params, CLIENT_INFO)) ?? null,
      client_capabilities: clientCapabilities,
    };
    const hasChanged = !sameJson(client, this.#client);
    this.#client = client;
    return hasChanged;
  }

  toJson(): JsonObject {
    return {
      session_id: this.id,
      name: this.name,
      mode: this.mode,
      transport: this.address.endpoint === null ? 'stdio' : 'http',
      endpoint: this.address.endpoint,
      ...this.#client,
      created_at: this.#createdAt,
      last_active_at: new Date(this.activeAt).toISOString(),
      own_mode: this.ownMode ?? null,
      own_tools: this.ownTools ?? null,
      presets: this.presets,
    };
  }
}
