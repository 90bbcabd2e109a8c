import { Failure } from '../../core/base/failure.ts';
import type { JsonObject } from '../../core/base/json.ts';
import { members, stringsIn } from '../../core/base/json.ts';
import type { Text } from '../../core/base/text.ts';
import { msg } from '../../core/base/text.ts';
import type { Contract, Listing } from '../../core/contract/contract.ts';
import { modernOnlyOutputs, nonObjectOutputs } from '../../core/contract/output-roots.ts';
import { differingParts, usesExtensions } from '../../core/contract/plain-view.ts';
import { redactContract } from '../../core/contract/redact-contract.ts';
import type { Era } from '../../core/protocol/era.ts';
import { eraOfVersion, legacy, modern } from '../../core/protocol/era.ts';
import { LISTING_EXTENSIONS, withExtensions } from '../../core/protocol/extensions.ts';
import { LISTS } from '../../core/protocol/methods.ts';
import type { Client } from '../../net/client/client.ts';
import { listSkills, readApps, readSkillFiles } from '../../net/client/extension-listing.ts';
import { listAll, listEverything } from '../../net/client/listing.ts';
import type { Server } from '../../net/transport/server-address.ts';
import type { Runtime } from '../runtime.ts';
import type { ConnectOptions } from '../servers/open-server.ts';
import { withClient } from '../servers/open-server.ts';

/** Some servers list more tools to a client that can do more. */
const EVERYTHING = { elicitation: { form: {}, url: {} }, roots: {}, sampling: {} };

type ListedContract = Contract & { readonly tools: Listing; readonly resources: Listing };

/** How to ask a live server, so that its answers can be compared with a file's. */
export interface ContractOptions extends ConnectOptions {
  /** Used if the server speaks it. */
  readonly preferredEra?: Era | undefined;
  /** Declare no capabilities, as other tools do when they take a snapshot. */
  readonly isPlain?: boolean | undefined;
  /** It will be kept, and later compared with what any client was shown. */
  readonly isForSnapshot?: boolean | undefined;
  /** The contract that it will be compared with. Only the extensions that were declared for that are declared. */
  readonly baseline?: Contract | undefined;
  readonly readsSkillFiles?: boolean | undefined;
  /** Hears why a list is not whole, which is otherwise a failure. */
  readonly onIncomplete?: ((problem: Text) => void) | undefined;
}

/** A live server's contract, without its secrets. */
export async function liveContract(
  runtime: Runtime,
  server: Server,
  options: ContractOptions,
): Promise<Contract> {
  const { protocolVersion, preferredEra, isPlain, isForSnapshot, baseline, onIncomplete = refuse } = options;
  const declared = isPlain ? {} : EVERYTHING;
  const chosen = options.capabilities?.extensions;
  // A session's handshake has fixed what its server lists, so no other view can be had there.
  const fixed =
    eraOfVersion(server.protocolVersion ?? '') === legacy ? server.session?.capabilities : undefined;
  const capabilities =
    fixed ??
    withExtensions(
      { ...declared, extensions: chosen },
      baseline ? (baseline.clientExtensions ?? []) : LISTING_EXTENSIONS,
    );
  const extensions = members(capabilities.extensions).map(([id]) => id);
  const { client, shown } = await withClient(
    runtime,
    server,
    { ...options, capabilities },
    async (client) => {
      const listed = await listedBy(client, onIncomplete);
      return { client, shown: { ...(await extensionParts(client, listed, options)), ...listed } };
    },
  );

  /** A further connection, without extensions. What it cannot find out is simply unknown. */
  const tryIn = <T>(
    era: Era,
    capabilities: JsonObject,
    work: (client: Client) => Promise<T>,
  ): Promise<T | undefined> =>
    fixed
      ? Promise.resolve(undefined)
      : withClient(
          runtime,
          server,
          { ...options, capabilities, era, preferredEra: undefined, isQuiet: true },
          work,
        ).catch((error: unknown) => {
          if (error instanceof Failure && error.kind !== 'interrupted') return undefined;
          throw error;
        });
  const plainTools = isForSnapshot
    ? await tryIn(client.era, {}, (plain) => listAll(plain, LISTS[0]))
    : undefined;
  const mayShowOther =
    extensions.length > 0 && (chosen || usesExtensions(shown) || baseline?.withoutExtensions);
  const shownWithout = mayShowOther
    ? await tryIn(client.era, declared, (plain) => listedBy(plain, refuse))
    : undefined;
  // One revision that was asked for says nothing about the others.
  const knowsVersions = (protocolVersion ?? server.protocolVersion) === undefined && !preferredEra;
  // A modern server does not say whether it also takes the handshake.
  const olderVersions =
    knowsVersions && client.era === modern ? await tryIn(legacy, {}, async ({ version }) => [version]) : [];
  const modernTools = client.era === modern ? shown.tools.items : undefined;
  // Older clients refuse an output schema that is not an object's, so it matters what they are shown in its place.
  const legacyTools =
    olderVersions?.length && nonObjectOutputs(modernTools).length > 0
      ? await tryIn(legacy, {}, (older) => listAll(older, LISTS[0]))
      : undefined;
  const contract: Contract = {
    ...shown,
    clientCapabilities: Object.keys(fixed ? EVERYTHING : declared),
    clientExtensions: extensions,
    capableOnlyTools: plainTools?.complete
      ? namesMissingFrom(plainTools.items, [...shown.tools.items, ...(shownWithout?.tools.items ?? [])])
      : undefined,
    modernOnlyOutputs: modernOnlyOutputs(modernTools, legacyTools?.items),
    withoutExtensions: shownWithout && differingParts(shownWithout, shown),
    protocolVersions: knowsVersions ? [client.version, ...(olderVersions ?? [])] : undefined,
  };
  return redactContract(contract, runtime.redactor);
}

async function listedBy(client: Client, onIncomplete: (problem: Text) => void): Promise<ListedContract> {
  const lists = await listEverything(client);
  for (const { problem } of Object.values(lists)) if (problem) onIncomplete(problem);
  const { info, instructions = null, capabilities } = client.server;
  return { ...lists, server: info, instructions, capabilities };
}

/** What the baseline does not hold cannot be compared, and is not asked for. */
async function extensionParts(
  client: Client,
  { tools, resources }: ListedContract,
  { baseline, readsSkillFiles }: ContractOptions,
): Promise<Contract> {
  const apps = !baseline || baseline.apps ? await readApps(client, tools.items, resources.items) : undefined;
  const skills = !baseline || baseline.skills ? await listSkills(client) : undefined;
  const skillFiles = skills && readsSkillFiles ? await readSkillFiles(client, skills) : undefined;
  return { apps, skills, skillFiles };
}

function refuse(problem: Text): never {
  throw new Failure('protocol', msg`The server's contract cannot be read whole. ${problem}`, {
    hint: msg`See what it does list with mcptap ls.`,
  });
}

function namesMissingFrom(some: readonly JsonObject[], all: readonly JsonObject[]): string[] {
  const shown = new Set(some.map(({ name }) => name));
  return [...new Set(stringsIn(all.map(({ name = null }) => name)))].filter((name) => !shown.has(name));
}
