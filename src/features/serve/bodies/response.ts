import { z } from 'zod';
import { mistakeIn } from '../../../core/answer/matcher-mistakes.ts';
import { type JsonObject, members } from '../../../core/base/json.ts';
import { parsePointer } from '../../../core/base/json-pointer.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { msg } from '../../../core/base/text.ts';
import {
  anyJson,
  fields,
  jsonObject,
  name,
  number,
  reportIssue,
  seconds,
} from '../../../core/base/zod-fields.ts';
import { MAX_FRAME_BYTES } from '../../../core/protocol/frame.ts';
import { FAULT_NAMES, STATUS_FAULTS } from '../../../net/server/faults.ts';

const progressStep = fields({
  progress: number(z.number()),
  total: number(z.number()).optional(),
  message: z.string().optional(),
  delay_s: seconds.optional().describe('The time to wait before this step.'),
});

const RESPONSE = {
  text: z.string().optional().describe('One text block.'),
  content: z.array(jsonObject).optional().describe('MCP content blocks, sent as they are.'),
  structured_content: anyJson.optional().describe('Without text or content, it is also sent as text.'),
  is_error: z.boolean().optional(),
  _meta: jsonObject.optional().describe("The result's _meta."),
  extra: jsonObject.optional().describe('Further members of the result, which MCP does not define.'),
  progress: z
    .array(progressStep)
    .optional()
    .describe('These steps are sent first, if the client asked for progress.'),
  ask: fields({
    method: z.enum(['elicitation/create', 'sampling/createMessage', 'roots/list']),
    params: jsonObject.default({}),
  })
    .optional()
    .describe('Asks the client for input, after the progress and before the result.'),
  fault: z.enum(FAULT_NAMES).optional().describe('A fault to send instead of a result.'),
  error: fields({
    code: number(z.int()).optional(),
    message: z.string().optional(),
    data: anyJson.optional(),
  })
    .optional()
    .describe('The error to send for the fault rpc_error.'),
  bytes: number(z.int().min(0).max(MAX_FRAME_BYTES))
    .optional()
    .describe('The size of the result for the fault huge_result.'),
  retry_after_s: number(z.int().min(0)).optional().describe('The Retry-After value for the fault http_429.'),
  delay_s: seconds.optional().describe('The time to wait before the result or the fault.'),
};

const MATCH = {
  match: jsonObject.optional().describe('The preset applies only to calls whose arguments include these.'),
  match_exactly: z
    .boolean()
    .optional()
    .describe('The preset applies only to calls with no further arguments.'),
  match_with: jsonObject
    .superRefine(checkMatchers)
    .optional()
    .describe("By pointer into the arguments, a scenario's matcher that stands in for the exact value."),
};

const FAULT_DETAILS = [
  ['error', 'rpc_error'],
  ['bytes', 'huge_result'],
  ['retry_after_s', 'http_429'],
] as const;

export type ToolResponse = z.infer<z.ZodObject<typeof RESPONSE>>;

export const response = fields(RESPONSE)
  .superRefine((given, context) => checkResponse(given, context, given.progress?.length))
  .meta({ id: 'Response' });
export const preset = fields({ ...RESPONSE, ...MATCH })
  .superRefine((given, context) => checkResponse(given, context))
  .meta({ id: 'Preset' });
export const toolPreset = fields({ tool: name, ...RESPONSE, ...MATCH })
  .superRefine((given, context) => checkResponse(given, context))
  .meta({ id: 'ToolPreset' });

export type ToolPreset = z.infer<typeof toolPreset>;

/** The MCP result, if the response has one. */
export function resultOf({
  text,
  content,
  structured_content,
  is_error,
  _meta,
  extra,
}: ToolResponse): JsonObject | undefined {
  const said = text ?? (structured_content === undefined ? undefined : writeJson(structured_content));
  const blocks = content ?? (said === undefined ? undefined : [{ type: 'text', text: said }]);
  return (
    blocks && { ...extra, content: blocks, structuredContent: structured_content, isError: is_error, _meta }
  );
}

/** What a response says that neither the result nor the error shows. */
export function settingsOf({
  progress,
  ask,
  delay_s,
  bytes,
  retry_after_s,
}: ToolResponse): JsonObject | undefined {
  const settings = { progress, ask, delay_s, bytes, retry_after_s };
  return members(settings).length > 0 ? settings : undefined;
}

/** `progressSteps` lets a person send progress alone and answer later, which a preset cannot do. */
function checkResponse(given: ToolResponse, context: z.RefinementCtx, progressSteps = 0): void {
  const { text, content, fault, ask, progress } = given;
  const hasResult = resultOf(given) !== undefined;
  if (text !== undefined && content) reportIssue(context, ['content'], msg`Give text or content, not both.`);
  if (hasResult && fault) reportIssue(context, ['fault'], msg`Give a result or a fault, not both.`);
  if (STATUS_FAULTS.some((each) => each === fault) && (ask || progress?.length))
    reportIssue(context, ['fault'], msg`An HTTP status cannot follow progress or a request for input.`);
  for (const [field, owner] of FAULT_DETAILS) {
    if (given[field] !== undefined && fault !== owner)
      reportIssue(context, [field], msg`It is allowed only with the fault ${owner}.`);
  }
  for (const field of ['_meta', 'extra'] as const) {
    if (given[field] && !hasResult) reportIssue(context, [field], msg`It is allowed only with a result.`);
  }
  if (!hasResult && !fault && !ask && progressSteps === 0)
    reportIssue(context, ['text'], msg`A response needs text, content, structured_content, ask or fault.`);
}

function checkMatchers(matchers: JsonObject, context: z.RefinementCtx): void {
  for (const [pointer, expected] of members(matchers)) {
    const cause = parsePointer(pointer) ? mistakeIn(expected)?.cause : msg`${pointer} is not a JSON pointer.`;
    if (cause) reportIssue(context, [pointer], cause);
  }
}
