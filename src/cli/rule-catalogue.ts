import { msg, type Text } from '../base/text.ts';
import { CHECKS } from '../check/checks.ts';
import { driftRules } from '../contract/drift/rules.ts';
import { portabilityRules, safetyRules } from '../lint/lint.ts';
import { preflightRules } from '../preflight/rules.ts';
import type { RuleInfo } from '../report/rule.ts';
import { triageRules } from '../triage/rules.ts';
import { verifyRules } from '../verify/rules.ts';

export interface RuleSet {
  /** Also the name of its page in the docs. */
  readonly name: string;
  readonly command: string;
  readonly title: Text;
  readonly rules: readonly RuleInfo[];
}

/** Every rule, for `mcptap rules` and the docs. */
export const RULE_SETS: readonly RuleSet[] = [
  { name: 'drift', command: 'diff', title: msg`Changes between two contracts`, rules: driftRules },
  { name: 'verify', command: 'verify', title: msg`Changes in a server's answers`, rules: verifyRules },
  { name: 'safety', command: 'lint', title: msg`Poisoned text`, rules: safetyRules },
  { name: 'portability', command: 'lint', title: msg`What some clients refuse`, rules: portabilityRules },
  { name: 'conformance', command: 'check', title: msg`What the specification asks`, rules: CHECKS },
  { name: 'triage', command: 'triage', title: msg`What went wrong in a recording`, rules: triageRules },
  { name: 'preflight', command: 'preflight', title: msg`Starting under a client`, rules: preflightRules },
];

export const ALL_RULES: readonly RuleInfo[] = RULE_SETS.flatMap(({ rules }) => rules);
