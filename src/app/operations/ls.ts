import { Failure } from '../../core/base/failure.ts';
import type { JsonObject } from '../../core/base/json.ts';
import { msg, type Text } from '../../core/base/text.ts';
import { LISTING_EXTENSIONS, withExtensions } from '../../core/protocol/extensions.ts';
import type { List } from '../../core/protocol/methods.ts';
import type { Client } from '../../net/client/client.ts';
import { listSkills, readApps } from '../../net/client/extension-listing.ts';
import { listEverything } from '../../net/client/listing.ts';
import type { Server } from '../../net/transport/server-address.ts';
import type { Runtime } from '../runtime.ts';
import { findListed } from '../servers/find-listed.ts';
import type { ConnectOptions } from '../servers/open-server.ts';
import { withClient } from '../servers/open-server.ts';
import type { ServerSpec } from '../servers/server-settings.ts';

export interface Catalog extends Pick<Client, 'server' | 'version'> {
  readonly listings: Readonly<Record<List['key'], readonly JsonObject[]>>;
  /** Why a list is not whole. */
  readonly problems: readonly Text[];
}

export interface FullCatalog extends Catalog {
  readonly apps: readonly JsonObject[];
  readonly skills: readonly JsonObject[];
}

/** All that a server offers, to a client that has Apps and Skills. */
export function ls(
  runtime: Runtime,
  server: ServerSpec | Server,
  options: ConnectOptions,
): Promise<FullCatalog> {
  const capabilities = withExtensions(options.capabilities, LISTING_EXTENSIONS);
  return withClient(runtime, server, { ...options, capabilities }, async (client) => {
    const catalog = await catalogOf(client);
    const apps = await readApps(client, catalog.listings.tools, catalog.listings.resources);
    const skills = await listSkills(client);
    return { ...catalog, apps: apps.items, skills: skills.items };
  });
}

/** One tool as the server lists it, to the same kind of client. */
export async function lsTool(
  runtime: Runtime,
  server: ServerSpec | Server,
  name: string,
  options: ConnectOptions,
): Promise<JsonObject> {
  const capabilities = withExtensions(options.capabilities, LISTING_EXTENSIONS);
  return withClient(runtime, server, { ...options, capabilities }, async (client) => {
    const tool = await findListed(client, 'tools', name);
    if (tool) return tool;
    if (client.declares('tools'))
      throw new Failure('protocol', msg`The tool ${name} is not in the part of the list that could be read.`);
    throw new Failure('usage', msg`The server has no tool named ${name}.`, {
      hint: msg`It declares no tools. Leave the name out to see what it has.`,
    });
  });
}

export async function catalogOf(client: Client): Promise<Catalog> {
  const lists = await listEverything(client);
  return {
    server: client.server,
    version: client.version,
    listings: {
      tools: lists.tools.items,
      resources: lists.resources.items,
      resourceTemplates: lists.resourceTemplates.items,
      prompts: lists.prompts.items,
    },
    problems: Object.values(lists).flatMap(({ problem }) => problem ?? []),
  };
}
