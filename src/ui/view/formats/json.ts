import type { Verdict } from '../../../app/verdicts/verdict.ts';
import { groupBy } from '../../../core/base/group-by.ts';
import type { JsonObject } from '../../../core/base/json.ts';
import { english } from '../../../core/base/text.ts';
import type { Finding } from '../../../core/report/report.ts';
import { safeJson } from './safe-json.ts';

export function formatJson(verdict: Verdict): string {
  return `${safeJson(verdictJson(verdict))}\n`;
}

/** One line, in which the rules that passed or were skipped are only counted. */
export function formatQuietJson(verdict: Verdict): string {
  const { report } = verdict;
  const {
    passed = [],
    skipped = [],
    failed = [],
  } = Object.fromEntries(groupBy(report.outcomes, ({ status }) => status));
  const value = verdictJson({ ...verdict, report: { ...report, outcomes: failed } });
  return `${safeJson({ ...value, rulesPassed: passed.length, rulesSkipped: skipped.length }, 0)}\n`;
}

function verdictJson({ ok, command, target, failOn, report, suppressed, extra }: Verdict): JsonObject {
  return {
    ok,
    command,
    target,
    failOn,
    findings: report.findings.map(findingJson),
    suppressed: suppressed.map((finding) => ({ ...findingJson(finding), reason: finding.reason })),
    rules: report.outcomes.map(({ rule, status, reason }) => ({
      id: rule.id,
      status,
      reason: reason && english(reason),
    })),
    ...extra,
  };
}

function findingJson({
  rule,
  severity,
  subject,
  pointer,
  location,
  message,
  hint,
  evidence,
  witness,
  sdk,
  server,
}: Finding): JsonObject {
  return {
    rule,
    severity,
    subject,
    pointer,
    server,
    file: location?.path,
    line: location?.line,
    column: location?.column,
    message: english(message),
    hint: hint && english(hint),
    evidence,
    witness,
    sdk,
  };
}
