import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder, unwritable, writeTextFile } from '../../core/base/files.ts';
import { asObject, type JsonObject } from '../../core/base/json.ts';
import { mapLeaves } from '../../core/base/json-leaves.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { joinWords } from '../../core/base/shell-words.ts';
import { joinText, mapValues, msg, plural, shorten } from '../../core/base/text.ts';
import { type Fault, UNHANDLED } from '../../features/faults/fault.ts';
import { faultScenario, type ScenarioHead } from '../../features/fuzz/fault-scenario.ts';
import type { FuzzFinding } from '../../features/fuzz/findings.ts';
import type { Fuzzed } from '../../features/fuzz/rules.ts';
import type { Exchange } from '../../features/fuzz/step.ts';
import type { Runtime } from '../runtime.ts';

const MAX_EVIDENCE_LENGTH = 1200;
/** Longer arguments are of no use on a command line. */
const MAX_ARGUMENTS_LENGTH = 400;
const MAX_QUOTED_LENGTH = 300;
const MAX_SHOWN_STEPS = 8;

export interface Reporting extends ScenarioHead {
  /** The SERVER, and its flags, as they stand on a command line. */
  readonly serverWords: readonly [server: string, ...flags: string[]];
  /** Where scenarios are saved. */
  readonly folder: string | undefined;
}

/** Each finding as an observation, with the command that shows it again. With a folder, it saves a scenario too. */
export async function reportFaults(
  runtime: Runtime,
  findings: readonly FuzzFinding[],
  reporting: Reporting,
): Promise<Fuzzed['observations']> {
  const observations: Fuzzed['observations'][number][] = [];
  const masked = (args: JsonObject): JsonObject =>
    asObject(
      mapLeaves(args, {
        leaf: (leaf) =>
          typeof leaf === 'string' && reporting.secrets.has(leaf)
            ? runtime.redactor.mask(leaf, 'named')
            : leaf,
      }),
    ) ?? {};
  for (const { fault, exchanges, isConfirmed } of findings) {
    const calls = exchanges.map(({ step, args }) => ({ tool: step.tool.name, arguments: masked(args) }));
    const [last, before] = [calls.at(-1), calls.slice(0, -1)];
    const file = isConfirmed ? await saveScenario(runtime, fault, exchanges, reporting) : undefined;
    const lines = callLines(runtime, calls, reporting.serverWords);
    // A secret is masked before the text is cut, since a part of one would not be known.
    const said =
      fault.rule === 'fuzz.secret'
        ? runtime.redactor.mask(fault.evidence ?? '', 'named')
        : shorten(runtime.redactor.text(fault.evidence ?? ''), MAX_EVIDENCE_LENGTH);
    const [only] = before.length === 0 ? lines : [];
    const isLinked = isConfirmed && exchanges.some(({ step }) => step.links.length > 0);
    // One line of the server's stands in the message, where a short report has it too.
    const isShort =
      UNHANDLED.includes(fault.rule) &&
      said !== '' &&
      !said.includes('\n') &&
      said.length < MAX_QUOTED_LENGTH;
    const hints = [
      ...(file ? [msg`Test it with: ${joinWords(['mcptap', 'test', file], runtime.host.platform)}`] : []),
      ...(isLinked && lines.length > 0
        ? [msg`In the commands, put in the ids that the server then gives.`]
        : []),
      ...(last && !only && !file && isConfirmed ? [msg`-o DIR saves it as a scenario.`] : []),
      // It stands last, so that it can be copied to the end of the line.
      ...(only ? [msg`Repeat it with: ${only}`] : []),
    ];
    const needs = plural(
      before.length,
      msg`It takes 1 call before it.`,
      msg`It takes ${before.length} calls before it.`,
    );
    observations.push({
      rule: isConfirmed ? fault.rule : 'fuzz.not-reproduced',
      subject: last?.tool ?? 'server',
      message: joinText(
        [
          fault.message,
          ...(isShort ? [msg`It says: "${said}".`] : []),
          ...(isConfirmed && before.length > 0 ? [needs] : []),
        ],
        ' ',
      ),
      evidence:
        [isShort ? '' : said, ...(before.length > 0 && isConfirmed ? lines : [])]
          .filter(Boolean)
          .join('\n') || undefined,
      witness: last && { ...last, before: before.length > 0 ? before : undefined },
      hint: hints.length > 0 ? joinText(hints, ' · ') : undefined,
    });
  }
  return observations;
}

/** One command, or for several calls those of a session, because each command would meet a new server. */
function callLines(
  { host }: Runtime,
  calls: readonly { tool: string; arguments: JsonObject }[],
  server: Reporting['serverWords'],
): string[] {
  const quoted = (...words: string[]): string => joinWords(words, host.platform);
  const texts = calls.map((call) => writeJson(call.arguments));
  if (calls.length > MAX_SHOWN_STEPS || texts.some(({ length }) => length > MAX_ARGUMENTS_LENGTH)) return [];
  const rest = calls.map(({ tool }, index) => quoted(tool, '--args', texts[index] ?? ''));
  const [spec, ...flags] = server;
  const lines =
    calls.length < 2
      ? rest.map((each) => ['call', spec, each, ...flags].join(' '))
      : [
          `session start fuzz ${server.join(' ')}`,
          ...rest.map((each) => `call @fuzz ${each}`),
          'session stop fuzz',
        ];
  return lines.map((line) => `mcptap ${line}`);
}

/** A file that is there already may have been edited, or be another fault's, so it is never replaced. */
async function saveScenario(
  { clean }: Runtime,
  fault: Fault,
  exchanges: readonly Exchange[],
  reporting: Reporting,
): Promise<string | undefined> {
  const { folder } = reporting;
  if (folder === undefined) return undefined;
  const text = faultScenario({ ...fault, message: mapValues(fault.message, clean) }, exchanges, reporting);
  const tool = exchanges.at(-1)?.step.tool.name ?? 'server';
  const stem = `${tool.replace(/[^\w-]/g, '_').slice(0, 80)}-${fault.rule.replace('fuzz.', '')}`;
  for (let count = 1; ; count++) {
    const path = join(folder, `${stem}${count > 1 ? `-${count}` : ''}.mcp.yaml`);
    if (!existsSync(path)) await writeTextFile(path, text);
    if (readFileSync(path, 'utf8') === text) return path;
  }
}

/** A folder that cannot be made is reported before the run, and not after it. */
export function prepareFolder(folder: string): void {
  try {
    makeFolder(folder);
  } catch (error) {
    throw unwritable(folder, error);
  }
}
