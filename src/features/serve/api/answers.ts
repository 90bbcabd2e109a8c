import { z } from 'zod';
import { anyJson, jsonObject } from '../../../core/base/zod-fields.ts';
import { FAULT_NAMES } from '../../../net/server/faults.ts';
import { toolPreset } from '../bodies/response.ts';
import { tools } from '../bodies/tool.ts';
import { mode } from '../defaults.ts';
import { EVENT_TYPES, FULL_EVENT_TYPES } from '../events.ts';
import { CALL_STATUSES } from '../tool-call.ts';

// The schemas of the API's responses, for its OpenAPI document. Tests check real responses against them.

const time = z.iso.datetime();

export const call = z
  .object({
    call_id: z.string(),
    session_id: z.string(),
    tool: z.string(),
    arguments: jsonObject,
    status: z.enum(CALL_STATUSES).describe('A pending call waits for a person.'),
    started_at: time,
    expires_at: time.optional().describe('It is present only while the call is pending.'),
    seconds_left: z.number().optional().describe('It is present only while the call is pending.'),
    wants_progress: z.boolean().optional().describe('It is present only while the call is pending.'),
    can_forward: z.boolean().optional().describe('It is present only while the call is pending.'),
    argument_problem: z.string().optional().describe("How a held call's arguments break the tool's schema."),
    inputs: z.array(anyJson).optional().describe("The client's answers to what it was asked."),
    forwarded_arguments: jsonObject.optional(),
    upstream: jsonObject.optional().describe("The real server's {result} or {error}, for review."),
    answered_by: z.enum(['preset', 'person', 'auto', 'upstream', 'server']).optional(),
    fault: z.enum(FAULT_NAMES).optional(),
    settings: jsonObject
      .optional()
      .describe('The progress, ask, delay_s, bytes and retry_after_s of its response.'),
    is_cut_off: z.boolean().optional().describe('The call was cancelled because the server stopped.'),
    result: jsonObject.optional().describe('The result, as in MCP.'),
    error: anyJson.optional().describe('The error, as in JSON-RPC.'),
    duration_s: z.number().optional(),
  })
  .meta({ id: 'Call' });

export const session = z
  .object({
    session_id: z.string(),
    name: z.string(),
    mode,
    transport: z.enum(['http', 'stdio']),
    endpoint: z.string().nullable(),
    era: z.enum(['legacy', 'modern']).optional(),
    protocol_version: z.string().optional(),
    client_info: jsonObject.nullable().optional(),
    client_capabilities: jsonObject.optional(),
    created_at: time,
    last_active_at: time,
    own_mode: mode.nullable().describe('It is null while the session uses the default mode.'),
    own_tools: tools.nullable().describe('It is null while the session uses the default tools.'),
    presets: z.array(toolPreset),
    tools: tools.optional().describe('The tools that its client is shown. Lists and events leave this out.'),
    pending: z.array(call).optional().describe('The held calls. Lists and events leave this out.'),
  })
  .meta({ id: 'Session' });

export const event = z
  .object({
    type: z.enum([...EVENT_TYPES, ...FULL_EVENT_TYPES]),
    session_id: z.string().nullable(),
    timestamp: time,
    data: jsonObject,
  })
  .meta({ id: 'Event' });

export const refusal = z
  .object({
    error: z.string(),
    field: z.string().optional().describe('The field at fault, such as tools[0].name.'),
  })
  .meta({ id: 'Error' });
