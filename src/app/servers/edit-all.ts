import { Failure } from '../../core/base/failure.ts';
import { groupBy } from '../../core/base/group-by.ts';
import type { Text } from '../../core/base/text.ts';
import { saveConfig, writeBackup } from '../../features/client-configs/attach/save.ts';
import type { ClientSpec } from '../../features/client-configs/clients/client-spec.ts';
import { CLIENTS } from '../../features/client-configs/clients/clients.ts';
import type { ServerEntry } from '../../features/client-configs/entries/server-entry.ts';
import type { ConfigFile, FileProblem } from '../../features/client-configs/files/config-file.ts';
import { scanConfigs } from '../../features/client-configs/scan.ts';
import type { Runtime } from '../runtime.ts';
import { type Change, describeChange, type EntryEdit } from './config-edit.ts';
import { machineOf } from './configured-entries.ts';

/** What becomes of one entry. `unchanged` is as it should be already, and `skipped` is not meant to change. */
export type EntryOutcome =
  | ({ readonly status: 'changed' } & EntryEdit)
  | { readonly status: 'unchanged' | 'skipped'; readonly entry: ServerEntry; readonly reason: Text }
  | {
      readonly status: 'failed';
      readonly entry: ServerEntry;
      readonly reason: Text;
      readonly hint?: Text | undefined;
    };

/** Changes to many entries that have not been written yet. */
export interface EditsOfAll {
  readonly outcomes: readonly EntryOutcome[];
  /** Files that could not be read, whose entries are therefore missing. */
  readonly problems: readonly FileProblem[];
  /** Replaces each file once, so it gets all of its changes or none. A file that fails does not stop the others. */
  write(): Promise<EntryOutcome[]>;
}

export interface EditAllOptions {
  readonly client: ClientSpec | undefined;
  concerns(entry: ServerEntry): boolean;
  /** `file` is the entry's file with the changes so far. A `Failure` is that entry's alone. */
  change(entry: ServerEntry, file: ConfigFile): Promise<Change | Exclude<EntryOutcome, EntryEdit>>;
}

interface FilePlan {
  readonly original: ConfigFile;
  readonly outcomes: EntryOutcome[];
  readonly changes: Change[];
}

export async function planEditsOfAll(runtime: Runtime, options: EditAllOptions): Promise<EditsOfAll> {
  const { client, concerns } = options;
  const { entries, problems } = await scanConfigs(client ? [client] : CLIENTS, machineOf(runtime));
  const plans: FilePlan[] = [];
  for (const inFile of groupBy(entries.filter(concerns), ({ file }) => file.realPath).values())
    plans.push(await planFile(runtime, inFile, options));
  return {
    outcomes: plans.flatMap(({ outcomes }) => outcomes),
    problems,
    async write() {
      const written: EntryOutcome[] = [];
      for (const plan of plans) written.push(...(await writeFile(plan)));
      return written;
    },
  };
}

async function planFile(
  runtime: Runtime,
  entries: readonly [ServerEntry, ...ServerEntry[]],
  { change }: EditAllOptions,
): Promise<FilePlan> {
  const plan: FilePlan = { original: entries[0].file, outcomes: [], changes: [] };
  for (const entry of entries) {
    const file = plan.changes.at(-1)?.file ?? plan.original;
    const planned = await change(entry, file).catch((error: unknown) => failed(entry, error));
    if ('status' in planned) plan.outcomes.push(planned);
    else {
      plan.changes.push(planned);
      plan.outcomes.push({ status: 'changed', ...describeChange(runtime, entry, planned) });
    }
  }
  return plan;
}

async function writeFile({ original, outcomes, changes }: FilePlan): Promise<EntryOutcome[]> {
  const last = changes.at(-1);
  try {
    for (const { backup } of changes) await writeBackup(backup.path, backup.file);
    if (last) await saveConfig(original, last.file);
    return outcomes;
  } catch (error) {
    return outcomes.map((each) => (each.status === 'changed' ? failed(each.entry, error) : each));
  }
}

function failed(entry: ServerEntry, error: unknown): Extract<EntryOutcome, { status: 'failed' }> {
  if (!(error instanceof Failure)) throw error;
  return { status: 'failed', entry, reason: error.text, hint: error.hint };
}
