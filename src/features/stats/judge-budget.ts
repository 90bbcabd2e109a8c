import { didYouMean } from '../../core/base/did-you-mean.ts';
import { Failure } from '../../core/base/failure.ts';
import { msg, type Text } from '../../core/base/text.ts';
import type { Basis, Budget } from './budget.ts';
import { isUnused, type StatsReport, type ToolStats, type Totals } from './report.ts';

const EACH_TOOL = '*';

export interface BudgetOutcome {
  readonly budget: Budget;
  readonly status: 'passed' | 'failed' | 'unchecked';
  /** Of the first tool that breaks it, or else the largest. */
  readonly value: number | null;
  /** For a budget on tools, those that break it or could not be checked. */
  readonly tools: readonly { readonly tool: ToolStats; readonly value: number | null }[];
  readonly reason: Text | undefined;
}

const REASONS: Readonly<Record<Basis, Text>> = {
  listing: msg`The recordings lack a whole listing of the tools.`,
  count: msg`The recordings hold no such call.`,
  calls: msg`The recordings hold no such call.`,
  answers: msg`No call was answered.`,
  schemas: msg`Some calls could not be compared with a listed schema.`,
};

export function judgeBudget(budget: Budget, report: StatsReport): BudgetOutcome {
  const ofTools = toolsOf(budget, report)?.map((tool) => ({
    tool,
    ...check(budget, figuresOf(tool), report),
  }));
  const all = ofTools ?? [check(budget, report.totals, report)];
  const failed = all.find(({ status }) => status === 'failed');
  // A tool that the recordings do not show may be the one that breaks it.
  const needsEveryTool = budget.basis === 'listing' || (budget.basis === 'count' && !budget.holdsFor(0));
  const lacksTools = budget.name === EACH_TOOL && needsEveryTool && report.totals.definitionTokens === null;
  const isUnchecked = lacksTools || all.length === 0 || all.some(({ status }) => status === 'unchecked');
  const status = failed ? 'failed' : isUnchecked ? 'unchecked' : 'passed';
  const values = all.flatMap(({ value }) => value ?? []);
  const isUncalled =
    budget.basis !== 'listing' &&
    (ofTools?.map(({ tool }) => tool) ?? [report.totals]).every(({ calls }) => calls === 0);
  return {
    budget,
    status,
    value: failed?.value ?? (values.length > 0 ? values.reduce((a, b) => Math.max(a, b)) : null),
    tools: status === 'passed' ? [] : (ofTools?.filter((each) => each.status === status) ?? []),
    reason:
      status === 'unchecked'
        ? REASONS[lacksTools ? 'listing' : isUncalled ? 'calls' : budget.basis]
        : undefined,
  };
}

/** Gives `undefined` for a budget on the totals. */
function toolsOf({ name, text, basis }: Budget, { tools }: StatsReport): ToolStats[] | undefined {
  if (name === undefined) return undefined;
  if (name === EACH_TOOL) {
    if (basis === 'listing') return tools.filter(({ isListed }) => isListed !== false);
    return tools.filter((tool) =>
      basis === 'answers' ? tool.latencyMs !== null : tool.calls > 0 || (basis === 'count' && isUnused(tool)),
    );
  }
  const named = tools.filter((tool) => tool.name === name || `${tool.server}/${tool.name}` === name);
  if (named.length > 0) return named;
  const names = tools.map((tool) => (name.includes('/') ? `${tool.server}/${tool.name}` : tool.name));
  throw new Failure(
    'usage',
    msg`The budget "${text}" names ${name}, which is none of the tools that were counted.`,
    {
      hint: didYouMean(name, [...new Set(names)]) ?? msg`Without the budget, mcptap stats lists them.`,
    },
  );
}

function figuresOf(tool: ToolStats): Totals {
  return {
    ...tool,
    unusedTools: Number(isUnused(tool)),
    unusedTokens: isUnused(tool) ? tool.definitionTokens : 0,
  };
}

function check(
  budget: Budget,
  figures: Totals,
  { servers }: StatsReport,
): Pick<BudgetOutcome, 'status' | 'value'> {
  const hasBasis = {
    listing: true,
    count: servers.length > 0,
    calls: figures.calls > 0,
    schemas: figures.calls > 0,
    answers: figures.latencyMs !== null,
  }[budget.basis];
  const value = hasBasis ? budget.read(figures) : null;
  if (value === null) return { status: 'unchecked', value };
  if (!budget.holdsFor(value)) return { status: 'failed', value };
  // Each call that was not checked may be one more.
  const doubtful = budget.basis === 'schemas' ? figures.uncheckedCalls : 0;
  const most = value + (budget.unit === 'percent' ? (100 * doubtful) / figures.calls : doubtful);
  return { status: budget.holdsFor(most) ? 'passed' : 'unchecked', value };
}
