import { errorMessage } from '../../../core/base/failure.ts';
import { asArray, type Json } from '../../../core/base/json.ts';
import { tryParseJson } from '../../../core/base/json-parse.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { msg, type Text } from '../../../core/base/text.ts';
import { withSlowSign } from '../parts/slow-sign.tsx';
import { textAt } from '../state/model.ts';
import { show, view } from '../state/view.ts';
import { authorization } from './token.ts';

const PRECONDITION_FAILED = 412;
const MAX_TRIES = 5;

interface Answer {
  readonly status: number;
  readonly etag: string;
  readonly body: Json | undefined;
}

/** Changes of lists are made one after another, in the order of the clicks. */
let listChanges = Promise.resolve();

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
  answerOf(await exchange(method, path, body));
}

/** Gets what the event stream has left out. */
export async function load(path: string): Promise<Json | undefined> {
  return answerOf(await exchange('GET', path));
}

/**
 * Changes a list as it is on the server now, since what the stream has told us may be behind. `change` runs again if
 * someone else gets in between. It may throw, or return `undefined` to leave the list alone.
 */
export function changeList(
  path: string,
  change: (items: readonly Json[]) => Json | undefined,
): Promise<void> {
  const changed = listChanges.then(async () => {
    for (let triesLeft = MAX_TRIES - 1; ; triesLeft--) {
      const read = await exchange('GET', path);
      const next = change(asArray(answerOf(read)) ?? []);
      if (next === undefined) return;
      const written = await exchange('PUT', path, next, { 'if-match': read.etag });
      if (written.status !== PRECONDITION_FAILED || triesLeft === 0) return void answerOf(written);
    }
  });
  listChanges = changed.catch(() => {});
  return changed;
}

async function exchange(method: string, path: string, body?: Json, more = {}): Promise<Answer> {
  // Without the stream, the person would not see what came of it.
  if (view.connection !== 'live')
    throw new RequestError(msg`Nothing was sent. Wait until the server is back.`);
  const answer = fetch(`/api/${path}`, {
    method,
    headers: { ...authorization(), 'content-type': 'application/json', ...more },
    body: body === undefined ? undefined : writeJson(body),
  }).then(async (response) => ({
    status: response.status,
    etag: response.headers.get('etag') ?? '*',
    body: tryParseJson(await response.text()),
  }));
  return withSlowSign(answer).catch(() => {
    throw new RequestError(msg`The server did not answer. Check that it is running.`);
  });
}

function answerOf({ status, body }: Answer): Json | undefined {
  if (status < 300) return body;
  const reason = textAt(body, 'error') || textAt(body, 'error', 'message') || `HTTP ${status}`;
  throw new RequestError(msg`The server refused: ${reason}`, textAt(body, 'field'));
}

/** Shows a failure as a notice, for a change that has no form to show it in. */
export function attempt(change: Promise<void>): Promise<void> {
  return change.catch((error: unknown) =>
    show({ notice: { text: asRequestError(error).text, isBad: true } }),
  );
}
