import { existsSync } from 'node:fs';
import { Failure } from '../base/failure.ts';
import { readTextFile } from '../base/files.ts';
import { msg } from '../base/text.ts';
import { listEverything } from '../client/listing.ts';
import type { Contract } from '../contract/contract.ts';
import { recordedContract } from '../contract/recorded-contract.ts';
import { redactContract } from '../contract/redact-contract.ts';
import { parseSnapshot } from '../contract/snapshot.ts';
import { type Era, legacy, modern } from '../protocol/era.ts';
import { RecordedCalls } from '../trace/recorded-calls.ts';
import type { Context } from './context.ts';
import { readEvents } from './read-events.ts';
import type { Server } from './resolve-server.ts';
import type { Target } from './target.ts';
import { versionFlag, withClient } from './with-client.ts';

export const DEFAULT_SNAPSHOT = 'mcptap.contract.json';
/** Where mcpgaze and mcp-cassette keep theirs. */
const PEER_SNAPSHOTS = ['mcpgaze.baseline.json', 'mcp-contract.snapshot.json'];

/** Some servers list more tools to a client that can do more. */
const EVERYTHING = { elicitation: { form: {}, url: {} }, roots: {}, sampling: {} };

export interface Loaded {
  readonly contract: Contract;
  /** Of a recording. */
  readonly calls?: RecordedCalls | undefined;
  /** Of a snapshot or recording. A recording's text is not kept. */
  readonly file?: { readonly path: string; readonly text: string } | undefined;
}

/** How to ask a live server, so that its answers can be compared with a file's. */
export interface Asking {
  /** Used if the server speaks it. */
  readonly era?: Era | undefined;
  /** Declare no capabilities, as other tools do when they take a snapshot. */
  readonly isPlain?: boolean | undefined;
}

/** The snapshot of this folder: ours, or else one that another tool left. */
export function findSnapshot({ note }: Context): string {
  const path = [DEFAULT_SNAPSHOT, ...PEER_SNAPSHOTS].find((each) => existsSync(each)) ?? DEFAULT_SNAPSHOT;
  if (path !== DEFAULT_SNAPSHOT) note(msg`There is no ${DEFAULT_SNAPSHOT}, so ${path} is used.`);
  return path;
}

export async function loadContract(context: Context, target: Target, asking?: Asking): Promise<Loaded> {
  if (target.kind === 'server') return { contract: await liveContract(context, target.server, asking) };
  if (target.kind === 'recording') {
    const calls = await loadCalls(context, target.path);
    return {
      contract: redactContract(recordedContract(calls.fromClient), context.redactor),
      calls,
      file: { path: target.name, text: '' },
    };
  }
  const text = readTextFile(target.path);
  return {
    contract: redactContract(parseSnapshot(text, target.name), context.redactor),
    file: { path: target.name, text },
  };
}

export async function loadCalls(context: Context, path: string): Promise<RecordedCalls> {
  const calls = new RecordedCalls();
  await readEvents(context, path, (event, line) => calls.add(event, line));
  return calls;
}

export async function liveContract(
  context: Context,
  server: Server,
  { era: preferredEra, isPlain }: Asking = {},
): Promise<Contract> {
  const declared = isPlain ? {} : EVERYTHING;
  const { client, lists } = await withClient(
    context,
    server,
    { capabilities: declared, preferredEra },
    async (client) => ({ client, lists: await listEverything(client) }),
  );
  const [problem] = Object.values(lists).flatMap((list) => list.problem ?? []);
  if (problem)
    throw new Failure('protocol', msg`The server's contract cannot be read whole. ${problem}`, {
      hint: msg`See what it does list with mcptap ls.`,
    });
  const isChosen = context.has(versionFlag) || preferredEra !== undefined;
  const { info, instructions = null, capabilities } = client.server;
  const contract: Contract = {
    ...lists,
    server: info,
    instructions,
    capabilities,
    clientCapabilities: Object.keys(declared),
    // One revision that was asked for says nothing about the others.
    protocolVersions: isChosen
      ? undefined
      : [client.version, ...(client.era === modern ? await handshakeVersion(context, server) : [])],
  };
  return redactContract(contract, context.redactor);
}

/** A modern server does not say whether it also takes the handshake, so a fresh connection tries. */
function handshakeVersion(context: Context, server: Server): Promise<string[]> {
  return withClient(context, server, { era: legacy, isQuiet: true }, async ({ version }) => [version]).catch(
    (error: unknown) => {
      if (error instanceof Failure && error.kind !== 'interrupted') return [];
      throw error;
    },
  );
}
