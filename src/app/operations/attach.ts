import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { Failure } from '../../core/base/failure.ts';
import { sameJson } from '../../core/base/json-write.ts';
import { english, msg, type Text } from '../../core/base/text.ts';
import { withoutTap, withTap } from '../../features/client-configs/attach/rewrite.ts';
import { backupPath, readBackup } from '../../features/client-configs/attach/save.ts';
import { isKnownAsMcptap, tapWords } from '../../features/client-configs/attach/tap-words.ts';
import type { ClientSpec } from '../../features/client-configs/clients/client-spec.ts';
import { isCommandLine } from '../../features/client-configs/entries/resolve-entry.ts';
import type { ServerEntry } from '../../features/client-configs/entries/server-entry.ts';
import type { ConfigFile } from '../../features/client-configs/files/config-file.ts';
import { fileIssues } from '../../features/client-configs/files/file-issues.ts';
import type { Runtime } from '../runtime.ts';
import type { Change, ConfigEdit, NoEdit } from '../servers/config-edit.ts';
import { entryToEdit, planEdit } from '../servers/config-edit.ts';
import { type EditsOfAll, planEditsOfAll } from '../servers/edit-all.ts';

export interface AttachOptions {
  readonly client?: ClientSpec | undefined;
  /** The words that run this mcptap, with absolute paths. */
  readonly self: readonly string[];
}

/** Plans the edit that puts a tap in front of a client's server. */
export async function attach(
  runtime: Runtime,
  typed: string,
  { client, self }: AttachOptions,
): Promise<ConfigEdit | NoEdit> {
  const entry = await entryToEdit(runtime, typed, client);
  const refusal = refusalOf(entry);
  if (refusal) throw refusal;
  if (hasCurrentTap(entry, self)) return { entry, reason: msg`${entry.name} is already attached.` };
  expectKnownName(self);
  const change = await attaching(runtime, entry, entry.file, self);
  for (const warning of warningsAbout(runtime, entry)) runtime.note(warning);
  const nextStep = msg`Restart ${entry.client.name} and use the server. Then mcptap show reads the recording, and mcptap detach takes the tap out.`;
  return planEdit(runtime, entry, change, nextStep);
}

/** The same for every stdio server that a client starts. */
export function attachAll(runtime: Runtime, { client, self }: AttachOptions): Promise<EditsOfAll> {
  expectKnownName(self);
  const noted = new Set<string>();
  return planEditsOfAll(runtime, {
    client,
    concerns: () => true,
    async change(entry, file) {
      const { name, whyOff } = entry;
      const refusal = refusalOf(entry)?.text;
      if (refusal) return { status: 'skipped', entry, reason: refusal };
      if (hasCurrentTap(entry, self))
        return { status: 'unchanged', entry, reason: msg`${name} is already attached.` };
      if (whyOff)
        return {
          status: 'skipped',
          entry,
          reason: msg`${entry.client.name} does not start @${name}. ${whyOff}`,
        };
      const change = await attaching(runtime, entry, file, self);
      for (const warning of warningsAbout(runtime, entry)) {
        if (!noted.has(english(warning))) runtime.note(warning);
        noted.add(english(warning));
      }
      return change;
    },
  });
}

function expectKnownName(self: readonly string[]): void {
  if (isKnownAsMcptap(self)) return;
  throw new Failure(
    'usage',
    msg`mcptap runs as ${self.join(' ')}, and detach would not recognise it by that name.`,
    {
      hint: msg`Rename the file to mcptap, or to a name such as mcptap-2.`,
    },
  );
}

function refusalOf({ name, client, definition, file, whyUnread }: ServerEntry): Failure | undefined {
  if (whyUnread) {
    return new Failure('usage', msg`${name} in ${file.path} cannot be attached. ${whyUnread}`, {
      hint: msg`mcptap discover --client ${client.id} lists the servers that it uses.`,
    });
  }
  const [mistake] = definition.mistakes;
  if (mistake)
    return new Failure('input', msg`${name} in ${file.path} cannot be attached. ${mistake}`, {
      hint: msg`Correct the entry first.`,
    });
  if (definition.transport === 'stdio') return undefined;
  return new Failure(
    'usage',
    msg`${name} is not a stdio server, so it has no command to put the tap in front of.`,
    {
      hint: msg`For an HTTP server, run mcptap watch @${name} --listen 8080 and point the client at that address.`,
    },
  );
}

function hasCurrentTap(entry: ServerEntry, self: readonly string[]): boolean {
  const { tap } = entry.definition;
  // An upgrade of Node, or a move of mcptap, leaves a tap that no longer starts.
  const hasMoved = tap.slice(0, 2).some((word) => isAbsolute(word) && !existsSync(word));
  // Earlier releases did not give the tap its entry's name.
  const lacksName = sameJson(tap, tapWords(self, isCommandLine(entry)));
  return tap.length > 0 && !hasMoved && !lacksName;
}

async function attaching(
  { state }: Runtime,
  entry: ServerEntry,
  file: ConfigFile,
  self: readonly string[],
): Promise<Change> {
  const isAttached = entry.definition.tap.length > 0;
  const plain = isAttached ? await withoutTap({ ...entry, file }, await readBackup(state.path, entry)) : file;
  const tap = tapWords(self, isCommandLine(entry), entry.name);
  return {
    file: await withTap(entry, plain, tap),
    tap,
    backup: { path: backupPath(state.path, entry, 'attach'), file: isAttached ? plain : entry.file },
  };
}

function warningsAbout({ host }: Runtime, entry: ServerEntry): Text[] {
  const { name, client, definition, scope, whyOff, plugin } = entry;
  const warnings = fileIssues(entry.file, client).map(({ message }) => message);
  if (whyOff) warnings.push(msg`${client.name} does not start @${name}. ${whyOff}`);
  if (plugin) warnings.push(msg`The file belongs to ${plugin.name}, whose next update will remove the tap.`);
  if (scope === 'project')
    warnings.push(msg`The entry will hold paths of this machine, so detach it before you commit the file.`);
  if (host.env.MCPTAP_HOME && definition.env.MCPTAP_HOME === undefined)
    warnings.push(
      msg`Most clients do not pass MCPTAP_HOME on. Add it to the entry's env to have the recordings there.`,
    );
  return warnings;
}
