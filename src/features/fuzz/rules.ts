import { msg, type Text } from '../../core/base/text.ts';
import type { Observation, Rule, RuleInfo } from '../../core/report/rule.ts';
import type { FaultRule } from '../faults/fault.ts';

export type FuzzRuleId = FaultRule | 'fuzz.not-reproduced' | 'fuzz.untested';

/** The subject of the fuzz rules. */
export interface Fuzzed {
  readonly observations: readonly (Observation & { readonly rule: FuzzRuleId })[];
  readonly isOnStdio: boolean;
  readonly hasSucceeded: boolean;
  /** Of a tool that has succeeded. */
  readonly hasOutputSchema: boolean;
  readonly hasSentInvalid: boolean;
}

function rule(
  id: FuzzRuleId,
  info: Pick<RuleInfo, 'title' | 'explanation'> & Partial<Pick<RuleInfo, 'severity'>>,
  whySkipped?: (run: Fuzzed) => Text | false,
): Rule<Fuzzed> {
  return {
    id,
    severity: 'error',
    ...info,
    judge(run) {
      const found = run.observations.filter((each) => each.rule === id);
      const skipped =
        found.length === 0 && (whySkipped?.(run) || (!run.hasSucceeded && msg`No call succeeded.`));
      return skipped ? { skipped } : found;
    },
  };
}

export const fuzzRules: readonly Rule<Fuzzed>[] = [
  rule('fuzz.exit', {
    title: msg`A call ends the server`,
    explanation: msg`The process exits, or the connection breaks, during a call or just after its answer. Every client loses the server, and all of its state. Catch the error and return it with isError. Look also for errors that are thrown in a timer or in a promise that nothing awaits.`,
  }),
  rule('fuzz.hang', {
    title: msg`A call gets no answer`,
    explanation: msg`The call was not answered within --timeout. A call that reports progress, or whose arguments ask for a delay, is not counted. Look for a loop whose end depends on the input, or for a path that never settles its promise. If the tool is only slow, raise --timeout.`,
  }),
  rule('fuzz.internal-error', {
    title: msg`A call ends in an internal error`,
    explanation: msg`The answer is the JSON-RPC error -32603 or an HTTP status of 500 or more, which says that the server has a bug. Many clients do not show it to the model, which then cannot correct its call. Return a failure that the input causes as a result with isError.`,
  }),
  rule(
    'fuzz.stdout-noise',
    {
      title: msg`The server writes other text to stdout`,
      explanation: msg`On stdio, standard output is for MCP messages only, and some clients disconnect at anything else. Send logs to stderr.`,
    },
    ({ isOnStdio }) => !isOnStdio && msg`The server is not on stdio.`,
  ),
  rule(
    'fuzz.output-schema',
    {
      title: msg`A result breaks its tool's outputSchema`,
      explanation: msg`The structured content does not fit the schema that the tool lists, or the server's SDK has noticed that and sent an error in its place. The usual causes are a null, a missing member, and NaN or infinity.`,
    },
    ({ hasOutputSchema }) => !hasOutputSchema && msg`No tool that was called has an outputSchema.`,
  ),
  rule('fuzz.invalid-result', {
    title: msg`A result breaks the protocol`,
    explanation: msg`The result does not have the form that the specification gives it, as with a text block without text. SDK clients refuse the whole answer.`,
  }),
  rule('fuzz.exception', {
    title: msg`An answer holds an exception that the tool did not handle`,
    explanation: msg`The error is in the words of the language's runtime, such as "Cannot read properties of undefined" or "list index out of range". The tool has a bug for this input, and the message tells the model nothing that it can act on. A tool's own error, such as "not found", is no fault.`,
  }),
  rule('fuzz.stack-trace', {
    title: msg`An answer holds a stack trace`,
    explanation: msg`A stack trace shows the server's paths and code to the model, and costs tokens. Log it to stderr, and return one sentence that says what went wrong.`,
  }),
  rule('fuzz.secret', {
    title: msg`An answer holds a secret`,
    explanation: msg`The answer holds a credential that the call did not send, such as one that the server was started with. It ends up in the model's context and in the client's logs. A tool whose job is to issue credentials, and a token that another tool takes as an argument, are not counted.`,
  }),
  rule(
    'fuzz.invalid-accepted',
    {
      severity: 'warning',
      title: msg`A tool accepts arguments that its inputSchema forbids`,
      explanation: msg`Either the tool does not check its input, or the schema is stricter than the tool. Unknown members, null for an optional argument, and formats are not counted, because sound servers let them pass.`,
    },
    ({ hasSentInvalid }) => !hasSentInvalid && msg`No invalid arguments were sent.`,
  ),
  rule('fuzz.not-reproduced', {
    severity: 'warning',
    title: msg`A fault was seen once, and not again`,
    explanation: msg`The same calls on a server that had just started did not show it, or the run ended before they could be made. It may depend on timing, on chance, or on data that outlasts the server.`,
  }),
  rule('fuzz.untested', {
    severity: 'warning',
    title: msg`A tool never succeeded`,
    explanation: msg`No call of the tool succeeded, so little more than its checks of the input was reached, and it has not passed. Give a real call with --from, or examples in its schema. It is an error if no tool at all succeeded.`,
  }),
];
