import { groupBy } from '../base/group-by.ts';
import type { Text } from '../base/text.ts';
import { type Observation, type Rule, type RuleInfo, SEVERITIES, type Severity } from './rule.ts';

export interface Finding extends Observation {
  readonly rule: string;
  readonly severity: Severity;
  /** Set where one report covers several servers. */
  readonly server?: string | undefined;
}

export interface RuleOutcome {
  readonly rule: RuleInfo;
  readonly status: 'passed' | 'failed' | 'skipped';
  readonly reason?: Text;
}

export interface Report {
  readonly findings: readonly Finding[];
  readonly outcomes: readonly RuleOutcome[];
}

export async function runRules<Subject>(rules: readonly Rule<Subject>[], subject: Subject): Promise<Report> {
  const findings: Finding[] = [];
  const outcomes: RuleOutcome[] = [];
  for (const rule of rules) {
    const judgement = await rule.judge(subject);
    if ('skipped' in judgement) {
      outcomes.push({ rule, status: 'skipped', reason: judgement.skipped });
      continue;
    }
    for (const seen of judgement)
      findings.push({ ...seen, rule: rule.id, severity: seen.severity ?? rule.severity });
    outcomes.push({ rule, status: judgement.length > 0 ? 'failed' : 'passed' });
  }
  return { findings, outcomes };
}

/** Reports of the same rules as one. A rule has failed if it failed anywhere, and is skipped if it ran nowhere. */
export function mergeReports(reports: readonly Report[]): Report {
  const byRule = groupBy(
    reports.flatMap(({ outcomes }) => outcomes),
    ({ rule }) => rule.id,
  );
  const outcomes = [...byRule.values()].map(
    (same) =>
      same.find(({ status }) => status === 'failed') ??
      same.find(({ status }) => status === 'passed') ??
      same[0],
  );
  const findings = reports.flatMap((report) => report.findings);
  const rank = ({ severity }: Finding): number => SEVERITIES.indexOf(severity);
  return { findings: findings.sort((a, b) => rank(b) - rank(a)), outcomes };
}
