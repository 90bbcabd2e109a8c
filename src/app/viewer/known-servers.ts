import { Failure } from '../../core/base/failure.ts';
import { asString, at, objectsIn } from '../../core/base/json.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { joinWords } from '../../core/base/shell-words.ts';
import { withoutPlaceholders } from '../../core/trace/placeholder.ts';
import { shortestNameOf } from '../../features/client-configs/entries/names.ts';
import type { RowIndex } from '../../features/viewer/index/row-index.ts';
import { NONE } from '../../features/viewer/index/row-table.ts';
import type { KnownServer, NamedPeer } from '../../features/viewer/shapes.ts';
import type { Runtime } from '../runtime.ts';
import { scanAll } from '../servers/configured-entries.ts';
import { inspectEntry } from '../servers/named-server.ts';
import type { Source } from './source.ts';

const MAX_SERVERS = 100;
const CONFIG_KEPT_MS = 15_000;

const lastLooks = new WeakMap<Runtime, { at: number; servers: Promise<ConfiguredServer[]> }>();

/** The servers that some sources talked to, each with the tools that it listed last. */
export async function knownServers(runtime: Runtime, sources: readonly Source[]): Promise<KnownServer[]> {
  const known = new Map<string, KnownServer>();
  const entries = sources.length > 0 ? await recentlyConfigured(runtime) : [];
  for (const source of sources) {
    for (const peer of source.index.table.peers) {
      const server = serverOf(source, peer, entries);
      if (server === '' || known.size >= MAX_SERVERS) continue;
      const before = known.get(server);
      const tools = before?.tools.length ? before.tools : listedTools(source.index, peer.address);
      known.set(server, { name: peer.name ?? server, server, address: peer.address, tools });
    }
  }
  return [...known.values()];
}

interface ConfiguredServer {
  readonly name: string;
  readonly reference: string;
  readonly address: string;
}

/**
 * A SERVER for a recorded peer. A recording holds no variables, folder or secrets, so a running session or a
 * configured entry with the same command or URL is the better way there.
 */
function serverOf(
  source: Source,
  { name, address }: NamedPeer,
  entries: readonly ConfiguredServer[],
): string {
  if (source.sessionName) return `@${source.sessionName}`;
  const same = entries.filter((entry) => entry.address === withoutPlaceholders(address));
  const named = same.filter((entry) => entry.name === name);
  const [entry] = named.length > 0 ? named : same.length === 1 ? same : [];
  return entry?.reference ?? address;
}

/** A page asks every few seconds while a tap runs, and each look reads every client's config. */
function recentlyConfigured(runtime: Runtime): Promise<ConfiguredServer[]> {
  const last = lastLooks.get(runtime);
  if (last && performance.now() - last.at < CONFIG_KEPT_MS) return last.servers;
  const servers = configuredServers(runtime);
  lastLooks.set(runtime, { at: performance.now(), servers });
  return servers;
}

async function configuredServers(runtime: Runtime): Promise<ConfiguredServer[]> {
  try {
    const { entries } = await scanAll(runtime);
    return entries.map((entry) => {
      const { url, words } = inspectEntry(runtime, entry, {});
      const address =
        url === undefined ? joinWords(runtime.redactor.words(words)) : runtime.redactor.url(url);
      return {
        name: entry.name,
        reference: `@${shortestNameOf(entry, entries)}`,
        address: withoutPlaceholders(address),
      };
    });
  } catch (error) {
    if (error instanceof Failure) return [];
    throw error;
  }
}

/** The pages of the last listing, from the last back to the one that was asked for without a cursor. */
function listedTools(index: RowIndex, address: string): string[] {
  const { table } = index;
  const tools = new Map<string | undefined, string>();
  for (let row = index.count - 1; row >= 0; row--) {
    const { method, status } = table.traits(row);
    if (method !== 'tools/list' || status !== 'ok' || table.answer(row) === NONE) continue;
    if (table.peerOf(row).address !== address) continue;
    const [request, answer] = [table.opener(row), table.answer(row)].map(
      (entry) => index.read(entry)?.message?.body,
    );
    for (const tool of objectsIn(at(answer, 'result', 'tools')).reverse())
      tools.set(asString(tool.name), writeJson(tool));
    if (at(request, 'params', 'cursor') === undefined) break;
  }
  return [...tools.values()].reverse();
}
