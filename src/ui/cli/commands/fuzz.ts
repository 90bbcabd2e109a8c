import { fuzz } from '../../../app/operations/fuzz.ts';
import { msg } from '../../../core/base/text.ts';
import { progressText, tallyLines } from '../../view/fuzz-view.ts';
import { ANSWER_FLAGS } from '../answer-flags.ts';
import { CLIENT_FLAGS, connectOptions, timeoutFlag } from '../client-flags.ts';
import type { Command } from '../context.ts';
import { anyText, nameOf, optional, positiveNumber, wholeNumber, withDefault } from '../flag.ts';
import { takeServerSpec } from '../operands.ts';
import { runProgress } from '../run-progress.ts';
import { givenVariables, varFlag } from '../scenario-flags.ts';
import { TOOL_FLAGS, toolPermission } from '../tool-flags.ts';
import { formatOf, printVerdict, reachVerdict, VERDICT_FLAGS } from '../verdict.ts';
import { quietFlag } from '../view-flags.ts';

const seconds = positiveNumber(msg`seconds`);
const seedFlag = optional('--seed <n>', msg`repeat the run that printed this seed`, wholeNumber(0));
const fromFlag = optional(
  '--from <file>',
  msg`also vary the real calls of this recording or scenario`,
  anyText,
);
const outFlag = optional(
  '-o, --out <folder>',
  msg`save each fault there, as a scenario that fails until it is fixed`,
  anyText,
);
const maxCallsFlag = withDefault(
  '--max-calls <n>',
  msg`end the search after this many calls`,
  wholeNumber(1),
  '10000',
);
const durationFlag = withDefault(
  '--duration <seconds>',
  msg`how long the run may take, apart from confirming its last faults`,
  seconds,
  '55',
);
const rateFlag = optional(
  '--rate <n>',
  msg`make at most n calls a second (default: 2 beyond loopback, and else no limit)`,
  positiveNumber(msg`calls a second`),
);
const hangFlag = withDefault(
  '--timeout <seconds>',
  msg`a call that takes longer than this has hung`,
  seconds,
  '5',
);

export const command: Command = {
  usage: 'SERVER (--allow-tool NAME | --allow-tool-calls)',
  flags: [
    ...TOOL_FLAGS,
    seedFlag,
    fromFlag,
    varFlag,
    outFlag,
    maxCallsFlag,
    durationFlag,
    rateFlag,
    hangFlag,
    ...VERDICT_FLAGS,
    ...ANSWER_FLAGS,
    ...CLIENT_FLAGS.filter((flag) => flag !== timeoutFlag),
  ],
  examples: [
    'fuzz "node server.js" --allow-tool-calls',
    'fuzz "node server.js" --allow-tool-calls --allow-tool delete_issue -o faults',
    'fuzz --allow-tool search --from session.jsonl --seed 7 -- python server.py',
  ],
  async run(context) {
    const { runtime, out } = context;
    const spec = takeServerSpec(context);
    context.expectNoMore();
    if (context.has(varFlag) && !context.has(fromFlag))
      throw context.usageFailure(msg`${nameOf(varFlag)} goes with --from.`);
    const progress = runProgress(context);
    const connecting = connectOptions(context);
    const verdict = await reachVerdict(context, (policy) =>
      fuzz(runtime, spec, {
        ...connecting,
        ...policy,
        ...toolPermission(context),
        // Without an answer to give, each of a thousand requests for input would be noted.
        answer: ANSWER_FLAGS.some((flag) => context.has(flag)) ? connecting.answer : undefined,
        timeoutMs: context.get(hangFlag) * 1000,
        seed: context.get(seedFlag),
        maxCalls: context.get(maxCallsFlag),
        durationMs: context.get(durationFlag) * 1000,
        rate: context.get(rateFlag),
        fromPath: context.get(fromFlag),
        variables: givenVariables(context),
        folder: context.get(outFlag),
        onProgress: (state) => progress?.show(() => progressText(state)),
      }),
    ).finally(() => progress?.clear());
    if (formatOf(context) === 'text' && !context.get(quietFlag)) out.printAll(tallyLines(out, verdict.tools));
    const code = printVerdict(context, verdict);
    if (!verdict.failure) return code;
    // Standard output has had its one JSON value.
    context.wantsJson = false;
    const cutOff = context.report(verdict.failure);
    return verdict.failure.kind !== 'interrupted' && verdict.tools.some(({ status }) => status === 'failed')
      ? code
      : cutOff;
  },
};
