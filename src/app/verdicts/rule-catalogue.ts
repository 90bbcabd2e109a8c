import { didYouMean } from '../../core/base/did-you-mean.ts';
import { Failure } from '../../core/base/failure.ts';
import { msg, type Text } from '../../core/base/text.ts';
import { driftRules } from '../../core/contract/drift/rules.ts';
import type { RuleInfo } from '../../core/report/rule.ts';
import { answerRules } from '../../features/answer-diff/rules.ts';
import { CHECKS } from '../../features/check/checks.ts';
import { fuzzRules } from '../../features/fuzz/rules.ts';
import { portabilityRules, safetyRules } from '../../features/lint/lint.ts';
import { preflightRules } from '../../features/preflight/rules.ts';
import { testRules } from '../../features/scenario/run/rules.ts';
import { triageRules } from '../../features/triage/rules.ts';
import { verifyRules } from '../../features/verify/rules.ts';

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
  {
    name: 'answers',
    command: 'diff --answers',
    title: msg`Changes between the answers of two recordings`,
    rules: answerRules,
  },
  { name: 'verify', command: 'verify', title: msg`Changes in a server's answers`, rules: verifyRules },
  { name: 'test', command: 'test', title: msg`A scenario against its server`, rules: testRules },
  { name: 'fuzz', command: 'fuzz', title: msg`Faults in a server's tools`, rules: fuzzRules },
  { name: 'safety', command: 'lint', title: msg`Poisoned text`, rules: safetyRules },
  { name: 'portability', command: 'lint', title: msg`What some clients refuse`, rules: portabilityRules },
  { name: 'conformance', command: 'check', title: msg`What the specification asks`, rules: CHECKS },
  { name: 'triage', command: 'triage', title: msg`What went wrong in a recording`, rules: triageRules },
  { name: 'preflight', command: 'preflight', title: msg`Starting under a client`, rules: preflightRules },
];

export const ALL_RULES: readonly RuleInfo[] = RULE_SETS.flatMap(({ rules }) => rules);

export function unknownRule(name: string): Failure {
  const ids = ALL_RULES.map(({ id }) => id);
  return new Failure('usage', msg`There is no rule named ${name}.`, {
    hint: didYouMean(name, ids) ?? msg`mcptap rules lists them all.`,
  });
}
