import type { CheckOptions } from '../../../app/operations/check.ts';
import { check } from '../../../app/operations/check.ts';
import type { Target } from '../../../app/targets/target.ts';
import { msg } from '../../../core/base/text.ts';
import { badgeOf } from '../../../features/check/score.ts';
import { checkLines, withoutSources } from '../../view/check-view.ts';
import { CLIENT_FLAGS, connectOptions, traceFlag, versionFlag } from '../client-flags.ts';
import type { Command, Context } from '../context.ts';
import { NEGATIVE, SUCCESS } from '../exit-codes.ts';
import { anyText, nameOf, optional, toggle } from '../flag.ts';
import { takeTargets } from '../operands.ts';
import { allowOneFlag } from '../tool-flags.ts';
import { formatOf, listRulesFlag, printVerdict, reachVerdict, VERDICT_FLAGS } from '../verdict.ts';
import { quietFlag } from '../view-flags.ts';

const allFlag = toggle('--all', msg`try every revision, not just the newest of each era`);
const toolCallsFlag = toggle(
  '--allow-tool-calls',
  msg`also call each tool that is not marked destructive, with made-up arguments`,
);
const otherHostsFlag = toggle(
  '--allow-other-hosts',
  msg`also fetch OAuth metadata from other hosts that the server names`,
);
const foreignTokenFlag = optional(
  '--foreign-token-env <name>',
  msg`the variable with a test token for another resource, which the server must refuse`,
  anyText,
);

const LIVE_FLAGS = [allFlag, toolCallsFlag, allowOneFlag, otherHostsFlag, foreignTokenFlag];

const strictFlag = toggle('--strict', msg`deviations that the official SDKs share are errors too`);
const badgeFlag = toggle('--badge', msg`print only a Markdown badge with the score`);

export const command: Command = {
  usage: 'TARGET',
  flags: [...LIVE_FLAGS, strictFlag, badgeFlag, ...VERDICT_FLAGS, ...CLIENT_FLAGS],
  examples: [
    'check "node server.js"',
    'check http://localhost:3000/mcp --all --strict',
    'check session.jsonl',
  ],
  async run(context) {
    const [target, extra] = await takeTargets(context);
    if (!target) throw context.usageFailure(msg`TARGET is missing. It is a server or a recording.`);
    if (extra)
      throw context.usageFailure(
        msg`Did not expect "${extra.name}". A server's command needs quotes around it, or -- before it.`,
      );
    const options = checkOptions(context, target);
    const verdict = await reachVerdict(context, (policy) =>
      check(context.runtime, target, { ...options, ...policy }),
    );
    const { revisions, score } = verdict;
    const format = formatOf(context);
    const badge = context.get(badgeFlag) ? badgeOf(score) : undefined;
    if (badge !== undefined && format !== 'json') {
      context.out.print(badge);
      return verdict.ok ? SUCCESS : NEGATIVE;
    }
    if (format !== 'text') return printVerdict(context, { ...verdict, extra: { revisions, score, badge } });
    if (!context.get(quietFlag))
      context.out.printAll(checkLines(context.out, verdict, revisions, !context.get(listRulesFlag)));
    return printVerdict(context, withoutSources(verdict));
  },
};

function checkOptions(context: Context, target: Target): CheckOptions {
  const misplaced =
    target.kind !== 'server' && [...LIVE_FLAGS, versionFlag].find((flag) => context.has(flag));
  if (misplaced)
    throw context.usageFailure(
      msg`${nameOf(misplaced)} is for a live server. A recording is judged as it is.`,
    );
  if (context.has(versionFlag) && context.get(allFlag))
    throw context.usageFailure(msg`Give either --all or --protocol-version.`);
  const options = connectOptions(context);
  return {
    ...options,
    // Probes make servers complain, so their stderr is shown only in a trace, or as the cause of a failure.
    observe: context.get(traceFlag) ? options.observe : undefined,
    isStrict: context.get(strictFlag),
    triesAllRevisions: context.get(allFlag),
    allowsAllTools: context.get(toolCallsFlag),
    allowedTools: context.get(allowOneFlag),
    allowsOtherHosts: context.get(otherHostsFlag),
    foreignTokenVariable: context.get(foreignTokenFlag),
  };
}
