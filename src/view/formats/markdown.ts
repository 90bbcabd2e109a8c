import type { Finding, RuleOutcome } from '../../report/report.ts';
import { fitting } from './fitting.ts';
import { inertJson } from './inert-json.ts';
import { code, codeBlock, prose } from './markdown-text.ts';
import { tally } from './tally.ts';
import { type SuppressedFinding, type Verdict, worstFirst } from './verdict.ts';

// Together they stay under a comment's 65,536 characters, with room for the heading and a caller's marker.
const FINDINGS_BYTES = 44_000;
const APPENDIX_BYTES = 6_000;

export function formatMarkdown(verdict: Verdict): string {
  const { command, target, ok, suppressed, report } = verdict;
  const findings = fitting(worstFirst(verdict), FINDINGS_BYTES, findingSection);
  const skipped = report.outcomes.filter(({ status }) => status === 'skipped');
  const blocks = [
    `## mcptap ${command}: ${ok ? 'passed' : 'failed'}`,
    `Target: ${code(target)}`,
    tally(verdict),
    ...findings,
    ...leftOut(report.findings.length - findings.length),
    ...appendix('Suppressed findings', suppressed, suppressedItem),
    ...appendix('Skipped rules', skipped, skippedItem),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function findingSection(finding: Finding): string {
  const { rule, severity, message, hint, evidence, witness } = finding;
  const label = severity === 'error' && rule.startsWith('drift.') ? 'breaking' : severity;
  return [
    `#### ${label}: ${place(finding)}`,
    `${code(rule)}: ${prose(message)}`,
    ...(evidence ? [codeBlock(evidence, rule.startsWith('drift.') ? 'diff' : 'text')] : []),
    ...(witness === undefined ? [] : ['Witness:', codeBlock(inertJson(witness), 'json')]),
    ...(hint ? [`Hint: ${prose(hint)}`] : []),
  ].join('\n\n');
}

function place({ subject, pointer }: Finding): string {
  return pointer ? `${code(subject)} at ${code(pointer)}` : code(subject);
}

function suppressedItem(finding: SuppressedFinding): string {
  return `- ${code(finding.rule)} on ${place(finding)}: ${code(finding.reason)}`;
}

function skippedItem({ rule, reason }: RuleOutcome): string {
  return reason ? `- ${code(rule.id)}: ${prose(reason)}` : `- ${code(rule.id)}`;
}

function appendix<Item>(title: string, items: readonly Item[], render: (item: Item) => string): string[] {
  if (items.length === 0) return [];
  const lines = fitting(items, APPENDIX_BYTES, render);
  return [
    `<details><summary>${title} (${items.length})</summary>`,
    lines.join('\n'),
    ...leftOut(items.length - lines.length),
    '</details>',
  ];
}

function leftOut(count: number): string[] {
  return count > 0 ? [`_${count} more did not fit. Use \`--format json\` for all of them._`] : [];
}
