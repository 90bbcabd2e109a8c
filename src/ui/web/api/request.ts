import { errorMessage } from '../../../core/base/failure.ts';
import type { Json } from '../../../core/base/json.ts';
import { tryParseJson } from '../../../core/base/json-parse.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { msg, type Text } from '../../../core/base/text.ts';
import { withSlowSign } from '../parts/slow-sign.tsx';
import { textAt } from '../state/model.ts';
import { show, view } from '../state/view.ts';
import { authorization } from './token.ts';

/** Why a request was not sent, or was refused by the server. */
export class RequestError extends Error {
  readonly text: Text;
  /** The part of the body that is at fault, such as `error.code`. */
  readonly field: string;

  constructor(text: Text, field = '') {
    super();
    this.text = text;
    this.field = field;
  }
}

export function asRequestError(error: unknown): RequestError {
  return error instanceof RequestError ? error : new RequestError(msg`${errorMessage(error)}`);
}

export function sessionPath(id: string): string {
  return `sessions/${encodeURIComponent(id)}`;
}

/** Asks for a change. Its effect arrives on the event stream. */
export async function request(method: 'PUT' | 'POST' | 'DELETE', path: string, body?: Json): Promise<void> {
  // Without the stream, our lists may be stale, and saving one would undo what others have changed.
  if (view.connection !== 'live')
    throw new RequestError(msg`Nothing was sent. Wait until the server is back.`);
  const response = await withSlowSign(
    fetch(`/api/${path}`, {
      method,
      headers: { ...authorization(), 'content-type': 'application/json' },
      body: body === undefined ? undefined : writeJson(body),
    }),
  ).catch(() => {
    throw new RequestError(msg`The server did not answer. Check that it is running.`);
  });
  const answer = await response.text();
  if (response.ok) return;
  const refusal = tryParseJson(answer);
  const reason = textAt(refusal, 'error') || textAt(refusal, 'error', 'message') || `HTTP ${response.status}`;
  throw new RequestError(msg`The server refused: ${reason}`, textAt(refusal, 'field'));
}

/** Shows a failure as a notice, for a change that has no form to show it in. */
export function attempt(change: Promise<void>): Promise<void> {
  return change.catch((error: unknown) =>
    show({ notice: { text: asRequestError(error).text, isBad: true } }),
  );
}
