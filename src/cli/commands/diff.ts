import { existsSync } from 'node:fs';
import { Failure } from '../../base/failure.ts';
import { writeTextFile } from '../../base/files.ts';
import { groupBy } from '../../base/group-by.ts';
import { msg } from '../../base/text.ts';
import { type DriftExtras, driftRules, pairContracts } from '../../contract/drift/rules.ts';
import { snapshotText } from '../../contract/snapshot.ts';
import { safetyFindings } from '../../lint/lint.ts';
import { eraOfRequest } from '../../protocol/era.ts';
import { targetOf } from '../../protocol/message.ts';
import { runRules } from '../../report/report.ts';
import type { RecordedCall, RecordedCalls } from '../../trace/recorded-calls.ts';
import type { Command } from '../command.ts';
import type { Context } from '../context.ts';
import { anyText, repeatable, toggle, withDefault } from '../flag.ts';
import { DEFAULT_SNAPSHOT, findSnapshot, type Loaded, loadCalls, loadContract } from '../load-contract.ts';
import { noteReplacement } from '../replacing.ts';
import { savedTarget, type Target, takeTargets } from '../target.ts';
import { giveVerdict, VERDICT_FLAGS } from '../verdict.ts';
import { CLIENT_FLAGS } from '../with-client.ts';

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

export const command: Command = {
  usage: '[OLD] NEW',
  flags: [snapshotFlag, updateFlag, usageFlag, ...VERDICT_FLAGS, ...CLIENT_FLAGS],
  examples: [
    'diff "node server.js"',
    'diff --update -- node server.js',
    'diff old.json new.json --usage session.jsonl',
    'diff monday.jsonl friday.jsonl --markdown',
  ],
  async run(context) {
    const [old, current, updated = old.name] = await takeSides(context);
    const isUpdate = context.get(updateFlag);
    if (isUpdate && (old.kind !== 'snapshot' || current.kind === 'recording')) {
      throw context.usageFailure(msg`--update needs a snapshot as OLD, and a server or snapshot as NEW.`);
    }
    const code = await giveVerdict(context, async () => {
      const usage = await loadUsage(context);
      const isFirst = isUpdate && old.kind === 'snapshot' && !existsSync(old.path);
      const earlier = isFirst ? undefined : await loadContract(context, old);
      // Capabilities differ by era, so a live server is asked in the era of the recording that it is held against.
      const lastRequest = earlier?.calls?.fromClient.findLast(({ call }) => call.response?.result)?.call
        .request;
      const after = await loadContract(context, current, {
        era: lastRequest && eraOfRequest(lastRequest),
        isPlain: !isUpdate && earlier?.contract.unknownToolFields !== undefined,
      });
      const before = earlier ?? after;
      const pair = await pairContracts(before.contract, after.contract, {
        usage,
        ...extrasOf(before, after),
      });
      const report = await runRules(driftRules, pair);
      if (isUpdate) {
        noteReplacement(context, updated, 'snapshot');
        await writeTextFile(updated, snapshotText(after.contract));
      }
      return {
        target: `${old.name} → ${current.name}`,
        report,
        file: after.file ?? before.file,
        isAccepted: isUpdate,
      };
    });
    if (isUpdate) context.note(msg`Accepted, and wrote ${updated}`);
    return code;
  },
};

async function takeSides(context: Context): Promise<[old: Target, current: Target, updated?: string]> {
  const [first, second, extra] = await takeTargets(context);
  if (!first || extra)
    throw context.usageFailure(
      msg`Give one or two sides. A server's command needs quotes around it, or -- before it.`,
    );
  if (second) return [first, second];
  const path = context.has(snapshotFlag) ? context.get(snapshotFlag) : findSnapshot(context);
  if (!existsSync(path) && !context.get(updateFlag)) {
    throw new Failure('input', msg`There is no ${path} to compare with.`, {
      hint: msg`Write it with mcptap snapshot SERVER, or give OLD too.`,
    });
  }
  // Another tool's snapshot that was only found is never written to.
  return [savedTarget(path), first, context.get(snapshotFlag)];
}

function toolCalls(calls: readonly RecordedCall[]): RecordedCall[] {
  return calls.filter(({ call }) => call.request.method === 'tools/call');
}

async function loadUsage(context: Context): Promise<DriftExtras['usage']> {
  const paths = context.get(usageFlag);
  const recordings = await Promise.all(
    paths.map(async (path) => {
      const { current } = await loadCalls(context, path);
      return toolCalls(current).map(({ call: { request }, line }) => ({
        tool: targetOf(request) ?? '',
        arguments: request.params.arguments,
        where: `${path}:${line}`,
      }));
    }),
  );
  return paths.length > 0 ? recordings.flat() : undefined;
}

function extrasOf(before: Loaded, after: Loaded): DriftExtras {
  return {
    safetyFindings: { before: safetyFindings(before.contract), after: safetyFindings(after.contract) },
    latencies: before.calls &&
      after.calls && { before: latenciesOf(before.calls), after: latenciesOf(after.calls) },
  };
}

function latenciesOf({ current }: RecordedCalls): Map<string, number[]> {
  // A format without times has every call at 0.
  const answered = toolCalls(current).filter(
    ({ call }) => call.response?.result !== undefined && call.sentAt + (call.latencyMs ?? 0) > 0,
  );
  const byTool = groupBy(answered, ({ call }) => targetOf(call.request) ?? '');
  return new Map([...byTool].map(([tool, calls]) => [tool, calls.map(({ call }) => call.latencyMs ?? 0)]));
}
