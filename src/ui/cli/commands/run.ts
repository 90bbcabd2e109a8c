import { run, variableSuffix } from '../../../app/operations/run.ts';
import { resolveServer } from '../../../app/servers/resolve-server.ts';
import { missCount } from '../../../app/test-mock/miss-count.ts';
import type { MockOutcome, MockSpec } from '../../../app/test-mock/named-mock.ts';
import { RECORD_MODES } from '../../../app/test-mock/record-mode.ts';
import { msg } from '../../../core/base/text.ts';
import { consentOf } from '../consent.ts';
import type { Command, Context } from '../context.ts';
import { NEGATIVE, SUCCESS, signalCode } from '../exit-codes.ts';
import { oneOf, optional, pair, repeatable } from '../flag.ts';
import { ignoreFlag } from '../ignore-flag.ts';
import { givenVariables, inOrderFlag, requireAllFlag, varFlag } from '../scenario-flags.ts';
import { yesFlag } from '../server-flags.ts';

const MAX_SHOWN_MISSES = 10;
const FORWARDED_SIGNALS: readonly NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGWINCH'];

const mockFlag = repeatable(
  '--mock <name=file>',
  msg`serve this scenario or recording, and set MCPTAP_URL_<NAME>; repeatable`,
  pair('=', 'NAME=FILE'),
);
const serverFlag = repeatable(
  '--server <name=server>',
  msg`the real server that this mock is recorded from; repeatable`,
  pair('=', 'NAME=SERVER'),
);
const recordFlag = optional(
  '--record <mode>',
  msg`once: record a file that is missing (the default); missing: add what it lacks; all: replace it; none: only replay`,
  oneOf(RECORD_MODES),
);

export const command: Command = {
  usage: '--mock NAME=FILE… -- COMMAND',
  flags: [mockFlag, serverFlag, recordFlag, varFlag, requireAllFlag, inOrderFlag, ignoreFlag, yesFlag],
  examples: [
    'run --mock tracker=tracker.mcp.yaml -- pytest',
    'run --mock tracker=tracker.mcp.yaml --server tracker="node server.js" --record missing -- go test',
  ],
  async run(context) {
    const { host, runtime } = context;
    const words = context.takeTrailing();
    if (!words?.[0] || context.takeOptional() !== undefined)
      throw context.usageFailure(msg`The command to run goes after --.`);
    const { exit, mocks } = await run(runtime, words, {
      mocks: readMocks(context),
      mode: context.get(recordFlag),
      matching: {
        ignored: context.get(ignoreFlag),
        variables: givenVariables(context),
        isInOrder: context.get(inOrderFlag),
        requiresAll: context.get(requireAllFlag),
      },
      relay: [...host.self, '--relay'],
      onSignal: (handler) => host.onSignals(FORWARDED_SIGNALS, handler),
    });
    const codes = mocks.map((mock) => report(context, mock));
    const own = exit.signal ? signalCode(exit.signal) : exit.code;
    return [own, ...codes].find((code) => code !== SUCCESS) ?? SUCCESS;
  },
};

function readMocks(context: Context): MockSpec[] {
  const files = context.get(mockFlag);
  const servers = new Map(context.get(serverFlag));
  if (files.length === 0) throw context.usageFailure(msg`${'--mock NAME=FILE'} is missing.`);
  for (const name of servers.keys()) {
    if (!files.some(([mocked]) => mocked === name))
      throw context.usageFailure(msg`--server names ${name}, but no --mock does.`);
  }
  const mocks: MockSpec[] = [];
  for (const [name, path] of files) {
    if (!/^[\w.-]+$/.test(name) || path === '')
      throw context.usageFailure(
        msg`--mock takes NAME=FILE, where NAME has only ASCII letters, digits, _, - and dots.`,
      );
    const suffix = variableSuffix(name);
    if (mocks.some((mock) => variableSuffix(mock.name) === suffix))
      throw context.usageFailure(msg`Two mocks would both set ${`MCPTAP_URL_${suffix}`}. Rename one.`);
    const spec = servers.get(name);
    // A replay never starts the server, so it must work where that is not set up or trusted.
    const server =
      spec === undefined
        ? undefined
        : () => resolveServer(context.runtime, spec, { consent: consentOf(context) });
    mocks.push({ name, path, server });
  }
  return mocks;
}

/** Tells what became of a mock, and gives the exit code for that. */
function report(context: Context, { path, misses, unused, failures, file }: MockOutcome): number {
  const { note, err, runtime } = context;
  if (misses.length > 0) {
    note(missCount(misses.length, path));
    const hint = msg`To add them, run again with --record missing and --server NAME=SERVER.`;
    err.printAll(
      [...misses.slice(0, MAX_SHOWN_MISSES), hint].map((line) => `  ${err.say(line, runtime.clean)}`),
    );
  }
  if (unused) note(unused);
  const [failureCode] = failures.map((failure) => context.report(failure));
  if (file === 'saved') note(msg`Recorded ${path}. Read it before you commit it.`);
  if (file === 'discarded') note(msg`Nothing was saved in ${path}, because the run failed.`);
  return failureCode ?? (misses.length > 0 || (unused && context.get(requireAllFlag)) ? NEGATIVE : SUCCESS);
}
