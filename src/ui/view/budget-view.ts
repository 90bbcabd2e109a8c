import type { JsonObject } from '../../core/base/json.ts';
import { english, firstFew, joinText, msg, type Text } from '../../core/base/text.ts';
import type { BudgetOutcome } from '../../features/stats/judge-budget.ts';
import { escapeLine } from './escape.ts';
import { formatMeasure } from './figures.ts';
import type { Screen } from './screen.ts';

const MAX_NAMED_TOOLS = 5;

export function budgetLines(screen: Screen, outcomes: readonly BudgetOutcome[]): string[] {
  const { paint } = screen;
  const marks = { passed: paint.green('✓'), failed: paint.red('✗'), unchecked: paint.yellow('?') };
  const count = (wanted: BudgetOutcome['status']): number =>
    outcomes.filter(({ status }) => status === wanted).length;
  return [
    ...outcomes.map(
      (each) =>
        `${marks[each.status]} ${escapeLine(each.budget.text)}  ${paint.dim(screen.say(found(each)))}`,
    ),
    count('passed') === outcomes.length
      ? paint.green(screen.say(msg`Passed: every budget holds.`))
      : paint.red(
          screen.say(
            msg`Failed. Budgets that are broken: ${count('failed')}, that could not be checked: ${count('unchecked')}.`,
          ),
        ),
  ];
}

function found({ budget, value, tools, reason }: BudgetOutcome): Text {
  const measure = (each: number | null): string => (each === null ? '?' : formatMeasure(budget.unit, each));
  const named = firstFew(tools, MAX_NAMED_TOOLS, (each) => `${each.tool.name} ${measure(each.value)}`);
  if (reason) return tools.length > 0 ? joinText([reason, msg`(${named})`], ' ') : reason;
  return tools.length > 0 ? named : msg`${measure(value)}`;
}

export function budgetJson({ budget, status, value, tools, reason }: BudgetOutcome): JsonObject {
  return {
    budget: budget.text,
    ok: status === 'passed',
    status,
    value,
    tools: tools.map(({ tool: { name, server }, value: own }) => ({ name, server, value: own })),
    reason: reason && english(reason),
  };
}
