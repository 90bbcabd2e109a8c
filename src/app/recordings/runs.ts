import { groupBy } from '../../core/base/group-by.ts';
import type { ListedRecording } from './list-recordings.ts';

// How long a run may have no server before the next one starts. It depends on what is known of who started them.
const PAUSE_MS = { sameParent: 60_000, unknownParent: 10_000, otherParent: 2000 };

/** The servers that one client started between its own start and its end, in that order. It is never empty. */
export type Run = readonly ListedRecording[];

/** Sorts recordings into runs, the last active first. */
export function runsOf(recordings: readonly ListedRecording[]): Run[] {
  // A parent of one tap may be a shell or a launcher between it and the client. A parent of several is the client.
  const children = groupBy(recordings, ({ parent }) => parent);
  const hasClientAsParent = ({ parent }: ListedRecording): boolean =>
    parent !== undefined && (children.get(parent)?.length ?? 0) > 1;
  const runs: ListedRecording[][] = [];
  for (const next of recordings.toSorted(
    (a, b) => a.startedAt - b.startedAt || a.lastActiveAt - b.lastActiveAt,
  )) {
    const candidates = runs.filter((run) => run.every((each) => mayShareClient(each, next)));
    const run =
      candidates.findLast((each) => continuesByParent(each, next)) ??
      candidates.findLast(
        (each) => !(hasClientAsParent(next) && each.some(hasClientAsParent)) && continuesByTime(each, next),
      );
    if (run) run.push(next);
    else runs.push([next]);
  }
  return runs.flatMap(splitWhereStartedOver).sort((a, b) => lastActivityOf(b) - lastActivityOf(a));
}

export function overlap(a: Run, b: Run): boolean {
  return startOf(a) < endOf(b) && startOf(b) < endOf(a);
}

/** A server that fails at its start may not have heard the client's name, and some clients put the server's into it. */
function mayShareClient(a: ListedRecording, b: ListedRecording): boolean {
  if (a.isFailedTest || b.isFailedTest || a.isSent || b.isSent) return false;
  if (a.client === undefined || b.client === undefined || a.client === b.client) return true;
  const pieces = a.client.split(a.server);
  return pieces.some(
    (_, at) =>
      at > 0 && pieces.slice(0, at).join(a.server) + b.server + pieces.slice(at).join(a.server) === b.client,
  );
}

function continuesByParent(run: Run, next: ListedRecording): boolean {
  if (next.parent === undefined || !run.some(({ parent }) => parent === next.parent)) return false;
  // A tap that was killed wrote no end, and may have been idle until long after its last line.
  return run.some(({ closed }) => !closed) || next.startedAt - endOf(run) <= PAUSE_MS.sameParent;
}

function continuesByTime(run: Run, next: ListedRecording): boolean {
  const pause = next.startedAt - endOf(run);
  const earlier = run.filter((each) => isSameServer(each, next));
  const isParentKnown = next.parent !== undefined && run.some(({ parent }) => parent !== undefined);
  if (earlier.length === 0) return pause <= (isParentKnown ? PAUSE_MS.otherParent : PAUSE_MS.unknownParent);
  // A restart follows the end of the same server, while another is still running.
  return pause < 0 && endOf(earlier) <= next.startedAt;
}

/** A command may change between two launches. But at one time, two commands are two servers, whatever their names. */
function isSameServer(earlier: ListedRecording, next: ListedRecording): boolean {
  return (
    earlier.server === next.server && (earlier.address === next.address || endOf([earlier]) <= next.startedAt)
  );
}

/** A client that shuts down all its servers and starts just those again has begun a new run. */
function splitWhereStartedOver(run: Run): Run[] {
  const cut = run.findIndex(({ startedAt }, index) => {
    const [before, after] = [run.slice(0, index), run.slice(index)];
    return (
      before.some(({ closed }) => !closed || closed.by === 'client') &&
      endOf(before) <= startedAt &&
      serversOf(before) === serversOf(after)
    );
  });
  return cut < 0 ? [run] : [run.slice(0, cut), ...splitWhereStartedOver(run.slice(cut))];
}

function serversOf(run: Run): string {
  return [...new Set(run.map(({ server }) => server))].sort().join('\0');
}

function startOf(run: Run): number {
  return Math.min(...run.map(({ startedAt }) => startedAt));
}

function lastActivityOf(run: Run): number {
  return Math.max(...run.map(({ lastActiveAt }) => lastActiveAt));
}

function endOf(run: Run): number {
  return run.some(({ isLive }) => isLive) ? Number.POSITIVE_INFINITY : lastActivityOf(run);
}
