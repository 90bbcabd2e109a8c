import type { PolicyOptions } from '../../app/verdicts/judge.ts';
import type { Verdict } from '../../app/verdicts/verdict.ts';
import { Failure } from '../../core/base/failure.ts';
import { describeFile, isRecording, isSnapshot } from '../../core/base/file-kind.ts';
import { writeTextFile } from '../../core/base/files.ts';
import { msg } from '../../core/base/text.ts';
import { kindOfFile } from '../../core/base/wrong-file.ts';
import { SEVERITIES } from '../../core/report/rule.ts';
import { FORMATS } from '../view/formats/formats.ts';
import { formatQuietJson } from '../view/formats/json.ts';
import { quietVerdictLines, verdictLines } from '../view/verdict-view.ts';
import { type Context, jsonFlag } from './context.ts';
import { NEGATIVE, SUCCESS } from './exit-codes.ts';
import { anyText, oneOf, optional, type Parser, pair, repeatable, toggle, withDefault } from './flag.ts';
import { quietFlag } from './view-flags.ts';

const MACHINE_FORMATS = ['json', 'markdown', 'sarif', 'junit', 'github'] as const;

const formatAndFile: Parser<[keyof typeof FORMATS, string]> = (text, flagName) => {
  const [format, path] = pair('=', 'FORMAT=FILE')(text, flagName);
  return [oneOf(MACHINE_FORMATS)(format, flagName), path];
};

const failOnFlag = withDefault(
  '--fail-on <level>',
  msg`exit 1 on a finding of this severity or worse: error, warning or info`,
  oneOf(SEVERITIES),
  'error',
);
const ignoreRuleFlag = repeatable(
  '--ignore-rule <id>',
  msg`turn a rule off, or a family as safety.*; repeatable`,
  anyText,
);
const formatFlag = withDefault(
  '--format <format>',
  msg`text, json, markdown, sarif, junit or github`,
  oneOf(['text', ...MACHINE_FORMATS]),
  'text',
);
const markdownFlag = toggle('--markdown', msg`the same as --format markdown`);
const reportFlag = repeatable(
  '--report <format=file>',
  msg`also write the verdict to a file, in that format; repeatable`,
  formatAndFile,
);
const categoryFlag = optional(
  '--sarif-category <name>',
  msg`the server's name in SARIF's category, if its command or URL varies`,
  anyText,
);
export const listRulesFlag = toggle(
  '--list-rules',
  msg`give each rule a line, and show every finding in full`,
);

/** What every command takes that gives a verdict. */
export const VERDICT_FLAGS = [
  failOnFlag,
  ignoreRuleFlag,
  formatFlag,
  jsonFlag,
  markdownFlag,
  reportFlag,
  categoryFlag,
  listRulesFlag,
  quietFlag,
];

/** Runs an operation under the policy of the flags, prints its verdict and gives the exit code. */
export async function giveVerdict(
  context: Context,
  operation: (policy: PolicyOptions) => Promise<Verdict>,
): Promise<number> {
  return printVerdict(context, await reachVerdict(context, operation));
}

export function formatOf(context: Context): 'text' | keyof typeof FORMATS {
  if (context.wantsJson) return 'json';
  return context.get(markdownFlag) ? 'markdown' : context.get(formatFlag);
}

/** Prints a verdict in the chosen format, and gives its exit code. */
export function printVerdict(context: Context, verdict: Verdict): number {
  const listsRules = context.get(listRulesFlag);
  const format = formatOf(context);
  const isQuiet = context.get(quietFlag);
  const { out } = context;
  if (format === 'text')
    out.printAll(isQuiet ? quietVerdictLines(out, verdict) : verdictLines(out, verdict, { listsRules }));
  else out.stream.write(isQuiet && format === 'json' ? formatQuietJson(verdict) : FORMATS[format](verdict));
  return verdict.ok ? SUCCESS : NEGATIVE;
}

/** The verdict, with the report files written but nothing printed. */
export async function reachVerdict<V extends Verdict>(
  context: Context,
  operation: (policy: PolicyOptions) => Promise<V>,
): Promise<V> {
  const asked = [
    context.get(jsonFlag) && 'json',
    context.get(markdownFlag) && 'markdown',
    context.has(formatFlag) && context.get(formatFlag),
  ];
  if (new Set(asked.filter(Boolean)).size > 1)
    throw context.usageFailure(msg`Choose one format. --report writes further ones to files.`);
  if (context.get(quietFlag) && context.get(listRulesFlag))
    throw context.usageFailure(msg`Give either --quiet or --list-rules.`);
  for (const [, path] of context.get(reportFlag)) expectNoSource(path);
  const ignoredRules = context.get(ignoreRuleFlag).flatMap((names) => names.split(','));
  const judged = await operation({ failOn: context.get(failOnFlag), ignoredRules });
  const category = context.get(categoryFlag) || judged.category;
  const verdict = { ...judged, category, dictionary: context.host.dictionary };
  for (const [format, path] of context.get(reportFlag)) await writeTextFile(path, FORMATS[format](verdict));
  return verdict;
}

/** A report can be made again. A recording, a snapshot or a scenario may not be. */
function expectNoSource(path: string): void {
  const kind = kindOfFile(path);
  if (!isRecording(kind) && !isSnapshot(kind) && kind !== 'scenario') return;
  throw new Failure('usage', msg`${describeFile(path, kind) ?? ''} A report would overwrite it.`, {
    hint: msg`Choose another path.`,
  });
}
