import { test } from '../../../app/operations/test.ts';
import { specOfWords } from '../../../app/servers/resolve-server.ts';
import { Failure } from '../../../core/base/failure.ts';
import { msg } from '../../../core/base/text.ts';
import { CLIENT_FLAGS, connectOptions } from '../client-flags.ts';
import type { Command } from '../context.ts';
import { SUCCESS } from '../exit-codes.ts';
import { anyText, optional, toggle } from '../flag.ts';
import { ignoreFlag } from '../ignore-flag.ts';
import { givenVariables, varFlag } from '../scenario-flags.ts';
import { giveVerdict, VERDICT_FLAGS } from '../verdict.ts';

const serverFlag = optional(
  '--server <server>',
  msg`test this server, and not the one that each file names`,
  anyText,
);
const exactFlag = toggle(
  '--exact',
  msg`compare the values of results too, apart from times, UUIDs and saved values`,
);
const updateFlag = toggle(
  '-u, --update',
  msg`rewrite each result from the live server, and keep comments and layout`,
);
const watchFlag = toggle('--watch', msg`run again when a scenario or a source file changes`);

export const command: Command = {
  usage: '[FILE…] [--server SERVER]',
  flags: [
    serverFlag,
    varFlag,
    updateFlag,
    watchFlag,
    exactFlag,
    ignoreFlag,
    ...VERDICT_FLAGS,
    ...CLIENT_FLAGS,
  ],
  examples: [
    'test',
    'test tracker.mcp.yaml --server "node server.js" --var folder=/tmp/work',
    'test --update',
    'test scenarios --report junit=scenarios.xml -- python server.py',
  ],
  async run(context) {
    const { runtime } = context;
    const paths = context.takeRest();
    const trailing = context.takeTrailing();
    if (trailing && context.has(serverFlag))
      throw context.usageFailure(msg`Give the server with --server or after --, not both.`);
    if (context.get(watchFlag) && context.get(updateFlag))
      throw context.usageFailure(
        msg`--update does not go with --watch, because it would accept each change unseen.`,
      );
    const options = {
      ...connectOptions(context),
      server: trailing ? specOfWords(trailing) : context.get(serverFlag),
      variables: givenVariables(context),
      isExact: context.get(exactFlag),
      ignored: context.get(ignoreFlag),
      isUpdate: context.get(updateFlag),
    };
    const runOnce = (): Promise<number> =>
      giveVerdict(context, (policy) => test(runtime, paths, { ...options, ...policy }));
    if (!context.get(watchFlag)) return runOnce();

    const { repeatOnChange } = await import('../../../app/scenarios/repeat-on-change.ts');
    let code = SUCCESS;
    await repeatOnChange(runtime, paths, async (changed) => {
      if (changed !== undefined) context.note(msg`${changed} has changed.`);
      code = await runOnce().catch((error: unknown) => {
        if (!(error instanceof Failure)) throw error;
        return context.report(error);
      });
      if (!runtime.signal.aborted) context.note(msg`Waiting for a change. Ctrl-C ends it.`);
    });
    return code;
  },
};
