import { joinText, msg, type Text } from '../../../core/base/text.ts';
import type { Severity } from '../../../core/report/rule.ts';
import { activeClients, CLIENT_LABELS, type ClientProfile } from './clients.ts';

const IMPACTS = {
  request: (clients: Text) => msg`With ${clients}, the whole request is refused.`,
  possibleRequest: (clients: Text) => msg`With ${clients}, the whole request may be refused.`,
  server: (clients: Text) => msg`With ${clients}, all of the server's tools vanish.`,
  tool: (clients: Text) => msg`With ${clients}, this tool is lost or cannot be called.`,
  dropped: (clients: Text) => msg`With ${clients}, some tools may be dropped.`,
  degraded: (clients: Text) => msg`With ${clients}, part of it never reaches the model.`,
  data: (clients: Text) => msg`With ${clients}, the value is silently changed.`,
};

/** What some clients do with one kind of input, and how we know. */
export interface ClientRefusal {
  readonly clients: readonly ClientProfile[];
  readonly impact: keyof typeof IMPACTS;
  readonly severity: Severity;
  /** It applies only if `--client` names one of its clients, even one of the default run. */
  readonly onlyWhenNamed?: boolean;
  readonly basis: {
    readonly kind: 'code' | 'documentation' | 'second-hand' | 'many reports' | 'few reports';
    readonly latest?: string;
  };
  readonly sources: readonly string[];
}

export function affectedClients(
  { clients, onlyWhenNamed }: ClientRefusal,
  chosen: readonly ClientProfile[],
): ClientProfile[] {
  const active = onlyWhenNamed ? chosen : activeClients(chosen);
  return clients.filter((client) => active.includes(client));
}

/** One sentence for each kind of impact, the worst first. */
export function describeImpact(refusals: readonly ClientRefusal[], chosen: readonly ClientProfile[]): Text {
  const sentences = Object.entries(IMPACTS).flatMap(([impact, sentence]) => {
    const clients = refusals
      .filter((refusal) => refusal.impact === impact)
      .flatMap((refusal) => affectedClients(refusal, chosen));
    return clients.length > 0
      ? [sentence(joinText([...new Set(clients)].map((name) => CLIENT_LABELS[name])))]
      : [];
  });
  return joinText(sentences, ' ');
}

export function describeAge(refusals: readonly ClientRefusal[]): Text {
  const latest = refusals
    .flatMap(({ basis }) => basis.latest ?? [])
    .sort()
    .at(-1);
  return latest
    ? msg`The latest report is from ${latest}; clients change fast.`
    : msg`Its sources were read in September 2026; clients change fast.`;
}
