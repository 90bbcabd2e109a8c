import { STATUS_CODES } from 'node:http';
import type { JsonObject } from '../../../core/base/json.ts';
import type { Frame } from '../../../core/protocol/frame.ts';
import type { Outcome } from '../../../core/trace/call.ts';
import type { HeaderMap } from '../../../core/trace/event.ts';
import { parseUrl } from '../../../net/transport/network/addresses.ts';
import { isoDate, sensibleMs } from '../wall-clock.ts';

export interface Body {
  readonly mimeType: string;
  /** Bytes are what is not UTF-8. */
  readonly content: string | Buffer;
}

/** A request and its response. Times are those of its connection. */
export interface Transaction {
  readonly connection: { readonly id: string; readonly startedAt: number };
  readonly sentAt: number;
  readonly answeredAt: number;
  readonly endedAt: number;
  readonly method: string;
  readonly url: string;
  readonly httpVersion: string;
  readonly requestHeaders: HeaderMap;
  readonly requestBody?: Body | undefined;
  /** 0 when there was no response. */
  readonly status: number;
  readonly statusText?: string | undefined;
  readonly responseHeaders: HeaderMap;
  readonly responseBody?: Body | undefined;
  readonly error?: string | undefined;
  /** Of the call that it carries. */
  readonly outcome?: Outcome | undefined;
  readonly comment?: string | undefined;
}

/** A HAR 1.2 entry. The members that begin with an underscore are those that Chromium reads, and our `_outcome`. */
export function harEntry(transaction: Transaction): JsonObject {
  const { connection, sentAt, answeredAt, endedAt, url, httpVersion, status } = transaction;
  const wait = sensibleMs(answeredAt - sentAt);
  const receive = sensibleMs(endedAt - answeredAt);
  const sent = contentOf(transaction.requestBody);
  const received = contentOf(transaction.responseBody);
  return {
    startedDateTime: isoDate(connection.startedAt, sentAt),
    time: sensibleMs(wait + receive),
    request: {
      method: transaction.method,
      url,
      httpVersion,
      cookies: [],
      headers: headersOf(transaction.requestHeaders),
      queryString: url.includes('?') ? namesAndValues(parseUrl(url)?.searchParams ?? []) : [],
      postData: transaction.requestBody && {
        mimeType: sent.mimeType,
        text: sent.text,
        _encoding: sent.encoding,
      },
      headersSize: -1,
      bodySize: sent.size,
    },
    response: {
      status,
      statusText: transaction.statusText ?? STATUS_CODES[status] ?? '',
      httpVersion,
      cookies: [],
      headers: headersOf(transaction.responseHeaders),
      content: received,
      redirectURL: transaction.responseHeaders.location ?? '',
      headersSize: -1,
      bodySize: transaction.responseHeaders['content-encoding'] ? -1 : received.size,
      _error: transaction.error,
    },
    cache: {},
    timings: { send: 0, wait, receive },
    connection: connection.id,
    comment: transaction.comment,
    _outcome: transaction.outcome,
    _resourceType: 'fetch',
  };
}

function headersOf(headers: HeaderMap): JsonObject[] {
  return Object.keys(headers).map((name) => ({ name, value: headers[name] }));
}

function namesAndValues(pairs: Iterable<[string, string]>): JsonObject[] {
  return [...pairs].map(([name, value]) => ({ name, value }));
}

function contentOf(body: Body | undefined): {
  size: number;
  mimeType: string;
  text: string;
  encoding?: string;
} {
  const { mimeType = '', content = '' } = body ?? {};
  const size = Buffer.byteLength(content);
  return typeof content === 'string'
    ? { size, mimeType, text: content }
    : { size, mimeType, text: content.toString('base64'), encoding: 'base64' };
}

export function frameContent(frame: Frame): Body['content'] {
  return frame.isUtf8 ? frame.text : frame.bytes;
}
