import { statSync } from 'node:fs';
import { didYouMean } from '../../core/base/did-you-mean.ts';
import { Failure } from '../../core/base/failure.ts';
import { isSameFileAt } from '../../core/base/files.ts';
import { firstFew, msg } from '../../core/base/text.ts';
import { fold } from '../../core/trace/filter/words.ts';
import { isFile } from '../../net/transport/stdio/find-program.ts';
import type { Runtime } from '../runtime.ts';
import { describeRecording, nameFromPath } from './describe-recording.ts';
import { type ListedRecording, listRecordings } from './list-recordings.ts';
import { overlap, type Run, runsOf } from './runs.ts';

const MAX_NAMED_SERVERS = 8;

export interface NamedRecording {
  readonly path: string;
  /** The name of its first server. It comes from the traffic, so it needs `runtime.clean` before it is shown. */
  readonly server: string;
}

export interface FindOptions {
  /** No operand means all of the latest run, and `@name` each launch of that server in its latest run. */
  readonly wholeRun?: boolean | undefined;
  readonly skipsFailedTests?: boolean | undefined;
}

/**
 * The recordings that operands stand for, each once, and at least one. An operand is a file, `@name` or
 * `@client:name`. Without `wholeRun`, a name means the server's newest recording, and no operand the newest of all.
 * Each file that it chose itself is noted. What was sent from the viewer is found only by its path.
 */
export async function findRecordings(
  runtime: Runtime,
  operands: readonly string[],
  { wholeRun = false, skipsFailedTests = false }: FindOptions = {},
): Promise<[NamedRecording, ...NamedRecording[]]> {
  const needsList = operands.length === 0 || operands.some(isName);
  const listed = (needsList ? await listRecordings(runtime) : []).filter(
    ({ isFailedTest, isSent }) => !isSent && !(skipsFailedTests && isFailedTest),
  );
  const found: NamedRecording[] = operands.length === 0 ? latest(runtime, listed, wholeRun) : [];
  for (const operand of operands) {
    const some = isName(operand) ? named(runtime, listed, operand, wholeRun) : [await ofFile(operand)];
    found.push(...some.filter(({ path }) => !found.some((other) => isSameFileAt(path, other.path))));
  }
  const [first, ...rest] = found;
  if (first) return [first, ...rest];
  throw new Failure('input', msg`There is no recording in ${runtime.state.path} yet.`, {
    hint: msg`Name a file, or make a recording with mcptap watch.`,
  });
}

/** The recordings of the server that `@name` or `@client:name` stands for, in the order given. */
export function recordingsNamed(
  { state }: Runtime,
  listed: readonly ListedRecording[],
  operand: string,
): ListedRecording[] {
  const typed = operand.replace(/^@/, '');
  const [, client = '', server = ''] = /^([^:]+):(.+)$/.exec(fold(typed)) ?? [];
  const isOfClient = (each: ListedRecording): boolean =>
    client !== '' && fold(each.client ?? '').includes(client);
  const meanings: ((each: ListedRecording) => boolean)[] = [
    (each) => each.server === typed,
    (each) => fold(each.server) === fold(typed),
    (each) => each.otherNames.map(fold).includes(fold(typed)),
    (each) => isOfClient(each) && [each.server, ...each.otherNames].map(fold).includes(server),
  ];
  const found = meanings.map((isMeant) => listed.filter(isMeant)).find(({ length }) => length > 0);
  if (found) return found;
  const names = [...new Set(listed.map((each) => `@${each.server}`))];
  throw new Failure('input', msg`There is no recording of a server named ${typed} in ${state.path}.`, {
    hint:
      didYouMean(`@${typed}`, names, 3) ??
      msg`mcptap recordings lists them. To record a client's server, use mcptap attach.`,
  });
}

function isName(operand: string): boolean {
  return operand.startsWith('@') && !isFile(operand);
}

/** A look at a pipe would take from it what its reader needs. */
async function ofFile(path: string): Promise<NamedRecording> {
  if (!isFile(path)) return { path, server: nameFromPath(path) };
  const { size, mtimeMs } = statSync(path);
  return describeRecording({ path, size, changedAt: mtimeMs });
}

function latest(runtime: Runtime, listed: readonly ListedRecording[], wholeRun: boolean): NamedRecording[] {
  // A listener that no client has reached leaves a file without events, which must not stand for the latest run.
  const [run, ...others] = wholeRun ? runsOf(listed.filter(({ hasEvents }) => hasEvents)) : [];
  const [newest] = run ?? listed;
  if (run && run.length > 1) noteReading(runtime, run);
  else if (newest) runtime.note(msg`Reading the newest recording, ${newest.path}`);
  const beside = new Set(
    others.flatMap((other) => (run && overlap(run, other) ? other : [])).map(({ server }) => server),
  );
  if (beside.size > 0) {
    const names = firstFew([...beside], MAX_NAMED_SERVERS, (name) => `@${name}`);
    runtime.note(
      msg`At the same time another client ran ${names}, which is left out. mcptap recordings lists every run.`,
    );
  }
  return [...(run ?? listed.slice(0, 1))];
}

function named(
  runtime: Runtime,
  listed: readonly ListedRecording[],
  operand: string,
  wholeRun: boolean,
): Run {
  const its = recordingsNamed(runtime, listed, operand);
  const run = wholeRun ? runsOf(listed).find((each) => each.some((one) => one === its[0])) : undefined;
  const chosen = run?.filter((each) => its.includes(each)) ?? its.slice(0, 1);
  noteReading(runtime, chosen);
  return chosen;
}

function noteReading({ note }: Runtime, recordings: Run): void {
  for (const { server, path } of recordings) note(msg`Reading the recording of ${server}, ${path}`);
}
