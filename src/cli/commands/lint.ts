import { msg } from '../../base/text.ts';
import { CLIENT_NAMES, type LintTarget, lint, type RecordedAnswer, resolveClients } from '../../lint/lint.ts';
import { targetOf } from '../../protocol/message.ts';
import { mayAskForInput } from '../../protocol/methods.ts';
import type { RecordedCalls } from '../../trace/recorded-calls.ts';
import type { Command } from '../command.ts';
import { anyText, repeatable } from '../flag.ts';
import { type Loaded, loadContract } from '../load-contract.ts';
import { takeTargets } from '../target.ts';
import { giveVerdict, VERDICT_FLAGS } from '../verdict.ts';
import { CLIENT_FLAGS } from '../with-client.ts';

const clientFlag = repeatable(
  '--client <name>',
  msg`check portability for these clients only; repeatable: ${CLIENT_NAMES.join(', ')}`,
  anyText,
);

export const command: Command = {
  usage: 'TARGET…',
  flags: [clientFlag, ...VERDICT_FLAGS, ...CLIENT_FLAGS],
  examples: [
    'lint "node server.js"',
    'lint mcptap.contract.json --client gemini',
    'lint session.jsonl other.jsonl --format sarif',
  ],
  async run(context) {
    const clients = resolveClients(context.get(clientFlag));
    const targets = await takeTargets(context);
    if (targets.length === 0)
      throw context.usageFailure(msg`TARGET is missing. It is a snapshot, a recording or a server.`);
    return giveVerdict(context, async () => {
      const loaded: (Loaded & { name: string })[] = [];
      for (const target of targets)
        loaded.push({ name: target.name, ...(await loadContract(context, target)) });
      const subjects = loaded.map(
        ({ name, contract, calls }): LintTarget => ({ name, contract, calls: calls && answersIn(calls) }),
      );
      return {
        target: targets.map(({ name }) => name).join(', '),
        report: await lint({ targets: subjects, clients }),
        file: loaded[0]?.file,
      };
    });
  },
};

function answersIn({ fromClient }: RecordedCalls): RecordedAnswer[] {
  return fromClient.flatMap(({ call: { request, response }, line }) => {
    const { method, params } = request;
    if (!response || !mayAskForInput(method)) return [];
    return [
      { method, name: targetOf(request) ?? '', params, result: response.result, where: msg`line ${line}` },
    ];
  });
}
