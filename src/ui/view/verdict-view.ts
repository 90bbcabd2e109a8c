import { failsGate, type Verdict, worstFirst } from '../../app/verdicts/verdict.ts';
import { groupBy } from '../../core/base/group-by.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { english, joinText, msg, plural, shorten, type Text } from '../../core/base/text.ts';
import type { Finding } from '../../core/report/report.ts';
import { formatLocation, type RuleInfo, type Severity } from '../../core/report/rule.ts';
import { escapeLine, escapeLines } from './escape.ts';
import type { Screen } from './screen.ts';
import { severityName } from './severity.ts';
import { indent } from './table.ts';

const MAX_EVIDENCE_LENGTH = 2000;
const MAX_QUIET_WITNESS_LENGTH = 300;
const MAX_NAMED_RULES = 3;

export interface VerdictStyle {
  /** Each rule that passed or was skipped gets a line of its own, and each finding is shown in full. */
  readonly listsRules: boolean;
}

export function severityLabel(screen: Screen, severity: Severity, rule = ''): string {
  const { paint } = screen;
  const colour = { error: paint.red, warning: paint.yellow, info: paint.blue }[severity];
  return colour(screen.say(severityName(severity, rule)));
}

export function passLine(screen: Screen, { id, title }: RuleInfo): string {
  return `${screen.paint.green('✓')} ${id}  ${screen.paint.dim(screen.say(title))}`;
}

export function verdictLines(screen: Screen, verdict: Verdict, { listsRules }: VerdictStyle): string[] {
  const { paint } = screen;
  const { report, suppressed } = verdict;
  const rules = new Map(report.outcomes.map(({ rule }) => [rule.id, rule]));
  const { passed = [], skipped = [] } = Object.fromEntries(groupBy(report.outcomes, ({ status }) => status));
  const passes = listsRules ? passed.map(({ rule }) => passLine(screen, rule)) : [];
  const skips = [
    ...groupBy(skipped, ({ rule, reason }) => (listsRules ? rule.id : english(reason ?? msg``))).values(),
  ].map((same) => {
    const names =
      same.length > MAX_NAMED_RULES ? msg`${same.length} rules` : joinText(same.map(({ rule }) => rule.id));
    return paint.dim(screen.say(msg`- skipped ${names}: ${same[0]?.reason ?? ''}`));
  });
  const suppressions = suppressed.map(({ rule, subject, reason }) =>
    paint.dim(screen.say(msg`- suppressed ${rule} on ${subject}: ${reason}`)),
  );
  const isFolded = (finding: Finding): boolean =>
    finding.sdk !== undefined && !listsRules && !failsGate(finding, verdict);
  const findings = worstFirst(verdict)
    .filter((finding) => !isFolded(finding))
    .map((finding) => findingLines(screen, finding, rules.get(finding.rule)));
  const folded = [...groupBy(worstFirst(verdict).filter(isFolded), ({ sdk }) => sdk).values()].map((same) =>
    sdkLine(screen, same),
  );
  const notes = verdict.notes?.map((note) => screen.say(note)) ?? [];
  const blocks = [[...passes, ...skips, ...suppressions], ...findings, folded, notes].filter(
    (block) => block.length > 0,
  );
  return [...blocks.flatMap((block) => [...block, '']), closingLine(screen, verdict)];
}

/** One line for each finding, the worst first, and the closing line. */
export function quietVerdictLines(screen: Screen, verdict: Verdict): string[] {
  const lines = worstFirst(verdict).map((finding) => {
    const { witness, sdk } = finding;
    const parts = [
      placedMessage(finding),
      ...(witness === undefined
        ? []
        : [msg`Witness: ${shorten(writeJson(witness), MAX_QUIET_WITNESS_LENGTH)}`]),
      ...(sdk === undefined ? [] : [msg`(from the ${sdk})`]),
    ];
    return `${headLine(screen, finding)}  ${screen.say(joinText(parts, ' '))}`;
  });
  return [...lines, closingLine(screen, verdict)];
}

function closingLine(screen: Screen, verdict: Verdict): string {
  const { paint } = screen;
  const { report, ok, failOn } = verdict;
  const { passed = [], skipped = [] } = Object.fromEntries(groupBy(report.outcomes, ({ status }) => status));
  const [outcome, colour] = ok
    ? skipped.length === report.outcomes.length
      ? [msg`Nothing could be checked:`, paint.yellow]
      : [
          report.findings.some((finding) => failsGate(finding, verdict)) ? msg`Accepted:` : msg`Passed:`,
          paint.green,
        ]
    : [msg`Failed (--fail-on ${failOn}):`, paint.red];
  const head = screen.lead(outcome, (said) => paint.bold(colour(said)));
  const tally = screen.say(
    msg`${countFindings(report.findings)}. Rules: ${passed.length} passed, ${skipped.length} skipped.`,
  );
  return head + tally + (verdict.summary ? ` ${screen.say(verdict.summary)}` : '');
}

/** What a server's author cannot fix takes one line. The worst finding comes first. */
function sdkLine(screen: Screen, findings: readonly Finding[]): string {
  const [{ severity = 'info', sdk = '' } = {}] = findings;
  const rules = joinText([...new Set(findings.map(({ rule }) => rule))]);
  const text = msg`These findings come from the ${sdk}, not from the server's own code: ${rules}. --list-rules shows them in full.`;
  return `${severityLabel(screen, severity)} ${screen.say(text)}`;
}

function findingLines(screen: Screen, finding: Finding, rule: RuleInfo | undefined): string[] {
  const { paint } = screen;
  const { evidence, witness, hint } = finding;
  const body = [
    screen.say(placedMessage(finding)),
    ...(evidence
      ? escapeLines(shorten(evidence, MAX_EVIDENCE_LENGTH)).map((line) => `${paint.dim('│')} ${line}`)
      : []),
    ...(witness === undefined
      ? []
      : [screen.say(msg`Witness: ${shorten(writeJson(witness), MAX_EVIDENCE_LENGTH)}`)]),
    ...(hint ? [paint.cyan(`→ ${screen.say(hint)}`)] : []),
    ...(rule?.sources?.slice(0, 1).map(paint.dim) ?? []),
  ];
  return [headLine(screen, finding), ...indent(body)];
}

function headLine(screen: Screen, { severity, rule, subject, pointer }: Finding): string {
  const { paint } = screen;
  const place = `${paint.bold(escapeLine(shorten(subject, 200)))} ${paint.dim(escapeLine(shorten(pointer ?? '', 200)))}`;
  return `${severityLabel(screen, severity, rule)} ${rule}  ${place}`.trimEnd();
}

function placedMessage({ location, message }: Finding): Text {
  return location ? msg`${formatLocation(location)}: ${message}` : message;
}

function countFindings(findings: readonly Finding[]): Text {
  const [errors = 0, warnings = 0, notes = 0] = ['error', 'warning', 'info'].map(
    (level) => findings.filter(({ severity }) => severity === level).length,
  );
  if (findings.length === 0) return msg`no findings`;
  return joinText([
    plural(errors, msg`1 error`, msg`${errors} errors`),
    plural(warnings, msg`1 warning`, msg`${warnings} warnings`),
    msg`${notes} info`,
  ]);
}
