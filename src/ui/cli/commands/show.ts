import { findRecordings } from '../../../app/recordings/find-recordings.ts';
import { msg } from '../../../core/base/text.ts';
import type { Command } from '../context.ts';
import { jsonFlag } from '../context.ts';
import { SUCCESS } from '../exit-codes.ts';
import { filterFlag } from '../filter-flag.ts';
import { anyText, optional, repeatable, toggle, wholeNumber } from '../flag.ts';
import { followSeveral, sharedOutput, showSeveral } from '../print-recordings.ts';
import { type PrintOptions, RecordingPrinter } from '../recording-printer.ts';
import { fullFlag, noRedactFlag } from '../view-flags.ts';

const DEFAULT_LIMIT = 200;

const stepFlag = toggle('--step', msg`expand each message; on a terminal, wait for Enter between them`);
const wireFlag = toggle('--wire', msg`show whole frames, with HTTP statuses and headers`);
const limitFlag = optional(
  '--limit <n>',
  msg`show the first n steps; 0 is all (default: ${DEFAULT_LIMIT}, or all with --json, --step or --follow)`,
  wholeNumber(0),
);
const tailFlag = optional(
  '--tail <n>',
  msg`show the last n steps; with --follow, start with them`,
  wholeNumber(0),
);
const followFlag = toggle('-f, --follow', msg`keep showing steps as they are recorded`);
const methodFlag = repeatable('--method <name>', msg`only this method; repeatable`, anyText);
const toolFlag = repeatable('--tool <name>', msg`only calls of this tool; repeatable`, anyText);
const errorsFlag = toggle('--errors', msg`only what went wrong`);

export const command: Command = {
  usage: '[FILE | @NAME]…',
  flags: [
    stepFlag,
    wireFlag,
    fullFlag,
    limitFlag,
    tailFlag,
    followFlag,
    filterFlag,
    methodFlag,
    toolFlag,
    errorsFlag,
    jsonFlag,
    noRedactFlag,
  ],
  examples: [
    'show',
    "show @github --filter 'status:error duration:>500ms'",
    'show session.jsonl --errors',
    'show session.jsonl --tool search --wire --limit 0',
  ],
  async run(context) {
    const operands = context.takeRest();
    context.expectNoMore();
    const isStepped = context.get(stepFlag);
    const isWire = context.get(wireFlag);
    const isFollowed = context.get(followFlag);
    const tail = context.get(tailFlag);
    if (tail !== undefined && context.has(limitFlag))
      throw context.usageFailure(msg`Choose --limit for the first steps or --tail for the last, not both.`);
    const readsAll = context.wantsJson || isStepped || isFollowed || tail !== undefined;
    const limit = context.get(limitFlag) ?? (readsAll ? 0 : DEFAULT_LIMIT);
    const options: PrintOptions = {
      style: {
        detail: isWire ? 'frame' : isStepped ? 'expanded' : 'contents',
        isFull: isWire || context.get(fullFlag),
        showsHttp: isWire,
      },
      limit: limit || Number.POSITIVE_INFINITY,
      tail,
      filter: {
        methods: context.get(methodFlag),
        tools: context.get(toolFlag),
        onlyErrors: context.get(errorsFlag),
        filter: context.get(filterFlag),
      },
      waitsForEnter: isStepped && !context.wantsJson && context.isInteractive,
    };
    const recordings = await findRecordings(context.runtime, operands);
    if (operands.length > 1) await (isFollowed ? followSeveral : showSeveral)(context, recordings, options);
    else {
      const printer = new RecordingPrinter(context, recordings[0], options, sharedOutput(context));
      await (isFollowed ? printer.follow() : printer.show());
    }
    return SUCCESS;
  },
};
