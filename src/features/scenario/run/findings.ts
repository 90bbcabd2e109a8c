import type { JsonPath } from '../../../core/base/json-leaves.ts';
import type { Observation } from '../../../core/report/rule.ts';
import type { YamlSource } from '../yaml/yaml-source.ts';

export type TestRuleId =
  `test.${'no-answer' | 'unexpected-error' | 'expect' | 'save' | 'fault' | 'input' | 'result' | 'output-schema' | 'contract'}`;

export interface TestFinding extends Observation {
  readonly rule: TestRuleId;
}

/** A finding before it has a subject. `at` is its place in the scenario. */
export interface Problem extends Omit<TestFinding, 'subject' | 'location'> {
  readonly at: JsonPath;
  readonly part?: 'key' | 'value' | undefined;
}

/** A finding that shows its line of the file. */
export function findingIn(
  source: YamlSource,
  subject: string,
  { at, part, evidence, ...problem }: Problem,
): TestFinding {
  const location = source.locationOf(at, part);
  return {
    ...problem,
    subject,
    location,
    evidence: source.excerpt(location) + (evidence ? `\n${evidence}` : ''),
  };
}

export function isError({ severity = 'error' }: Pick<Observation, 'severity'>): boolean {
  return severity === 'error';
}
