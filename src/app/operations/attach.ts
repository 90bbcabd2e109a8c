import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { Failure } from '../../core/base/failure.ts';
import { msg } from '../../core/base/text.ts';
import { withoutTap, withTap } from '../../features/client-configs/attach/rewrite.ts';
import { backupPath, readBackup } from '../../features/client-configs/attach/save.ts';
import { isKnownAsMcptap, tapWords } from '../../features/client-configs/attach/tap-words.ts';
import type { ClientSpec } from '../../features/client-configs/clients/client-spec.ts';
import { isCommandLine } from '../../features/client-configs/entries/resolve-entry.ts';
import { fileIssues } from '../../features/client-configs/files/file-issues.ts';
import type { Runtime } from '../runtime.ts';
import type { ConfigEdit, NoEdit } from '../servers/config-edit.ts';
import { entryToEdit, planEdit } from '../servers/config-edit.ts';

export interface AttachOptions {
  readonly client?: ClientSpec | undefined;
  /** The words that run this mcptap, with absolute paths. */
  readonly self: readonly string[];
}

/** Plans the edit that puts a tap in front of a client's server. */
export async function attach(
  runtime: Runtime,
  typed: string,
  options: AttachOptions,
): Promise<ConfigEdit | NoEdit> {
  const { host, state, note } = runtime;
  const entry = await entryToEdit(runtime, typed, options.client);
  const { name, client, definition, scope } = entry;
  if (entry.whyUnread) {
    throw new Failure('usage', msg`${name} in ${entry.file.path} cannot be attached. ${entry.whyUnread}`, {
      hint: msg`mcptap discover --client ${client.id} lists the servers that it uses.`,
    });
  }
  const [mistake] = definition.mistakes;
  if (mistake)
    throw new Failure('input', msg`${name} in ${entry.file.path} cannot be attached. ${mistake}`, {
      hint: msg`Correct the entry first.`,
    });
  if (definition.transport !== 'stdio') {
    throw new Failure(
      'usage',
      msg`${name} is not a stdio server, so it has no command to put the tap in front of.`,
      {
        hint: msg`For an HTTP server, run mcptap watch @${name} --listen 8080 and point the client at that address.`,
      },
    );
  }
  const isAttached = definition.tap.length > 0;
  // An upgrade of Node, or a move of mcptap, leaves a tap that no longer starts.
  const isStale = definition.tap.slice(0, 2).some((word) => isAbsolute(word) && !existsSync(word));
  if (isAttached && !isStale) return { entry, reason: msg`${name} is already attached.` };
  const plain = isAttached ? await withoutTap(entry, await readBackup(state.path, entry)) : entry.file;
  const tap = tapWords(options.self, isCommandLine(entry));
  if (!isKnownAsMcptap(options.self)) {
    throw new Failure(
      'usage',
      msg`mcptap runs as ${options.self.join(' ')}, and detach would not recognise it by that name.`,
      { hint: msg`Rename the file to mcptap, or to a name such as mcptap-2.` },
    );
  }
  const file = await withTap(entry, plain, tap);
  for (const { message } of fileIssues(entry.file, client)) note(message);
  if (entry.whyOff) note(msg`${client.name} does not start @${name}. ${entry.whyOff}`);
  if (entry.plugin)
    note(msg`The file belongs to ${entry.plugin.name}, whose next update will remove the tap.`);
  if (scope === 'project')
    note(msg`The entry will hold paths of this machine, so detach it before you commit the file.`);
  if (host.env.MCPTAP_HOME && definition.env.MCPTAP_HOME === undefined)
    note(
      msg`Most clients do not pass MCPTAP_HOME on. Add it to the entry's env to have the recordings there.`,
    );
  return planEdit(runtime, entry, {
    file,
    tap,
    backup: { path: backupPath(state.path, entry, 'attach'), file: plain },
    nextStep: msg`Restart ${client.name} and use the server. Then mcptap show reads the recording, and mcptap detach takes the tap out.`,
  });
}
