import { existsSync } from 'node:fs';
import { diff } from '../../../app/operations/diff.ts';
import { findSnapshot } from '../../../app/targets/load-contract.ts';
import { savedTarget, type Target } from '../../../app/targets/target.ts';
import { Failure } from '../../../core/base/failure.ts';
import { msg } from '../../../core/base/text.ts';
import { DEFAULT_SNAPSHOT } from '../../../core/contract/default-snapshot.ts';
import { CLIENT_FLAGS, connectOptions } from '../client-flags.ts';
import type { Command, Context } from '../context.ts';
import { declareFlag } from '../declare-flag.ts';
import { anyText, nameOf, repeatable, toggle, withDefault } from '../flag.ts';
import { ignoreFlag } from '../ignore-flag.ts';
import { takeTargets } from '../operands.ts';
import { giveVerdict, VERDICT_FLAGS } from '../verdict.ts';

const snapshotFlag = withDefault(
  '-f, --snapshot <file>',
  msg`OLD, when only NEW is given`,
  anyText,
  DEFAULT_SNAPSHOT,
);
const updateFlag = toggle('--update', msg`accept the change: write NEW to the OLD snapshot, and exit 0`);
const usageFlag = repeatable(
  '--usage <files...>',
  msg`say which calls in these recordings the change would break`,
  anyText,
);

const answersFlag = toggle('--answers', msg`compare the answers in two recordings, call by call`);

export const command: Command = {
  usage: '[OLD] NEW',
  flags: [
    snapshotFlag,
    updateFlag,
    usageFlag,
    answersFlag,
    ignoreFlag,
    ...VERDICT_FLAGS,
    declareFlag,
    ...CLIENT_FLAGS,
  ],
  examples: [
    'diff "node server.js"',
    'diff --update -- node server.js',
    'diff old.json new.json --usage session.jsonl',
    'diff monday.jsonl friday.jsonl --markdown',
    'diff --answers monday.jsonl friday.jsonl --ignore /json/requestCount',
  ],
  async run(context) {
    if (context.get(answersFlag)) return runOnAnswers(context);
    if (context.has(ignoreFlag)) throw context.usageFailure(msg`--ignore needs --answers.`);
    const [old, current, updated = old.name] = await takeSides(context);
    const isUpdate = context.get(updateFlag);
    if (isUpdate && (old.kind !== 'snapshot' || current.kind === 'recording')) {
      throw context.usageFailure(msg`--update needs a snapshot as OLD, and a server or snapshot as NEW.`);
    }
    const options = {
      ...connectOptions(context),
      usage: context.get(usageFlag),
      updatePath: isUpdate ? updated : undefined,
    };
    const code = await giveVerdict(context, (policy) =>
      diff(context.runtime, old, current, { ...options, ...policy }),
    );
    if (isUpdate) context.note(msg`Accepted, and wrote ${updated}`);
    return code;
  },
};

async function runOnAnswers(context: Context): Promise<number> {
  const other = [snapshotFlag, updateFlag, usageFlag].find((flag) => context.has(flag));
  if (other)
    throw context.usageFailure(msg`${nameOf(other)} is about contracts, and does not go with --answers.`);
  const [old, current, ...extra] = context.takeRest();
  if (old === undefined || current === undefined || extra.length > 0 || context.takeTrailing())
    throw new Failure('usage', msg`--answers needs two recordings.`, {
      hint: msg`To compare a recording with a live server, use mcptap verify --exact.`,
    });
  const { runtime } = context;
  const { findRecordings } = await import('../../../app/recordings/find-recordings.ts');
  const { diffAnswers } = await import('../../../app/operations/diff-answers.ts');
  const [before] = await findRecordings(runtime, [old]);
  const [after] = await findRecordings(runtime, [current]);
  const ignored = context.get(ignoreFlag);
  return giveVerdict(context, (policy) =>
    diffAnswers(runtime, before.path, after.path, { ignored, ...policy }),
  );
}

async function takeSides(context: Context): Promise<[old: Target, current: Target, updated?: string]> {
  const [first, second, extra] = await takeTargets(context);
  if (!first || extra)
    throw context.usageFailure(
      msg`Give one or two sides. A server's command needs quotes around it, or -- before it.`,
    );
  if (second) return [first, second];
  const path = context.has(snapshotFlag) ? context.get(snapshotFlag) : findSnapshot(context.runtime);
  if (!existsSync(path) && !context.get(updateFlag)) {
    throw new Failure('input', msg`There is no ${path} to compare with.`, {
      hint: msg`Write it with mcptap snapshot SERVER, or give OLD too.`,
    });
  }
  // Another tool's snapshot that was only found is never written to.
  return [savedTarget(path), first, context.get(snapshotFlag)];
}
