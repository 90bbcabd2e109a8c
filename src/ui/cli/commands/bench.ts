import {
  type BenchSubject,
  bench,
  DEFAULT_CALLS,
  DEFAULT_MOST_IN_FLIGHT,
  DEFAULT_SECONDS,
} from '../../../app/operations/bench.ts';
import { msg } from '../../../core/base/text.ts';
import { parseThreshold } from '../../../features/bench/threshold.ts';
import { benchJson } from '../../view/bench-json.ts';
import { benchLines, progressText } from '../../view/bench-view.ts';
import { ANSWER_FLAGS } from '../answer-flags.ts';
import { CLIENT_FLAGS, connectOptions, traceFlag } from '../client-flags.ts';
import { argsFlag, takeToolArguments } from '../client-verb.ts';
import { type Command, type Context, jsonFlag } from '../context.ts';
import { NEGATIVE, SUCCESS } from '../exit-codes.ts';
import { anyText, nameOf, optional, positiveNumber, repeatable, wholeNumber } from '../flag.ts';
import { takeServer } from '../operands.ts';
import { runProgress } from '../run-progress.ts';
import { givenVariables, varFlag } from '../scenario-flags.ts';
import { TOOL_FLAGS, toolPermission } from '../tool-flags.ts';

const MAX_CONCURRENCY = 10_000;

const rateFlag = optional(
  '--rate <n>',
  msg`send n calls a second, whether or not the earlier ones were answered`,
  positiveNumber(msg`calls a second`),
);
const concurrencyFlag = optional(
  '-c, --concurrency <n>',
  msg`keep n calls in flight (default: 1); with --rate, the most in flight (default: ${DEFAULT_MOST_IN_FLIGHT})`,
  wholeNumber(1),
);
const durationFlag = optional(
  '--duration <seconds>',
  msg`how long to send (default: ${DEFAULT_SECONDS}, unless --calls is given)`,
  positiveNumber(msg`seconds`),
);
const callsFlag = optional(
  '-n, --calls <n>',
  msg`how many calls to make (default: ${DEFAULT_CALLS}, unless --duration or --rate is given)`,
  wholeNumber(1),
);
const warmUpFlag = optional('--warmup <n>', msg`first make n calls that are not measured`, wholeNumber(0));
const thresholdFlag = repeatable(
  '--threshold <rule>',
  msg`exit 1 unless this holds, such as 'p95<200' in ms, 'errors<1%' or 'throughput>50'; repeatable`,
  parseThreshold,
);
const fromFlag = optional('--from <file>', msg`repeat the calls of this scenario or recording`, anyText);

export const command: Command = {
  usage: 'SERVER (TOOL [key=value…] | --from FILE)',
  flags: [
    rateFlag,
    concurrencyFlag,
    durationFlag,
    callsFlag,
    warmUpFlag,
    thresholdFlag,
    argsFlag,
    fromFlag,
    ...TOOL_FLAGS,
    varFlag,
    jsonFlag,
    ...ANSWER_FLAGS,
    ...CLIENT_FLAGS,
  ],
  examples: [
    'bench "node server.js" search query=owls',
    `bench http://localhost:3000/mcp search query=owls --rate 50 --duration 30 --threshold 'p95<200'`,
    'bench --from tracker.mcp.yaml --allow-tool-calls --concurrency 8 -- node server.js',
  ],
  async run(context) {
    const { runtime, out } = context;
    const server = await takeServer(context);
    const subject = await takeSubject(context);
    const concurrency = context.get(concurrencyFlag);
    if (concurrency !== undefined && concurrency > MAX_CONCURRENCY)
      throw context.usageFailure(msg`--concurrency is limited to ${MAX_CONCURRENCY}.`);
    const seconds = context.get(durationFlag);
    const isTraced = context.get(traceFlag);
    const progress = runProgress(context);
    const options = connectOptions(context);
    const report = await bench(runtime, server, subject, {
      ...options,
      // Many servers log each call, so their stderr is shown only in a trace, or as the cause of a failure.
      observe: isTraced ? options.observe : undefined,
      rate: context.get(rateFlag),
      concurrency,
      calls: context.get(callsFlag),
      durationMs: seconds === undefined ? undefined : seconds * 1000,
      warmUpCalls: context.get(warmUpFlag),
      thresholds: context.get(thresholdFlag),
      onProgress:
        progress && ((measurement, isWarmUp) => progress.show(() => progressText(measurement, isWarmUp))),
    }).finally(() => progress?.clear());
    if (context.wantsJson) context.printJson(benchJson(report, runtime.clean));
    else out.printAll(benchLines(out, report, runtime.clean));
    if (!report.failure) return report.ok ? SUCCESS : NEGATIVE;
    // Standard output has had its one JSON value.
    context.wantsJson = false;
    throw report.failure;
  },
};

async function takeSubject(context: Context): Promise<BenchSubject> {
  const path = context.get(fromFlag);
  if (path === undefined) {
    if (context.has(varFlag)) throw context.usageFailure(msg`${nameOf(varFlag)} goes with --from.`);
    return { tool: context.take('TOOL'), ...(await takeToolArguments(context)) };
  }
  if (context.takeOptional() !== undefined || context.has(argsFlag))
    throw context.usageFailure(
      msg`Give either a tool with its arguments or --from. To pick tools from the file, use --allow-tool.`,
    );
  return { path, ...toolPermission(context), variables: givenVariables(context) };
}
