import { modern } from '../protocol/era.ts';
import { HEADER_MISMATCH } from '../protocol/errors.ts';
import { errorCodeOf, idKey, isToolError, type Request, type Response } from '../protocol/message.ts';
import type { Connection } from './connection.ts';
import type { Side } from './event.ts';
import type { HttpExchange } from './http-exchange.ts';

/** These statuses are about access, whatever the request was and whatever the body says. */
const ACCESS_STATUSES = [401, 403, 407, 429];
/** After these redirects the same request is sent again. */
const REPEAT_STATUSES = [307, 308];
/** The codes with which SDK transports refuse a request before it reaches the server. */
const TRANSPORT_CODES: readonly (number | undefined)[] = [-32000, -32001];

export type FinalOutcome =
  'result' | 'tool_error' | 'protocol_error' | 'http_failure' | 'cancelled' | 'unanswered';

export type Outcome = FinalOutcome | 'open';

/** As much of a request as pairing needs. */
export type RequestHead = Pick<Request, 'id' | 'method' | 'params'>;

/** A request, and what has become of it so far. */
export interface Call<R extends RequestHead = Request> {
  readonly connection: Connection;
  readonly from: Side;
  readonly request: R;
  readonly sentAt: number;
  /** The HTTP exchange that carried the request. */
  readonly exchange: HttpExchange | undefined;
  /** Only `endCall` changes it, and only once. An answer that comes later is still kept in `response`. */
  outcome: Outcome;
  /** Where the request stands in its recording, if the reader of the steps has said so. */
  line?: number | undefined;
  response?: Response;
  latencyMs?: number;
  cancelledAt?: number;
}

/** Gives an open call its outcome, from what is known of it now. Returns false if it had ended before. */
export function endCall(call: Call<RequestHead>): boolean {
  if (call.outcome !== 'open') return false;
  call.outcome = decideOutcome(call);
  return true;
}

/** The outcome of a call of which nothing more will be seen. */
export function finalOutcome(call: Call<RequestHead>): FinalOutcome {
  return call.outcome === 'open' ? decideOutcome(call) : call.outcome;
}

function decideOutcome(call: Call<RequestHead>): FinalOutcome {
  const { response } = call;
  if (call.cancelledAt !== undefined) return 'cancelled';
  if (isHttpFailure(call)) return 'http_failure';
  if (!response) return 'unanswered';
  if (response.error !== undefined) return 'protocol_error';
  return isToolError(response) ? 'tool_error' : 'result';
}

/** The exchange of a client's request, if it was refused or reached no server. A stream that is cut may be resumed. */
export function failedExchange({ from, exchange }: Call<RequestHead>): HttpExchange | undefined {
  return from === 'client' && (exchange?.isRefused || exchange?.isUnreachable) ? exchange : undefined;
}

/** An error status that only accompanies the server's own JSON-RPC answer is no failure of HTTP. */
function isHttpFailure(call: Call<RequestHead>): boolean {
  const status = failedExchange(call)?.status;
  if (status === undefined) return false;
  const { response } = call;
  if (!response || !isAnsweredById(call) || ACCESS_STATUSES.includes(status)) return true;
  return status < 500 && TRANSPORT_CODES.includes(errorCodeOf(response));
}

/** A transport that refuses a request unread gives no id, or one of its own. */
function isAnsweredById({ request, response }: Call<RequestHead>): boolean {
  return response?.id !== undefined && idKey(response.id) === idKey(request.id);
}

export function isEraProbe(method: string): boolean {
  return method === modern.opening;
}

/** A redirect that is followed, and a legacy server's refusal of the era probe, are how the protocols work. */
export function isExpectedStatus(method: string, status: number): boolean {
  if (REPEAT_STATUSES.includes(status)) return true;
  return isEraProbe(method) && status >= 400 && status < 500 && !ACCESS_STATUSES.includes(status);
}

/** Whether the outcome counts as an error. Cancelled and unanswered calls are counted apart. */
export function isError(call: Call<RequestHead>): boolean {
  const { outcome, exchange } = call;
  if (outcome === 'http_failure') return !isExpectedStatus(call.request.method, exchange?.status ?? 0);
  return (outcome === 'protocol_error' || outcome === 'tool_error') && !isEraProbe(call.request.method);
}

/** Whether the sender still expects a response. */
export function isAwaited(call: Call<RequestHead>): boolean {
  return call.cancelledAt === undefined && !failedExchange(call);
}

/** Whether an answer is owed, now or when the call ended. A subscription stays open by design. */
export function isUnanswered(call: Call<RequestHead>): boolean {
  return !call.response && isAwaited(call) && call.request.method !== 'subscriptions/listen';
}

/** A request that HTTP turned away, for want of a login or a session, says nothing about the server's answer. */
export function reachedServer(call: Call<RequestHead>): boolean {
  const { exchange, response } = call;
  if (!exchange?.isRefused) return true;
  if (!isHttpFailure(call)) return !response || errorCodeOf(response) !== HEADER_MISMATCH;
  // A bare refusal of the era probe is its answer: the server is a legacy one.
  return (
    isEraProbe(call.request.method) && !isAnsweredById(call) && [400, 404, 405].includes(exchange.status)
  );
}
