import { basename } from 'node:path';
import type { NumberedRun } from '../../app/operations/recordings.ts';
import type { ListedRecording } from '../../app/recordings/list-recordings.ts';
import type { JsonObject } from '../../core/base/json.ts';
import { msg, shorten, type Text } from '../../core/base/text.ts';
import { formatBytes } from '../../core/base/units.ts';
import { isBadEnding } from '../../core/trace/steps.ts';
import { escapeLine } from './escape.ts';
import type { Screen } from './screen.ts';
import { table } from './table.ts';

const MAX_NAME_LENGTH = 40;

type Clean = (value: string) => string;

/** `unknown` is for a tap that was killed, and for a listener, whose clients each have an end of their own. */
function stateOf({ isLive, closed }: ListedRecording): 'running' | 'failed' | 'closed' | 'unknown' {
  if (isLive) return 'running';
  return closed ? (isBadEnding(closed) ? 'failed' : 'closed') : 'unknown';
}

export function recordingsJson(runs: readonly NumberedRun[], clean: Clean): JsonObject[] {
  return runs.flatMap(({ number, client, recordings }) =>
    recordings.map((each) => ({
      run: number,
      server: clean(each.server),
      client: client === undefined ? null : clean(each.client ?? client),
      startedAt: new Date(each.startedAt).toISOString(),
      lastActiveAt: new Date(each.lastActiveAt).toISOString(),
      state: stateOf(each),
      exitCode: each.closed?.code,
      signal: each.closed?.signal,
      isFailedTest: each.isFailedTest || undefined,
      isSent: each.isSent || undefined,
      bytes: each.size,
      path: each.path,
    })),
  );
}

export function recordingsLines(screen: Screen, runs: readonly NumberedRun[], clean: Clean): string[] {
  const { paint } = screen;
  const name = (text: string): string => escapeLine(shorten(clean(text), MAX_NAME_LENGTH));
  const colours = { running: paint.green, failed: paint.red, closed: paint.dim, unknown: paint.dim };
  const titles = [msg`Run`, msg`Server`, msg`Client`, msg`Started`, msg`State`, msg`Size`, msg`File`];
  const rows = runs.flatMap(({ number, client = '-', recordings }) =>
    recordings.map((each, index) => [
      index === 0 ? String(number) : '',
      paint.bold(`@${name(each.server)}`),
      name(each.client ?? client),
      localTime(each.startedAt),
      colours[stateOf(each)](screen.say(stateText(each), clean)),
      formatBytes(each.size),
      paint.dim(escapeLine(basename(each.path))),
    ]),
  );
  return table([titles.map((title) => paint.dim(screen.say(title))), ...rows]);
}

function stateText({ isLive, isFailedTest, isSent, closed }: ListedRecording): Text {
  if (isSent) return msg`sent from web`;
  if (isFailedTest) return msg`failed test`;
  if (isLive) return msg`running`;
  if (!closed) return msg`${'-'}`;
  if (!isBadEnding(closed)) return msg`closed`;
  if (closed.error !== undefined) return msg`did not start`;
  return closed.signal ? msg`${closed.signal}` : msg`exit code ${closed.code ?? '?'}`;
}

function localTime(time: number): string {
  const shifted = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace('T', ' ');
}
