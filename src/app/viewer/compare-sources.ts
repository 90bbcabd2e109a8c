import { Failure } from '../../core/base/failure.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { msg, shorten } from '../../core/base/text.ts';
import { formatBytes } from '../../core/base/units.ts';
import type { CallPair, ComparedCall } from '../../features/answer-diff/compare-sessions.ts';
import { shownChange } from '../../features/viewer/changes.ts';
import type * as shapes from '../../features/viewer/shapes.ts';
import { compareRecordings } from '../operations/diff-answers.ts';
import type { Runtime } from '../runtime.ts';
import { keysByLine } from './linked-stats.ts';
import { quietRuntime } from './quiet-runtime.ts';
import type { Source } from './source.ts';

/** A comparison holds every answer of both in memory, and no request is answered while it runs. */
const MAX_BYTES = 32 * 2 ** 20;
const MAX_PREVIEW_LENGTH = 200;

/** What `mcptap diff --answers` finds, with the key of each call's row. */
export async function compareSources(
  runtime: Runtime,
  before: Source,
  after: Source,
): Promise<shapes.Comparison> {
  const large = [before, after].find(({ info }) => (info?.size ?? 0) > MAX_BYTES);
  if (large)
    throw new Failure(
      'input',
      msg`${large.name} is larger than ${formatBytes(MAX_BYTES)}, which is too much to compare here.`,
      {
        hint: msg`Use mcptap diff --answers.`,
      },
    );
  const { pairs, onlyBefore, onlyAfter } = await compareRecordings(
    quietRuntime(runtime),
    before.path,
    after.path,
  );
  const different = pairs.filter(
    ({ changes, answers, isSlower }) => changes.length > 0 || answers || isSlower,
  );
  const earlier = await linker(before, [...different.map((pair) => pair.before), ...onlyBefore]);
  const later = await linker(after, [...different.map((pair) => pair.after), ...onlyAfter]);
  return {
    same: pairs.length - different.length,
    different: different.map((pair) => ({
      before: earlier(pair.before),
      after: later(pair.after),
      changes: changesOf(pair),
      omitted: pair.omitted,
      isApproximate: pair.isApproximate,
      isSlower: pair.isSlower,
    })),
    onlyBefore: onlyBefore.map(earlier),
    onlyAfter: onlyAfter.map(later),
  };
}

async function linker(
  source: Source,
  calls: readonly ComparedCall[],
): Promise<(call: ComparedCall) => shapes.ComparedCall> {
  await source.followed.caughtUp();
  const keys = keysByLine(source.index, new Set(calls.map(({ line }) => line)));
  return ({ name, arguments: given, line, outcome, latencyMs }) => ({
    key: keys.get(line),
    name,
    preview: shorten(given === undefined ? '' : writeJson(given), MAX_PREVIEW_LENGTH),
    outcome,
    latencyMs,
  });
}

function changesOf({ answers, changes }: CallPair): shapes.Change[] {
  return (answers ? [{ kind: 'value' as const, pointer: '', ...answers }] : changes).map(shownChange);
}
