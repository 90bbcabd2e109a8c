import { firstFew, msg, type Text } from '../../../core/base/text.ts';
import type { Judgement, Rule, RuleInfo } from '../../../core/report/rule.ts';
import type { TestFinding, TestRuleId } from './findings.ts';
import type { StepOutcome } from './scenario-run.ts';

const MAX_NAMED_TOOLS = 50;

/** The subject of the test rules: all scenarios of one run. */
export interface TestRun {
  readonly steps: readonly StepOutcome[];
  readonly findings: readonly TestFinding[];
  readonly isUpdate: boolean;
  readonly hasContract: boolean;
  /** By the name of each server. */
  readonly untestedTools: ReadonlyMap<string, readonly string[]>;
}

function rule(
  info: Omit<RuleInfo, 'severity'> & { readonly id: TestRuleId },
  whySkipped?: (run: TestRun) => Text | false,
): Rule<TestRun> {
  return {
    ...info,
    severity: 'error',
    judge(run): Judgement {
      const found = run.findings.filter(({ rule }) => rule === info.id);
      const skipped = found.length === 0 && whySkipped?.(run);
      return skipped ? { skipped } : found;
    },
  };
}

export const testRules: readonly Rule<TestRun>[] = [
  rule({
    id: 'test.no-answer',
    title: msg`A step got no answer`,
    explanation: msg`The server crashed during the step, or took longer than --timeout. The steps after it are not run.`,
  }),
  rule({
    id: 'test.unexpected-error',
    title: msg`A step got an error that it does not expect`,
    explanation: msg`A tool error is expected with /isError, and a JSON-RPC error with /error, in the step's expect or result. Any other error fails the step, and the steps after it are not run.`,
  }),
  rule({
    id: 'test.expect',
    title: msg`An expectation is not met`,
    explanation: msg`A value in the answer is not what the step's expect demands. The steps after it are not run.`,
  }),
  rule({
    id: 'test.save',
    title: msg`A value to save is missing`,
    explanation: msg`The answer has nothing at the place that the step's save names. The steps after it are not run.`,
  }),
  rule(
    {
      id: 'test.fault',
      title: msg`A step shows a fault that it forbids`,
      explanation: msg`The answer has one of the faults that the step's forbid names. mcptap fuzz writes such steps, and mcptap rules fuzz explains each fault.`,
    },
    ({ steps }) => !steps.some(({ step }) => step.forbid) && msg`No step forbids a fault.`,
  ),
  rule({
    id: 'test.input',
    title: msg`The server asks for other input`,
    explanation: msg`The server sent an elicitation or a sampling request that the step has no answer to, or did not send one that it has an answer to.`,
  }),
  rule(
    {
      id: 'test.result',
      title: msg`An answer no longer has the shape of the step's result`,
      explanation: msg`A mock serves the step's result, so it must look like the server's. A member that is gone or has another type, and a list that is now empty, are errors. A new member is info. With --exact, every difference is an error, apart from times, UUIDs and saved values.`,
    },
    ({ isUpdate, steps }) =>
      (isUpdate && msg`The results are rewritten instead.`) ||
      (!steps.some(({ step, answer }) => step.result && answer) && msg`No step that ran has a result.`),
  ),
  rule(
    {
      id: 'test.output-schema',
      title: msg`A result breaks its tool's outputSchema`,
      explanation: msg`Each result is checked against the outputSchema that the server lists for its tool. SDK clients turn a result that breaks it into an error.`,
    },
    ({ steps }) =>
      !steps.some(({ hasOutputSchema }) => hasOutputSchema) &&
      msg`No tool that was called has an outputSchema.`,
  ),
  rule(
    {
      id: 'test.contract',
      title: msg`The server no longer lists what the mock does`,
      explanation: msg`The scenario's contract is compared with the server's lists, as diff does it. A breaking change is an error if a step uses the thing that changed, and otherwise a warning.`,
    },
    ({ hasContract }) => !hasContract && msg`No contract was compared.`,
  ),
  {
    id: 'test.every-step',
    severity: 'info',
    title: msg`Every step was run`,
    explanation: msg`If a failure kept later steps from running, this rule is skipped and counts them.`,
    judge({ steps }): Judgement {
      const count = steps.filter(({ status }) => status === 'not run').length;
      return count === 0 ? [] : { skipped: msg`Steps that were not run after a failure: ${count}.` };
    },
  },
  {
    id: 'test.untested-tools',
    severity: 'info',
    title: msg`Some tools are called by no step`,
    explanation: msg`The server lists tools that no scenario of this run calls. Set this rule to error in mcptap.json to demand a step for each tool.`,
    judge: ({ untestedTools }) =>
      [...untestedTools]
        .filter(([, names]) => names.length > 0)
        .map(([server, names]) => ({
          subject: server,
          message: msg`No step calls these tools: ${firstFew(names, MAX_NAMED_TOOLS, String)}.`,
        })),
  },
];
