import { createHash } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { Json } from '../../../core/base/json.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { msg } from '../../../core/base/text.ts';
import { ApiError } from '../../../net/api/route.ts';

export function withEtag(response: ServerResponse, list: Json): Json {
  response.setHeader('etag', etagOf(list));
  return list;
}

/** A list is replaced whole, so If-Match is how a writer avoids undoing a change that it has not seen. */
export function expectUnchanged({ req }: ServerResponse, list: Json): void {
  const wanted = req.headers['if-match'] ?? '*';
  // A proxy that compresses a response marks its tag as weak, with W/ in front.
  if (wanted !== '*' && !wanted.includes(etagOf(list)))
    throw new ApiError(412, msg`The list has changed since you read it. Read it again.`);
}

function etagOf(list: Json): string {
  return `"${createHash('sha256').update(writeJson(list)).digest('base64url')}"`;
}
