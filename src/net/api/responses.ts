import { errorMessage } from '../../core/base/failure.ts';
import type { Json } from '../../core/base/json.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { ApiError } from './route.ts';

type HeaderMap = Readonly<Record<string, string>>;

export function bodyResponse(
  type: string,
  body: Buffer | string,
  more: HeaderMap = {},
  status = 200,
): Response {
  const headers = {
    'content-type': type,
    'content-length': String(Buffer.byteLength(body)),
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
  };
  return new Response(body, { status, headers: { ...headers, ...more } });
}

/** hono's own `json` would round the numbers that we keep as they were written. */
export function jsonResponse(value: Json, more: HeaderMap = {}, status = 200): Response {
  return bodyResponse('application/json', `${writeJson(value)}\n`, more, status);
}

export function errorResponse(error: unknown, more: HeaderMap = {}): Response {
  const { status, field } = error instanceof ApiError ? error : { status: 500, field: undefined };
  return jsonResponse({ error: errorMessage(error), field }, more, status);
}
