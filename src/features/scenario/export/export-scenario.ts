import { Failure } from '../../../core/base/failure.ts';
import {
  at,
  isArray,
  type Json,
  type JsonObject,
  members,
  objectsIn,
  without,
} from '../../../core/base/json.ts';
import { sameJson } from '../../../core/base/json-write.ts';
import { joinWords } from '../../../core/base/shell-words.ts';
import { msg, type Text } from '../../../core/base/text.ts';
import { legacy } from '../../../core/protocol/era.ts';
import { LISTS } from '../../../core/protocol/methods.ts';
import { translateCapabilities } from '../../mock/eras/translate.ts';
import { MAX_SCENARIO_BYTES, tooLarge } from '../format/scenario.ts';
import { SCENARIO_FORMAT, SCENARIO_VERSION } from '../format/scenario-schema.ts';
import { scenarioText } from '../format/write-scenario.ts';
import type { Conversation } from './conversation.ts';
import { withWaits } from './polls.ts';
import { StepWriter, type StepWriterOptions, unlessEmpty } from './step-writer.ts';

export interface ExportedScenario {
  readonly text: string;
  /** What was left out or changed. */
  readonly notes: readonly Text[];
}

export interface ScenarioOptions extends StepWriterOptions {
  /** Decides how the server's command is quoted. */
  readonly platform: string;
  /** For a scenario that is only sent. It has no contract, and no results but errors. */
  readonly keepsOnlyErrors?: boolean;
}

/** The same conversation gives the same text, whatever its request ids and its timing. `path` names the recording. */
export function scenarioOf(
  conversation: Conversation,
  path: string,
  options: ScenarioOptions,
): ExportedScenario {
  const { requests, server, era, roots, omissions } = conversation;
  const writer = new StepWriter(requests, options);
  const { templater, secrets } = writer;
  const serverLine = serverOf(conversation, writer, options.platform);
  const lists = steadyLists(conversation, writer);
  const tools = requests.flatMap(({ answer }) => objectsIn(at(answer.result, 'tools')));
  const all = writer.steps(tools);
  const isInContract = (index: number): boolean =>
    LISTS.some(({ key, method }) => lists[key] && requests[index]?.method === method);
  const calls = all.filter((_, index) => !isInContract(index));
  // A conversation that only listed still makes a test and a mock.
  const steps = withWaits(
    calls.length > 0 ? calls : all.slice(0, 1).map(({ request }) => ({ request, only: 'test' })),
  );
  if (steps.length === 0)
    throw new Failure(
      'input',
      msg`${path} holds no answered request besides the handshake, so there is no step to write.`,
      {
        details: omissions.sentences(),
        hint: msg`Record a conversation in which the client lists or calls something.`,
      },
    );
  const { info, instructions, capabilities } = server;
  const declared = translateCapabilities(conversation.clientCapabilities);
  const scenario = {
    format: SCENARIO_FORMAT,
    version: SCENARIO_VERSION,
    server: serverLine,
    era: era === legacy ? era.name : undefined,
    secrets: unlessEmpty(Object.fromEntries(secrets)),
    declare: unlessEmpty(withoutEmptyExtensions(declared)),
    roots: roots?.map((uri) => templater.text(uri)),
    steps: options.keepsOnlyErrors ? steps.map(withoutSuccess) : steps,
    contract: options.keepsOnlyErrors
      ? undefined
      : templater.strings({
          server: info,
          instructions,
          capabilities: withoutEmptyExtensions(translateCapabilities(capabilities)),
          ...lists,
        }),
  };
  const names = [...options.variables.keys()];
  const needed = names.filter((name) => templater.used.has(name) && !secrets.has(name));
  const comments = needed.length > 0 ? [`Needs ${needed.map((name) => `--var ${name}=…`).join(' ')}`] : [];
  const text = scenarioText(scenario, comments);
  if (Buffer.byteLength(text) > MAX_SCENARIO_BYTES) throw tooLarge(`The scenario of ${path}`);
  const notes = [
    ...omissions.sentences(),
    ...names
      .filter((name) => !templater.used.has(name))
      .map((name) => msg`The value of the variable ${name} is nowhere in the recording.`),
    ...[...secrets.keys()].map(
      (name) =>
        msg`A masked secret is now the variable ${name}. mcptap test takes it from MCPTAP_VAR_${name}.`,
    ),
  ];
  return { text, notes };
}

function withoutSuccess(step: JsonObject): JsonObject {
  const isError = [step.result, at(step.result, 'raw')].some(
    (result) => at(result, 'error') ?? at(result, 'isError'),
  );
  return isError ? step : without(step, 'result');
}

function serverOf(
  { origin: { url, command = [] } }: Conversation,
  writer: StepWriter,
  platform: string,
): string | undefined {
  const words = url === undefined ? command : [url];
  for (const [index, word] of words.entries())
    writer.addSecretsIn({ [words[index - 1]?.startsWith('-') ? (words[index - 1] ?? '') : '']: word });
  const templates = words.map((word) => writer.templater.text(word));
  return (url === undefined ? joinWords(templates, platform) : templates[0]) || undefined;
}

/** The lists that belong in the contract. One that has pages, changes, or gives out an id stays a step. */
function steadyLists({ requests }: Conversation, writer: StepWriter): JsonObject {
  return Object.fromEntries(
    LISTS.map(({ key, method }): [string, Json | undefined] => {
      const listings = [...requests.entries()].filter(([, each]) => each.method === method);
      const items = at(listings[0]?.[1].answer.result, key);
      const isSteady = listings.every(
        ([index, { params, answer }]) =>
          members(params).length === 0 &&
          !writer.isLinked(index) &&
          sameJson(answer.result, { [key]: items }),
      );
      return [
        key,
        isSteady && isArray(items) && objectsIn(items).length === items.length ? items : undefined,
      ];
    }),
  );
}

function withoutEmptyExtensions(capabilities: JsonObject): JsonObject {
  return members(capabilities.extensions).length > 0 ? capabilities : without(capabilities, 'extensions');
}
