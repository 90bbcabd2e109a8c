import type { ConfigEdit, EntryEdit, NoEdit } from '../../app/servers/config-edit.ts';
import { Failure } from '../../core/base/failure.ts';
import type { JsonObject } from '../../core/base/json.ts';
import { joinWords } from '../../core/base/shell-words.ts';
import { msg, type Text } from '../../core/base/text.ts';
import type { ClientSpec } from '../../features/client-configs/clients/client-spec.ts';
import { CLIENTS } from '../../features/client-configs/clients/clients.ts';
import type { ServerEntry } from '../../features/client-configs/entries/server-entry.ts';
import { escapeLine } from '../view/escape.ts';
import type { Screen } from '../view/screen.ts';
import { saysYes } from './ask-line.ts';
import { clientAmong } from './client-name-flag.ts';
import { type Context, jsonFlag } from './context.ts';
import { SUCCESS } from './exit-codes.ts';
import { optional, toggle } from './flag.ts';
import { yesFlag } from './server-flags.ts';

const clientFlag = optional('--client <name>', msg`look at this client only`, clientAmong(CLIENTS));
const allFlag = toggle('--all', msg`every server of your clients, instead of one NAME`);
export const dryRunFlag = toggle('--dry-run', msg`show the change, and write nothing`);

/** What `attach` and `detach` share. */
export const EDIT_FLAGS = [allFlag, clientFlag, yesFlag, dryRunFlag, jsonFlag];

/** The NAME of the command line, with the client that it is looked for in. With --all there is no name. */
export function takeName(context: Context): { name: string | undefined; client: ClientSpec | undefined } {
  const name = context.get(allFlag) ? context.takeOptional() : context.take('NAME');
  if (context.get(allFlag) && name !== undefined)
    throw context.usageFailure(msg`Give either a NAME or --all.`);
  context.expectNoMore();
  return { name, client: context.get(clientFlag) };
}

/** Shows the change, asks, and writes. */
export async function applyEdit(context: Context, edit: ConfigEdit | NoEdit): Promise<number> {
  const { name, client, file } = edit.entry;
  const subject = subjectOf(edit.entry);
  if ('reason' in edit) {
    if (context.wantsJson) context.printJson({ ...subject, changed: false });
    else context.out.print(context.out.say(edit.reason));
    return SUCCESS;
  }
  const { before, after, backupPath, nextStep } = edit;
  const screen = context.wantsJson ? context.err : context.out;
  screen.print(
    screen.say(msg`${name} in ${file.path} (${client.name}):`),
    ...changeLines(context, screen, edit),
  );
  const isDryRun = context.get(dryRunFlag);
  if (isDryRun) screen.print(screen.say(msg`Nothing was written (--dry-run).`));
  else {
    await expectAgreement(context, msg`Write this change?`);
    await edit.write();
    screen.print(screen.say(msg`Written. The backup is ${backupPath}`), screen.say(nextStep));
  }
  if (context.wantsJson)
    context.printJson({
      ...subject,
      changed: !isDryRun,
      before,
      after,
      backup: isDryRun ? undefined : backupPath,
    });
  return SUCCESS;
}

export function subjectOf({ name, client, file }: ServerEntry): JsonObject {
  return { name, client: client.id, origin: file.path };
}

/** Only the command is shown, because its lines in the file may hold secrets. */
export function changeLines({ host }: Context, { paint }: Screen, { before, after }: EntryEdit): string[] {
  const line = (words: readonly string[]): string => escapeLine(joinWords(words, host.platform));
  return [paint.red(`- ${line(before)}`), paint.green(`+ ${line(after)}`)];
}

export async function expectAgreement(context: Context, question: Text): Promise<void> {
  if (context.get(yesFlag) || (context.isInteractive && (await saysYes(context, question)))) return;
  throw new Failure('usage', msg`The change was not agreed to, so nothing was written.`, {
    hint: msg`Add --yes to write it without a question.`,
  });
}
