import { hasFailed } from '../../core/answer/answer-view.ts';
import { Failure } from '../../core/base/failure.ts';
import { type JsonObject, without } from '../../core/base/json.ts';
import { sameJson, writeJson } from '../../core/base/json-write.ts';
import { msg, type Text } from '../../core/base/text.ts';
import { modern } from '../../core/protocol/era.ts';
import { INTERNAL_ERROR, rpcError } from '../../core/protocol/errors.ts';
import { type Request, type ResultOrError, targetOf } from '../../core/protocol/message.ts';
import { CLIENT_CAPABILITIES, withMeta } from '../../core/protocol/meta.ts';
import { hasPlaceholder } from '../../core/trace/placeholder.ts';
import type { RecordedCall } from '../../core/trace/recorded-calls.ts';
import type { Client } from '../../net/client/client.ts';
import type { Answerer } from '../../net/client/options.ts';
import type { LiveValues } from './live-values.ts';

/** Requests that only read. Any other that is not a tool call may do anything, and is not sent. */
const READ_ONLY_METHOD =
  /^(?:(?:tools|prompts|skills|resources|resources\/templates)\/list|resources\/(?:read|directory\/read|subscribe|unsubscribe)|(?:prompts|skills)\/get|completion\/complete|logging\/setLevel|ping)$/;

export type Attempt = { readonly recorded: RecordedCall } & (
  | { readonly skipped: Text }
  | { readonly failure: Failure }
  | { readonly expected: ResultOrError; readonly live: ResultOrError }
);

export type ToolPermission = (name: string) => boolean;

/** Why a request from a file may not be sent without more consent. */
export function reasonNotToSend(
  request: Pick<Request, 'method' | 'params'>,
  mayCall: ToolPermission,
): Text | undefined {
  if (request.method !== 'tools/call')
    return READ_ONLY_METHOD.test(request.method) ? undefined : msg`its method cannot be repeated safely`;
  return mayCall(targetOf(request) ?? '')
    ? undefined
    : msg`it calls a tool, which needs --allow-tool-calls or --allow-tool`;
}

/** Why a recorded request is not sent again, as far as the recording alone tells. */
export function reasonToSkip(
  { call: { request, response, cancelledAt } }: RecordedCall,
  mayCall: ToolPermission,
): Text | undefined {
  const refusal = reasonNotToSend(request, mayCall);
  if (refusal) return refusal;
  if (cancelledAt !== undefined) return msg`it was cancelled in the recording`;
  return response ? undefined : msg`the recording has no answer to it`;
}

/** Sends one launch's requests again, in order, on one connection. */
export async function replay(
  client: Client,
  calls: readonly RecordedCall[],
  values: LiveValues,
): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  for (const recorded of calls) attempts.push(await attempt(client, recorded, values));
  return attempts;
}

async function attempt(client: Client, recorded: RecordedCall, values: LiveValues): Promise<Attempt> {
  const { request, response = {} } = recorded.call;
  const { params, lacksHandle, staleSource, hasSourceFailed } = values.requestFor(recorded);
  const skip = (skipped: Text): Attempt => ({ recorded, skipped });
  const lacksValue = msg`it needs a value from the answer to line ${staleSource?.line ?? 0}, which the server did not give`;
  if (lacksHandle) return skip(msg`it needs a cursor or a request state that the server no longer gives`);
  if (hasPlaceholder(writeJson(without(params, 'cursor', 'requestState'))))
    return skip(msg`it holds a placeholder, and the secret is not known`);
  if (!client.era.has(request.method)) return skip(msg`its method is not in revision ${client.version}`);
  if (client.connection.isLost) return skip(msg`the server had already ended`);
  if (hasSourceFailed) return skip(lacksValue);
  try {
    const live = await client.exchange(request.method, declaringAsRecorded(client, params, recorded));
    values.add(recorded, live);
    // The recorded value is worth a try, since a server may keep its data. If it fails, that proves nothing.
    if (staleSource && hasFailed(live) && !hasFailed(response)) return skip(lacksValue);
    return { recorded, expected: values.renewed(response), live };
  } catch (error) {
    if (!(error instanceof Failure) || error.kind === 'interrupted') throw error;
    values.add(recorded, undefined);
    return { recorded, failure: error };
  }
}

/** A modern client declares its capabilities anew in each request. */
function declaringAsRecorded({ era }: Client, params: JsonObject, recorded: RecordedCall): JsonObject {
  return era === modern ? withMeta(params, { [CLIENT_CAPABILITIES]: recorded.clientCapabilities }) : params;
}

/**
 * Answers the server's input requests as the recorded client did. Requests with the same params are preferred,
 * their answers are used in order, and the last one is repeated.
 */
export function recordedAnswers(asks: readonly RecordedCall[]): Answerer {
  const used = new Set<RecordedCall>();
  return async (method, params) => {
    const ofMethod = asks.filter(
      ({ call }) => call.request.method === method && call.response && !hasPlaceholder(call.response.source),
    );
    const alike = ofMethod.filter(({ call }) =>
      sameJson(without(call.request.params, '_meta'), without(params, '_meta')),
    );
    const candidates = alike.length > 0 ? alike : ofMethod;
    const ask = candidates.find((each) => !used.has(each)) ?? candidates.at(-1);
    const { result = null, error } = ask?.call.response ?? {};
    if (!ask)
      return rpcError(INTERNAL_ERROR, msg`The recording has no answer to ${method} that can be sent.`);
    used.add(ask);
    return error === undefined ? { result } : { error };
  };
}
