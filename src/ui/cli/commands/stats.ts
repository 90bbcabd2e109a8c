import { stats } from '../../../app/operations/stats.ts';
import { findRecordings } from '../../../app/recordings/find-recordings.ts';
import { msg } from '../../../core/base/text.ts';
import { parseBudget } from '../../../features/stats/budget.ts';
import { judgeBudget } from '../../../features/stats/judge-budget.ts';
import { budgetJson, budgetLines } from '../../view/budget-view.ts';
import { statsLines } from '../../view/stats-view.ts';
import { type Command, jsonFlag } from '../context.ts';
import { NEGATIVE, SUCCESS } from '../exit-codes.ts';
import { filterFlag } from '../filter-flag.ts';
import { repeatable, wholeNumber, withDefault } from '../flag.ts';

const budgetFlag = repeatable(
  '--budget <limit>',
  msg`exit 1 unless it holds, as in 'definition-tokens<5k' or 'search:p95<200'; repeatable`,
  parseBudget,
);
const limitFlag = withDefault(
  '--limit <n>',
  msg`show the n most costly tools of each server; 0 is all`,
  wholeNumber(0),
  '25',
);

export const command: Command = {
  usage: '[FILE…]',
  flags: [filterFlag, budgetFlag, limitFlag, jsonFlag],
  examples: [
    'stats',
    'stats @github --filter status:error',
    `stats session.jsonl --budget 'definition-tokens<5k' --budget '*:max-result-tokens<10k'`,
  ],
  async run(context) {
    const { runtime, out } = context;
    const operands = context.takeRest();
    context.expectNoMore();
    const recordings = await findRecordings(runtime, operands, { wholeRun: true });
    const report = await stats(runtime, recordings, {
      filter: context.get(filterFlag),
      say: context.wantsJson ? undefined : (text) => out.say(text),
    });
    const budgets = context.get(budgetFlag).map((budget) => judgeBudget(budget, report));
    const ok = budgets.every(({ status }) => status === 'passed');
    if (context.wantsJson) context.printJson({ ok, ...report, budgets: budgets.map(budgetJson) });
    else {
      out.printAll(statsLines(out, report, context.get(limitFlag) || Number.POSITIVE_INFINITY));
      if (budgets.length > 0) out.print('', ...budgetLines(out, budgets));
    }
    return ok ? SUCCESS : NEGATIVE;
  },
};
