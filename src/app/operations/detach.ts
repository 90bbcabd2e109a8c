import { msg } from '../../core/base/text.ts';
import { withoutTap } from '../../features/client-configs/attach/rewrite.ts';
import { backupPath, readBackup } from '../../features/client-configs/attach/save.ts';
import type { ClientSpec } from '../../features/client-configs/clients/client-spec.ts';
import type { ServerEntry } from '../../features/client-configs/entries/server-entry.ts';
import type { ConfigFile } from '../../features/client-configs/files/config-file.ts';
import type { Runtime } from '../runtime.ts';
import type { Change, ConfigEdit, NoEdit } from '../servers/config-edit.ts';
import { entryToEdit, planEdit } from '../servers/config-edit.ts';
import { type EditsOfAll, planEditsOfAll } from '../servers/edit-all.ts';

export interface DetachOptions {
  readonly client?: ClientSpec | undefined;
}

/** Plans the edit that takes the tap out of a client's config again. */
export async function detach(
  runtime: Runtime,
  name: string,
  { client }: DetachOptions,
): Promise<ConfigEdit | NoEdit> {
  warnOfConfig(runtime);
  const entry = await entryToEdit(runtime, name, client, isAttached);
  if (!isAttached(entry)) return { entry, reason: msg`${entry.name} is not attached.` };
  const nextStep = msg`Restart ${entry.client.name} to run the server without the tap.`;
  return planEdit(runtime, entry, await detaching(runtime, entry, entry.file), nextStep);
}

/** The same for every entry that is attached. */
export function detachAll(runtime: Runtime, { client }: DetachOptions): Promise<EditsOfAll> {
  warnOfConfig(runtime);
  return planEditsOfAll(runtime, {
    client,
    concerns: isAttached,
    change: (entry, file) => detaching(runtime, entry, file),
  });
}

function warnOfConfig({ configFailure, note }: Runtime): void {
  if (configFailure) note(msg`Warning: ${configFailure.message}`);
}

function isAttached({ definition }: ServerEntry): boolean {
  return definition.tap.length > 0;
}

async function detaching({ state }: Runtime, entry: ServerEntry, file: ConfigFile): Promise<Change> {
  return {
    file: await withoutTap({ ...entry, file }, await readBackup(state.path, entry)),
    tap: [],
    backup: { path: backupPath(state.path, entry, 'detach'), file: entry.file },
  };
}
