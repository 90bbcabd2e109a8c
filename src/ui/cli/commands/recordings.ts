import { dirname } from 'node:path';
import { recordings } from '../../../app/operations/recordings.ts';
import { msg, plural } from '../../../core/base/text.ts';
import { recordingsJson, recordingsLines } from '../../view/recordings-view.ts';
import { type Command, jsonFlag } from '../context.ts';
import { SUCCESS } from '../exit-codes.ts';
import { optional, wholeNumber } from '../flag.ts';

const DEFAULT_RUNS = 10;

const limitFlag = optional(
  '--limit <n>',
  msg`list the latest n runs; 0 is all (default: ${DEFAULT_RUNS}, or all with --json)`,
  wholeNumber(0),
);

export const command: Command = {
  usage: '[@NAME…]',
  flags: [limitFlag, jsonFlag],
  examples: ['recordings', 'recordings @github --limit 0', 'recordings --json'],
  async run(context) {
    const { out, runtime, wantsJson } = context;
    const names = context.takeRest();
    context.expectNoMore();
    const all = await recordings(runtime, names);
    const runs = all.slice(0, (context.get(limitFlag) ?? (wantsJson ? 0 : DEFAULT_RUNS)) || undefined);
    const omitted = all.length - runs.length;
    const path = runs[0]?.recordings[0]?.path;
    if (wantsJson) context.printJson({ recordings: recordingsJson(runs, runtime.clean) });
    else if (path === undefined)
      out.print(
        out.say(msg`There is no recording in ${runtime.state.path} yet.`),
        out.say(msg`mcptap attach --all has your clients' servers recorded.`),
      );
    else {
      const more = plural(
        omitted,
        msg`… and 1 earlier run. --limit 0 lists them all.`,
        msg`… and ${omitted} earlier runs. --limit 0 lists them all.`,
      );
      out.print(
        ...recordingsLines(out, runs, runtime.clean),
        ...(omitted > 0 ? [out.say(more)] : []),
        '',
        out.say(msg`The files are in ${dirname(path)}. mcptap show @NAME reads a server's newest.`),
      );
    }
    return SUCCESS;
  },
};
