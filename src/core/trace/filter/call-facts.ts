import { errorCodeOf, targetOf } from '../../protocol/message.ts';
import { type Call, failedExchange, isError, isUnanswered, type RequestHead } from '../call.ts';
import type { CallFacts, Status } from './filter.ts';

/**
 * What a filter asks about one request and its answer. The call must hold its whole request, and one that is left
 * open where a recording ends needs `endCall` first. `server` stands in if the traffic names no server.
 */
export function factsOf(call: Call, server?: string): CallFacts {
  const { request, response } = call;
  const { serverName, serverInfoName } = call.connection;
  return {
    tool: toolOf(request),
    method: request.method,
    server: serverName ?? server,
    serverInfoName,
    status: statusOf(call),
    isError: isError(call),
    httpStatus: (call.from === 'client' && call.exchange?.status) || undefined,
    errorCode: response && errorCodeOf(response),
    durationMs: durationOf(call),
    size: Buffer.byteLength(request.source) + Buffer.byteLength(response?.source ?? ''),
    texts: () => (response ? [request.source, response.source] : [request.source]),
  };
}

export function toolOf(request: RequestHead): string | undefined {
  return request.method === 'tools/call' ? targetOf(request) : undefined;
}

export function statusOf(call: Call<RequestHead>): Status {
  if (call.outcome === 'result') return 'ok';
  return call.outcome === 'unanswered' && !isUnanswered(call) ? 'open' : call.outcome;
}

/** Until the answer, or else until the call was cancelled or refused. */
export function durationOf(call: Call<RequestHead>): number | undefined {
  if (call.cancelledAt === undefined && call.latencyMs !== undefined) return call.latencyMs;
  const end = call.cancelledAt ?? failedExchange(call)?.statusAt;
  return end === undefined ? undefined : Math.max(0, Math.round((end - call.sentAt) * 1000) / 1000);
}
