import { z } from 'zod';
import { isObject, type Json } from '../../../core/base/json.ts';
import { english, msg } from '../../../core/base/text.ts';
import { anyJson, fields, jsonObject, name, number, seconds } from '../../../core/base/zod-fields.ts';
import { FAULT_RULES } from '../../faults/fault.ts';

export const SCENARIO_FORMAT = 'mcptap-scenario';
export const SCENARIO_VERSION = 1;

const texts = z.record(z.string(), z.string());
const blocks = z.array(jsonObject);
const oneOf = <Options extends readonly [z.ZodType, ...z.ZodType[]]>(
  options: Options,
  what: string,
): z.ZodUnion<Options> => z.union(options, what);

const JSON_TEXT = {
  text: z.string().optional().describe('The one text of the result.'),
  json: anyJson.optional().describe('Data, which also gives the text.'),
  indent: number(z.int().min(1).max(8)).optional().describe('The text is JSON with this indentation.'),
  spaced: z.boolean().optional().describe('The text is JSON with a space after each comma and colon.'),
  ascii: z.boolean().optional().describe('The text is JSON with escapes for all that is not ASCII.'),
};

const ANY_RESULT = {
  error: jsonObject.optional().describe('A JSON-RPC error, with its code and message.'),
  raw: anyJson.optional().describe('The whole result, as it is sent.'),
  _meta: jsonObject.optional(),
};

/** The members of a `result`, for each kind of step. That of a `request` has any. */
export const RESULT_FIELDS = {
  call: {
    ...JSON_TEXT,
    structured: z
      .boolean()
      .optional()
      .describe('False: json is sent as text only. True: test demands structuredContent.'),
    textFrom: z
      .string()
      .optional()
      .describe('The part of json that gives the text, as a pointer. With /* each element gives a block.'),
    content: blocks.optional(),
    structuredContent: anyJson.optional(),
    isError: z.boolean().optional(),
    ...ANY_RESULT,
  },
  read: { ...JSON_TEXT, mimeType: z.string().optional(), contents: blocks.optional(), ...ANY_RESULT },
  prompt: {
    text: JSON_TEXT.text,
    description: z.string().optional(),
    messages: blocks.optional(),
    ...ANY_RESULT,
  },
};

export const CAPTURE_FIELDS = {
  from: z.string().describe('A pointer into the answer.'),
  pattern: z
    .string()
    .optional()
    .describe('A regular expression. Its first group, or else its match, is saved.'),
  nth: number(z.int().min(1)).optional().describe('Which match of the pattern, from 1.'),
};

export const ANSWER_FIELDS = {
  elicit: oneOf(
    [z.enum(['accept', 'decline', 'cancel']), z.literal(false), jsonObject],
    english(msg`It must be the form's content, or accept, decline, cancel or false.`),
  )
    .optional()
    .describe("The form's content, or the user's action. False answers with an error."),
  sample: oneOf(
    [z.string(), z.literal(false), jsonObject],
    english(msg`It must be a string, a whole result, or false.`),
  )
    .optional()
    .describe("The model's text, or the whole result. False refuses."),
  asked: jsonObject.optional().describe('The params with which a mock asks. Without them it does not ask.'),
};

export const STEP_FIELDS = {
  name: name.optional().describe('What the step is for.'),
  call: name.optional().describe('The tool to call.'),
  read: z.string().min(1).optional().describe('The URI of the resource to read.'),
  prompt: name.optional().describe('The prompt to get.'),
  request: name.optional().describe('The method of any other request.'),
  args: jsonObject.optional().describe('The arguments, or the params of a request.'),
  match: jsonObject.optional().describe('By pointer, what a mock accepts instead of the exact argument.'),
  answers: z
    .array(fields(ANSWER_FIELDS))
    .optional()
    .describe("Answers to the server's requests for input, in order."),
  result: jsonObject
    .meta({
      properties: z.toJSONSchema(
        z.object({ ...RESULT_FIELDS.prompt, ...RESULT_FIELDS.read, ...RESULT_FIELDS.call }),
        { io: 'input', unrepresentable: 'any' },
      ).properties,
    })
    .optional()
    .describe('What a mock serves. test compares its shape.'),
  save: z
    .record(
      z.string(),
      oneOf(
        [z.string(), fields(CAPTURE_FIELDS)],
        english(msg`It must be a pointer, or an object with from, pattern and nth.`),
      ),
    )
    .optional()
    .describe('Variables for later steps, each with its place in the answer.'),
  expect: jsonObject.optional().describe('By pointer, what test demands of the answer.'),
  forbid: z
    .array(z.enum(FAULT_RULES))
    .min(1)
    .optional()
    .describe('Faults of mcptap fuzz that fail the step. Any other answer passes, also an error.'),
  wait: seconds.optional().describe('For how many seconds test repeats the step until expect holds.'),
  every: seconds.optional().describe('The seconds between two tries.'),
  only: z.enum(['mock', 'test']).optional().describe('The one use that the step has.'),
  optional: z
    .boolean()
    .optional()
    .describe('A client of the mock may leave it out, or ask for it at any time.'),
};

export const SERVER_FIELDS = {
  command: name.optional().describe('The program. Without args, a whole command line.'),
  args: z.array(z.string()).optional(),
  env: texts.optional(),
  cwd: z.string().optional().describe("From this file's folder."),
  url: z.string().optional(),
  headers: texts.optional(),
};

export const CONTRACT_FIELDS = {
  server: jsonObject.optional(),
  instructions: z.string().optional(),
  capabilities: jsonObject.optional(),
  tools: blocks.optional(),
  resources: blocks.optional(),
  resourceTemplates: blocks.optional(),
  prompts: blocks.optional(),
};

const step = fields(STEP_FIELDS);

export const SCENARIO_FIELDS = {
  format: z.literal(SCENARIO_FORMAT),
  version: z.literal(SCENARIO_VERSION),
  name: name.optional().describe('What the scenario is about.'),
  server: oneOf(
    [z.string().min(1), fields(SERVER_FIELDS)],
    english(msg`It must be a command, a URL, an @name, or an object.`),
  )
    .optional()
    .describe('The server that test runs it against. --server wins.'),
  era: z.enum(['legacy', 'modern']).optional().describe('The era to use if the server speaks both.'),
  vars: jsonObject.optional().describe('Variables with their default values.'),
  secrets: oneOf(
    [z.array(z.string()), z.record(z.string(), z.string().nullable())],
    english(msg`It must be a list of names, or names with their placeholders.`),
  )
    .optional()
    .describe('Variables that test must be given, each with the placeholder that a mock matches.'),
  declare: jsonObject.optional().describe('The capabilities that test declares.'),
  roots: z.array(z.string()).optional().describe('The URIs with which test answers roots/list.'),
  steps: z.array(step).min(1),
  cleanup: z.array(step).optional().describe('Steps that run at the end, also after a failure.'),
  contract: oneOf(
    [z.string().min(1), fields(CONTRACT_FIELDS)],
    english(msg`It must be the path of a snapshot, or the listings.`),
  )
    .optional()
    .describe('What a mock lists: the path of a snapshot, or the listings.'),
};

export const scenarioSchema = fields(SCENARIO_FIELDS).meta({
  title: 'mcptap scenario',
  description: 'Steps that mcptap test runs against a server, and that mcptap mock serves to a client.',
});

export type ScenarioFields = z.infer<typeof scenarioSchema>;
export type StepFields = z.infer<typeof step>;

export function isScenario(value: Json): boolean {
  return isObject(value) && value.format === SCENARIO_FORMAT;
}
