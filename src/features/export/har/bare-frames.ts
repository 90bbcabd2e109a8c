import { extended } from '../../../core/base/extended.ts';
import { shorten } from '../../../core/base/text.ts';
import { type Notification, type Request, targetOf } from '../../../core/protocol/message.ts';
import type { HeaderMap, Side } from '../../../core/trace/event.ts';
import type { Step } from '../../../core/trace/steps.ts';
import { errorOf } from '../call-error.ts';
import type { EndedCall } from '../call-tracker.ts';
import type { TimedConnection } from '../connection.ts';
import { type Body, frameContent, type Transaction } from './entry.ts';

const MAX_SEGMENT_LENGTH = 200;
const JSON_TYPE = 'application/json';
const JSON_HEADERS: HeaderMap = { 'content-type': JSON_TYPE };

/** Stdio has no URLs and statuses, so they are made up to give a network panel its names and colours. */
export function callTransaction(ended: EndedCall): Transaction {
  const { call, connection, endedAt } = ended;
  const { request, response } = call;
  const error = errorOf(ended);
  return extended(
    sent(connection, call.from, pathOf(request), { mimeType: JSON_TYPE, content: request.source }),
    {
      sentAt: call.sentAt,
      answeredAt: endedAt,
      endedAt,
      status: response ? (error ? 500 : 200) : error ? 0 : 202,
      outcome: call.outcome,
      statusText: error?.type,
      responseHeaders: response ? JSON_HEADERS : {},
      responseBody: response && { mimeType: JSON_TYPE, content: response.source },
      error: response ? undefined : error?.message,
    },
  );
}

/** A frame that belongs to no open call. */
export function loneTransaction(
  { event, message }: Step,
  connection: TimedConnection,
): Transaction | undefined {
  if (event.kind !== 'frame') return undefined;
  const times = { sentAt: event.t, answeredAt: event.t, endedAt: event.t, responseHeaders: {} };
  const body = message
    ? { mimeType: JSON_TYPE, content: message.source }
    : { mimeType: 'text/plain', content: frameContent(event.frame) };
  if (message && message.kind !== 'response')
    return extended(sent(connection, event.from, pathOf(message), body), { status: 202, ...times });
  const path = [message ? 'unexpected-response' : 'noise'];
  return extended(sent(connection, event.from, path, body), { status: 400, ...times });
}

function pathOf(message: Request | Notification): string[] {
  const target = targetOf(message);
  return [...shorten(message.method, MAX_SEGMENT_LENGTH).split('/'), ...(target ? [target] : [])];
}

function sent(
  connection: TimedConnection,
  from: Side,
  path: readonly string[],
  requestBody: Body,
): Pick<Transaction, 'connection' | 'method' | 'url' | 'httpVersion' | 'requestHeaders' | 'requestBody'> {
  // Half a surrogate pair cannot be percent-encoded.
  const segments = path.map((each) => encodeURIComponent(shorten(each, MAX_SEGMENT_LENGTH).toWellFormed()));
  const scheme = connection.facts.opened?.transport === 'http' ? 'mcp' : 'stdio';
  return {
    connection,
    method: 'POST',
    url: `${scheme}://${from === 'client' ? 'server' : 'client'}/${segments.join('/')}`,
    httpVersion: scheme,
    requestHeaders: { 'content-type': requestBody.mimeType },
    requestBody,
  };
}
