import type { EditsOfAll, EntryOutcome } from '../../app/servers/edit-all.ts';
import { groupBy } from '../../core/base/group-by.ts';
import type { JsonObject } from '../../core/base/json.ts';
import { english, joinText, msg, type Text } from '../../core/base/text.ts';
import type { Screen } from '../view/screen.ts';
import { indent } from '../view/table.ts';
import type { Context } from './context.ts';
import { changeLines, dryRunFlag, expectAgreement, subjectOf } from './edit-config.ts';
import { FAILURE_CODES, SUCCESS } from './exit-codes.ts';

/** Shows what becomes of each entry, asks once, and writes. `nextStep` gets the clients whose configs changed. */
export async function applyEdits(
  context: Context,
  edits: EditsOfAll,
  nextStep: (clients: Text) => Text,
): Promise<number> {
  const { clean } = context.runtime;
  const screen = context.wantsJson ? context.err : context.out;
  const isDryRun = context.get(dryRunFlag);
  for (const { message } of edits.problems) context.note(message);
  screen.printAll(planLines(context, screen, edits.outcomes));
  let { outcomes } = edits;
  if (!isDryRun && outcomes.some(({ status }) => status === 'changed')) {
    await expectAgreement(context, msg`Write these changes?`);
    outcomes = await edits.write();
    // The entries of one file fail together, for one reason.
    const unwritten = outcomes.filter((each) => !edits.outcomes.includes(each));
    for (const [first] of groupBy(unwritten, ({ entry }) => entry.file.realPath).values())
      screen.printAll(outcomeLines(context, screen, first));
  }
  const {
    changed = [],
    unchanged = [],
    skipped = [],
    failed = [],
  } = Object.fromEntries(groupBy(outcomes, ({ status }) => status));
  const rest = msg`${unchanged.length} unchanged, ${skipped.length} skipped, ${failed.length} failed`;
  const clients = joinText([...new Set(changed.map(({ entry }) => entry.client.name))]);
  if (outcomes.length === 0)
    screen.print(screen.say(msg`There is no entry to change. mcptap discover lists your clients' servers.`));
  else if (isDryRun)
    screen.print(
      screen.say(msg`Entries: ${changed.length} to change, ${rest}.`),
      screen.say(msg`Nothing was written (--dry-run).`),
    );
  else {
    screen.print(screen.say(msg`Entries: ${changed.length} written, ${rest}.`));
    if (changed.length > 0)
      screen.print(
        screen.say(msg`The backups are in ${context.runtime.state.path}`),
        screen.say(nextStep(clients)),
      );
  }
  if (context.wantsJson)
    context.printJson({
      ok: failed.length === 0,
      entries: outcomes.map((outcome) => outcomeJson(context, outcome)),
      problems: edits.problems.map(({ path, message }) => ({
        origin: path,
        message: english(message, clean),
      })),
    });
  return failed.length > 0 ? FAILURE_CODES.input : SUCCESS;
}

function planLines(context: Context, screen: Screen, outcomes: readonly EntryOutcome[]): string[] {
  return [...groupBy(outcomes, ({ entry }) => entry.file.realPath).values()].flatMap((inFile) => {
    const { file, client } = inFile[0].entry;
    return [
      screen.paint.bold(screen.say(msg`${file.path} (${client.name}):`)),
      ...indent(inFile.flatMap((outcome) => outcomeLines(context, screen, outcome))),
      '',
    ];
  });
}

function outcomeLines(context: Context, screen: Screen, outcome: EntryOutcome): string[] {
  const { paint } = screen;
  const say = (text: Text): string => screen.say(text, context.runtime.clean);
  if (outcome.status === 'changed')
    return [screen.say(msg`${outcome.entry.name}`), ...indent(changeLines(context, screen, outcome))];
  if (outcome.status !== 'failed') return [paint.dim(say(outcome.reason))];
  return [paint.red(`✗ ${say(outcome.reason)}`), ...(outcome.hint ? indent([say(outcome.hint)]) : [])];
}

function outcomeJson(context: Context, outcome: EntryOutcome): JsonObject {
  const { status, entry } = outcome;
  if (outcome.status !== 'changed')
    return {
      ...subjectOf(entry),
      status,
      changed: false,
      reason: english(outcome.reason, context.runtime.clean),
    };
  const { before, after, backupPath } = outcome;
  if (context.get(dryRunFlag))
    return { ...subjectOf(entry), status: 'planned', changed: false, before, after };
  return { ...subjectOf(entry), status, changed: true, before, after, backup: backupPath };
}
