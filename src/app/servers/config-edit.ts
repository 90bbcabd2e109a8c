import { Failure } from '../../core/base/failure.ts';
import type { Text } from '../../core/base/text.ts';
import { msg } from '../../core/base/text.ts';
import { saveConfig, writeBackup } from '../../features/client-configs/attach/save.ts';
import type { ClientSpec } from '../../features/client-configs/clients/client-spec.ts';
import { CLIENTS } from '../../features/client-configs/clients/clients.ts';
import { maskWords } from '../../features/client-configs/entries/masking.ts';
import { findEntry } from '../../features/client-configs/entries/names.ts';
import type { ServerEntry } from '../../features/client-configs/entries/server-entry.ts';
import type { ConfigFile } from '../../features/client-configs/files/config-file.ts';
import { scanConfigs } from '../../features/client-configs/scan.ts';
import type { Runtime } from '../runtime.ts';
import { machineOf } from './configured-entries.ts';

export interface EntryEdit {
  readonly entry: ServerEntry;
  /** The entry's command without its secrets, as it is and as it will be. */
  readonly before: readonly string[];
  readonly after: readonly string[];
  readonly backupPath: string;
}

/** A change to a client's config that has not been written yet. */
export interface ConfigEdit extends EntryEdit {
  readonly nextStep: Text;
  /** Writes the backup, and then the config. */
  write(): Promise<void>;
}

/** There is nothing to change, for this reason. */
export interface NoEdit {
  readonly entry: ServerEntry;
  readonly reason: Text;
}

/** The entry of a client that a name stands for. Of several with that name, a lone one that `isPreferred` is meant. */
export async function entryToEdit(
  runtime: Runtime,
  typed: string,
  client: ClientSpec | undefined,
  isPreferred: (entry: ServerEntry) => boolean = () => false,
): Promise<ServerEntry> {
  const name = typed.replace(/^@/, '');
  const scan = await scanConfigs(client ? [client] : CLIENTS, machineOf(runtime));
  const named = scan.entries.filter((entry) => entry.name === name);
  if (named.length === 0 && Object.hasOwn(runtime.config?.fields.servers ?? {}, name)) {
    throw new Failure('usage', msg`${name} is only in mcptap.json, which no client reads.`, {
      hint: msg`mcptap watch --print-config @${name} prints an entry for a client.`,
    });
  }
  const [only, other] = named.filter(isPreferred);
  return only && !other ? only : findEntry(name, scan);
}

export interface Change {
  readonly file: ConfigFile;
  /** The words that will stand before the server's own. */
  readonly tap: readonly string[];
  readonly backup: { readonly path: string; readonly file: ConfigFile };
}

export function planEdit(runtime: Runtime, entry: ServerEntry, change: Change, nextStep: Text): ConfigEdit {
  return {
    ...describeChange(runtime, entry, change),
    nextStep,
    async write() {
      await writeBackup(change.backup.path, change.backup.file);
      await saveConfig(entry.file, change.file);
    },
  };
}

export function describeChange(runtime: Runtime, entry: ServerEntry, { tap, backup }: Change): EntryEdit {
  const { definition } = entry;
  // The rules of a broken mcptap.json might have masked any word.
  const own = runtime.configFailure ? ['…'] : runtime.redactor.words(maskWords(definition.words));
  return { entry, before: [...definition.tap, ...own], after: [...tap, ...own], backupPath: backup.path };
}
