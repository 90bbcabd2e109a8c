import { triage, triageAll } from '../../../app/operations/triage.ts';
import { findRecordings } from '../../../app/recordings/find-recordings.ts';
import type { PolicyOptions } from '../../../app/verdicts/judge.ts';
import type { Verdict } from '../../../app/verdicts/verdict.ts';
import { errorMessage } from '../../../core/base/failure.ts';
import { msg } from '../../../core/base/text.ts';
import { chooseEndpoint } from '../../../features/triage/ai/endpoint.ts';
import { escapeLines } from '../../view/escape.ts';
import { indent } from '../../view/table.ts';
import { agreesToSend } from '../ai-consent.ts';
import type { Command, Context } from '../context.ts';
import { anyText, oneOf, optional, positiveNumber, toggle, withDefault } from '../flag.ts';
import { caFlag } from '../server-flags.ts';
import { formatOf, giveVerdict, printVerdict, reachVerdict, VERDICT_FLAGS } from '../verdict.ts';

const aiFlag = toggle('--ai', msg`also ask a model for a diagnosis, after showing what would be sent`);
const yesFlag = toggle('-y, --yes', msg`with --ai, send without asking`);
const providerFlag = optional(
  '--provider <api>',
  msg`anthropic, or openai for any compatible API (default: the one whose variables are set)`,
  oneOf(['anthropic', 'openai']),
);
const modelFlag = optional('--model <id>', msg`the model to ask`, anyText);
const baseUrlFlag = optional('--base-url <url>', msg`the address of the model's API`, anyText);
const timeoutFlag = withDefault(
  '--timeout <seconds>',
  msg`how long to wait for the model`,
  positiveNumber(msg`seconds`),
  '120',
);

export const command: Command = {
  usage: '[FILE | @NAME]…',
  flags: [aiFlag, yesFlag, providerFlag, modelFlag, baseUrlFlag, timeoutFlag, caFlag, ...VERDICT_FLAGS],
  examples: ['triage', 'triage @github @files', 'triage session.jsonl --json', 'triage session.jsonl --ai'],
  async run(context) {
    const { runtime } = context;
    const operands = context.takeRest();
    context.expectNoMore();
    const recordings = await findRecordings(runtime, operands, { wholeRun: true });
    const [{ path }] = recordings;
    const isOneFile = operands.length === 1 && operands[0] === path;
    const operation = (policy: PolicyOptions): Promise<Verdict> =>
      isOneFile ? triage(runtime, path, policy) : triageAll(runtime, recordings, policy);
    return context.get(aiFlag) ? withDiagnosis(context, operation) : giveVerdict(context, operation);
  },
};

/** The findings are printed whatever becomes of the diagnosis. */
async function withDiagnosis(
  context: Context,
  operation: (policy: PolicyOptions) => Promise<Verdict>,
): Promise<number> {
  const choice = {
    provider: context.get(providerFlag),
    baseUrl: context.get(baseUrlFlag),
    model: context.get(modelFlag),
  };
  const endpoint = chooseEndpoint(choice, context.host.env);
  const verdict = await reachVerdict(context, operation);
  const { diagnose } = await import('../../../app/operations/diagnose.ts');
  const consult = (): Promise<string | undefined> =>
    diagnose(context.runtime, verdict.report.findings, {
      endpoint,
      caPath: context.get(caFlag),
      consent: (prompt) => agreesToSend(context, endpoint, prompt, context.get(yesFlag)),
      seconds: context.get(timeoutFlag),
    });

  if (context.wantsJson) {
    try {
      const text = await consult();
      const extra = {
        ...verdict.extra,
        diagnosis: text === undefined ? null : { model: endpoint.model, text },
      };
      return printVerdict(context, { ...verdict, extra });
    } catch (error) {
      const extra = {
        ...verdict.extra,
        diagnosis: null,
        diagnosisFailure: context.runtime.clean(errorMessage(error)),
      };
      printVerdict(context, { ...verdict, extra });
      // Standard output has had its one JSON value.
      context.wantsJson = false;
      throw error;
    }
  }
  const code = printVerdict(context, verdict);
  const text = await consult();
  if (text === undefined) return code;
  const screen = formatOf(context) === 'text' ? context.out : context.err;
  const heading = screen.say(msg`Diagnosis by ${endpoint.model}, which may be wrong:`);
  screen.print('', screen.paint.bold(heading), ...indent(escapeLines(text)));
  return code;
}
