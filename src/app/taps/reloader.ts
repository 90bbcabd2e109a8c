import { Failure } from '../../core/base/failure.ts';
import type { JsonObject } from '../../core/base/json.ts';
import { mapValues, msg } from '../../core/base/text.ts';
import type { Contract } from '../../core/contract/contract.ts';
import { redactContract } from '../../core/contract/redact-contract.ts';
import { LISTS } from '../../core/protocol/methods.ts';
import type { Finding } from '../../core/report/report.ts';
import type { Tap } from '../../core/trace/tap.ts';
import { readPages } from '../../net/client/listing.ts';
import { type ReadyServer, ReloadingLink } from '../../net/proxy/reload/reloading-link.ts';
import type { Dial } from '../../net/transport/link.ts';
import { dialStdio } from '../../net/transport/stdio/stdio-link.ts';
import type { Launch } from '../../net/transport/system.ts';
import type { Runtime } from '../runtime.ts';
import { restartOnChange } from '../servers/restart-on-change.ts';
import { driftBetween } from '../verdicts/drift-between.ts';

/** Somebody is waiting for the new server, so the old one gets little time. */
const EXIT_GRACE_MS = 500;

export interface ReloadOptions {
  readonly paths: readonly string[];
  /** Hears of a new server that has started, with how its contract differs from the last one's, if that is known. */
  onReloaded(reload: { readonly ms: number; readonly changes: readonly Finding[] | undefined }): void;
  /** Hears of a server that crashed or did not start. The next change is tried all the same. */
  onDown(failure: Failure): void;
}

/** Gives `work` a dial whose servers are restarted under their clients whenever their files change. */
export async function withReloading(
  runtime: Runtime,
  launch: Launch,
  openTap: () => Tap,
  { paths, onReloaded, onDown }: ReloadOptions,
  work: (dial: Dial) => Promise<void>,
): Promise<void> {
  const { host, note, clean } = runtime;
  const links = new Set<ReloadingLink>();
  let contract: Promise<Contract | undefined> = Promise.resolve(undefined);
  const report = (server: ReadyServer, ms: number): void => {
    const listed = contractOf(runtime, server);
    contract = Promise.all([contract, listed]).then(async ([before, after]) => {
      onReloaded({ ms, changes: before && after && (await driftBetween(runtime, before, after)) });
      return after ?? before;
    });
  };
  const restart = async ([changed = '']: readonly string[]): Promise<void> => {
    if (links.size === 0) return;
    note(msg`${changed} changed. Restarting the server.`);
    const began = performance.now();
    const [server] = await Promise.all([...links].map((link) => link.restart()));
    if (server) report(server, performance.now() - began);
  };
  const hold = (): void => {
    for (const link of links) link.hold();
  };
  const done = new AbortController();
  const { ended } = await restartOnChange(runtime, paths, { hold, restart, note }, done.signal);
  try {
    const dial = dialStdio(launch, { system: host, tap: openTap(), note() {}, exitGraceMs: EXIT_GRACE_MS });
    await work((peer) => {
      const link = new ReloadingLink(dial, peer, {
        onOpened(server) {
          contract = contract.then((known) => known ?? contractOf(runtime, server));
        },
        onDown,
        clean: (text) => mapValues(text, clean),
      });
      links.add(link);
      return {
        send: (frame) => link.send(frame),
        close() {
          links.delete(link);
          return link.close();
        },
      };
    });
  } finally {
    done.abort();
    await ended;
  }
}

/** What the server lists to this client. It is unknown if the server is gone before it has said so. */
async function contractOf(
  { redactor }: Runtime,
  { server, exchange }: ReadyServer,
): Promise<Contract | undefined> {
  const { capabilities, instructions = null } = server;
  const listings: [string, { items: JsonObject[]; complete: boolean }][] = [];
  try {
    for (const list of LISTS) {
      const items: JsonObject[] = [];
      const problem =
        capabilities[list.capability] && (await readPages({ exchange, options: { note() {} } }, list, items));
      listings.push([list.key, { items, complete: !problem }]);
    }
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
  return redactContract({ ...Object.fromEntries(listings), capabilities, instructions }, redactor);
}
