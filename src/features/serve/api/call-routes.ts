import { setImmediate as nextTick } from 'node:timers/promises';
import { z } from 'zod';
import type { Json, JsonObject } from '../../../core/base/json.ts';
import { msg } from '../../../core/base/text.ts';
import { fields, jsonObject } from '../../../core/base/zod-fields.ts';
import { ApiError, type ApiRequest, type Route, withBody } from '../../../net/api/route.ts';
import { missingCapabilities } from '../../../net/server/input-request.ts';
import { response } from '../bodies/response.ts';
import type { Control } from '../control.ts';
import { CALL_STATUSES, type Decision, type ToolCall } from '../tool-call.ts';
import * as answers from './answers.ts';

const path = '/api/calls/{call_id}';
const returns = answers.call;
const calls = z.array(returns);
const FILTERS = {
  session_id: msg`only of this session`,
  tool: msg`only of this tool`,
  status: msg`only with this status`,
};

export const CALL_ROUTES: readonly Route<Control>[] = [
  {
    method: 'GET',
    path: '/api/pending',
    summary: msg`List the held calls of all sessions`,
    returns: calls,
    run: ({ control }) => control.journal.pending(),
  },
  { method: 'GET', path, summary: msg`Show a call`, returns, run: entryOf },
  withBody(
    { method: 'POST', path: `${path}/respond`, summary: msg`Answer a held call`, body: response, returns },
    (apiRequest, body) =>
      decide(apiRequest, ({ dialogue }) => {
        const [missing] = Object.keys(
          missingCapabilities(body.ask ? [body.ask] : [], dialogue.call.clientCapabilities),
        );
        if (missing)
          throw new ApiError(
            422,
            msg`The client did not declare the ${missing} capability in the form that this request needs.`,
            'ask',
          );
        return { kind: 'respond', response: body };
      }),
  ),
  withBody(
    {
      method: 'POST',
      path: `${path}/forward`,
      summary: msg`Send a held call to the real server`,
      body: fields({
        arguments: jsonObject
          .optional()
          .describe("These replace the client's arguments, or those that were forwarded before."),
        review: z
          .boolean()
          .optional()
          .describe("Hold the call again, with the real server's answer in upstream."),
      }),
      returns,
    },
    (apiRequest, body) =>
      decide(apiRequest, ({ forward }) => {
        if (!forward)
          throw new ApiError(
            409,
            msg`This call cannot be forwarded, because its tool does not come from a real server. Give serve one with --upstream.`,
          );
        return { kind: 'forward', args: body.arguments, review: body.review === true };
      }),
  ),
  {
    method: 'POST',
    path: `${path}/release`,
    summary: msg`Give the client the real server's answer that was held for review`,
    returns,
    run: (apiRequest) =>
      decide(apiRequest, ({ upstreamOutcome: outcome }) => {
        if (!outcome)
          throw new ApiError(409, msg`There is no answer to release. Forward the call with review first.`);
        return { kind: 'release', outcome };
      }),
  },
  {
    method: 'GET',
    path: '/api/journal',
    summary: msg`List the calls, oldest first`,
    query: FILTERS,
    returns: calls,
    run({ control, query }) {
      if (query.has('status') && !CALL_STATUSES.some((status) => status === query.get('status')))
        throw new ApiError(422, msg`It must be one of ${CALL_STATUSES.join(', ')}.`, 'status');
      return control.journal.entries.filter((entry) =>
        [...query].every(([key, value]) => entry[key] === value),
      );
    },
  },
  {
    method: 'DELETE',
    path: '/api/journal',
    summary: msg`Forget the calls that have ended`,
    returns: calls,
    run({ control: { journal } }) {
      journal.reset();
      return journal.entries;
    },
  },
];

function entryOf({ control, params: { call_id: id = '' } }: ApiRequest<Control>): JsonObject {
  const entry = control.journal.entry(id);
  if (!entry)
    throw new ApiError(404, msg`There is no call ${id}. GET /api/pending lists those that are held.`);
  return entry;
}

async function decide(apiRequest: ApiRequest<Control>, choose: (call: ToolCall) => Decision): Promise<Json> {
  const call = apiRequest.control.journal.openCall(apiRequest.params.call_id ?? '');
  if (!call?.decide) {
    const status = String(entryOf(apiRequest).status);
    throw new ApiError(409, msg`The call is not waiting for an answer: its status is ${status}.`);
  }
  call.decide(choose(call));
  // A plain answer is sent within one tick, so after that the caller sees the call as completed.
  await nextTick();
  return apiRequest.control.journal.entry(call.id) ?? call.toJson();
}
