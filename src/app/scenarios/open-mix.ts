import { didYouMean } from '../../core/base/did-you-mean.ts';
import { Failure } from '../../core/base/failure.ts';
import { isRecording } from '../../core/base/file-kind.ts';
import { groupBy } from '../../core/base/group-by.ts';
import { english, firstFew, msg, type Text } from '../../core/base/text.ts';
import { kindOfFile, wrongFile } from '../../core/base/wrong-file.ts';
import { type LeftOut, type Mix, mixOf, namesOf } from '../../features/bench/mix.ts';
import { ConversationReader } from '../../features/scenario/export/conversation.ts';
import { scenarioOf } from '../../features/scenario/export/export-scenario.ts';
import { parseScenario } from '../../features/scenario/format/scenario.ts';
import { requestOf, type Step, sentParts } from '../../features/scenario/format/step.ts';
import { referencesIn } from '../../features/scenario/format/template.ts';
import {
  checkSecrets,
  checkVariables,
  type GivenVariables,
} from '../../features/scenario/format/variables.ts';
import { reasonNotToSend } from '../../features/verify/replay.ts';
import type { Runtime } from '../runtime.ts';
import type { ToolPermission } from '../servers/tool-permission.ts';
import { readConversations } from './export-scenario.ts';
import { noteUnusedVariables, type OpenScenario, openScenario, withVariables } from './open-scenario.ts';

const MAX_RECORDED_REQUESTS = 2000;
const MAX_NAMED = 10;

export interface MixOptions extends ToolPermission {
  readonly variables?: GivenVariables | undefined;
}

/** The calls of a scenario or a recording that may be repeated. It notes those that are left out. */
export async function openMix(runtime: Runtime, path: string, options: MixOptions): Promise<Mix> {
  const { allowsAllTools = false, allowedTools = [], variables: given } = options;
  const mayCall = (name: string): boolean => allowsAllTools || allowedTools.includes(name);
  const kind = kindOfFile(path);
  // What is missing or unknown is read as a scenario, which says what is wrong.
  if (!isRecording(kind) && !['scenario', 'unknown', 'empty'].includes(kind))
    throw wrongFile(path, kind, {
      wanted: msg`A scenario or a recording is needed here.`,
      hint: msg`Make a recording with: mcptap record -o FILE -- COMMAND`,
    });
  const opened = isRecording(kind)
    ? await fromRecording(runtime, path, given)
    : openScenario(runtime, path, given);
  const { scenario, variables, secrets } = opened;
  noteUnusedVariables(runtime, [scenario], given);
  checkVariables(scenario, variables, 'test');
  // A scenario names its secrets, so one that is missing is a mistake. In a recording, masked values are usual.
  if (!isRecording(kind)) {
    const isSent = (step: Step): boolean => !reasonNotToSend(requestOf(step, variables), mayCall);
    checkSecrets(
      { ...scenario, steps: scenario.steps.filter(isSent), cleanup: scenario.cleanup.filter(isSent) },
      secrets,
      false,
    );
  }
  const mix = mixOf(scenario, variables, mayCall);
  const names = namesOf([...mix.steps, ...mix.leftOut]);
  for (const unknown of allowedTools.filter((name) => !names.includes(name)))
    runtime.note(
      msg`Warning: --allow-tool names ${unknown}, which ${path} never calls. ${didYouMean(unknown, names) ?? ''}`,
    );
  const omissions = [...leftOutTexts(mix.leftOut), ...secretTexts(opened, mix.leftOut)];
  if (!isWorthMeasuring(mix))
    throw new Failure('usage', msg`${path} has no call that may be sent.`, {
      details: omissions,
      hint: msg`Each call is repeated many times. Name the tools for which that is safe with --allow-tool, or allow all with --allow-tool-calls.`,
    });
  for (const text of omissions) runtime.note(text);
  return mix;
}

/** What is left of a conversation about tools may be only its lists and pings, which nobody means to measure. */
function isWorthMeasuring({ steps, leftOut }: Mix): boolean {
  const isIncidental = ({ kind, target }: Step): boolean => kind === 'request' && target !== 'tools/call';
  const isWhole = leftOut.every(({ step }) => isIncidental(step));
  return steps.some(({ step, isCleanUp }) => !isCleanUp && (isWhole || !isIncidental(step)));
}

/** As a scenario, a recording follows generated ids, and has its input rounds and tasks joined. */
async function fromRecording(runtime: Runtime, path: string, given?: GivenVariables): Promise<OpenScenario> {
  const [whole = new ConversationReader().finish(path)] = await readConversations(runtime, path, () => '');
  if (whole.requests.length > MAX_RECORDED_REQUESTS)
    runtime.note(
      msg`Only the first ${MAX_RECORDED_REQUESTS} of the ${whole.requests.length} requests in ${path} are used.`,
    );
  const { text } = scenarioOf({ ...whole, requests: whole.requests.slice(0, MAX_RECORDED_REQUESTS) }, path, {
    variables: new Map(),
    secretNames: new Map(),
    platform: runtime.host.platform,
    keepsOnlyErrors: true,
  });
  return withVariables(runtime, parseScenario(path, text), given);
}

function leftOutTexts(leftOut: readonly LeftOut[]): Text[] {
  return [...groupBy(leftOut, ({ reason }) => english(reason)).values()].map(
    (same) =>
      msg`Left out each request for ${firstFew(namesOf(same), MAX_NAMED, (name) => name)}: ${same[0]?.reason ?? ''}.`,
  );
}

function secretTexts({ scenario, secrets }: OpenScenario, leftOut: readonly LeftOut[]): Text[] {
  const used = leftOut.flatMap(({ step }) => [...referencesIn(sentParts(step))].map(({ name }) => name));
  return [...scenario.secrets.keys()]
    .filter((name) => used.includes(name) && !secrets.has(name))
    .map((name) => msg`To send the secret ${name}, set ${`MCPTAP_VAR_${name}`}.`);
}
