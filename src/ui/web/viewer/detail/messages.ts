import { asObject, asString, at, type Json, type JsonObject, without } from '../../../../core/base/json.ts';
import { tryParseJson } from '../../../../core/base/json-parse.ts';
import { writeJson } from '../../../../core/base/json-write.ts';
import { joinWords } from '../../../../core/base/shell-words.ts';
import { shorten } from '../../../../core/base/text.ts';
import { eraOfRequest } from '../../../../core/protocol/era.ts';
import type { ResultOrError } from '../../../../core/protocol/message.ts';
import type { Detail, KnownServer, Row, RowStep } from '../../../../features/viewer/shapes.ts';
import type { Draft } from '../work.ts';

const MAX_PREVIEW_LENGTH = 200;
const MAX_PREVIEWED_LENGTH = 65_536;
/** What belongs to one connection, round or task, and would be stale in another. */
const NOT_REPEATED = ['_meta', 'task', 'inputResponses', 'requestState'];
const NOT_SENT_AGAIN = /^(?:initialize$|server\/discover$|subscriptions\/|tasks\/)/;

/** Changes whenever the row's details do. */
export function revisionOf({ key, status, waitsFor, nested, size }: Row): string {
  return [key, status, waitsFor, nested, size].join();
}

export function nestedSteps({ row, steps }: Detail): RowStep[] {
  const own = steps.filter(({ kind }) => kind !== 'http');
  if (row.kind !== 'call') return own.slice(1);
  return own.filter(({ role }) => role === undefined);
}

/** A stack trace reads better as one text than as a step for each line. */
export function withJoinedLogs(steps: readonly RowStep[]): RowStep[] {
  const joined: RowStep[] = [];
  for (const step of steps) {
    const last = joined.at(-1);
    if (step.kind !== 'stderr' || last?.kind !== 'stderr') joined.push(step);
    else joined[joined.length - 1] = { ...last, text: `${last.text}\n${step.text}` };
  }
  return joined;
}

export function parseStep({ text }: RowStep): Json | undefined {
  return tryParseJson(text.replace(/^\ufeff/, ''));
}

export function paramsOf({ steps }: Detail): JsonObject | undefined {
  const request = steps.find(({ role }) => role === 'request');
  const body = request && parseStep(request);
  return body === undefined ? undefined : (asObject(at(body, 'params')) ?? {});
}

export function takesArguments(method: string | undefined): boolean {
  return method === 'tools/call' || method === 'prompts/get';
}

/** What the caller chose: a tool's or a prompt's arguments, or else the parameters. */
export function inputOf(detail: Detail): Json | undefined {
  const params = paramsOf(detail);
  return takesArguments(detail.row.method) ? params?.arguments : params && without(params, ...NOT_REPEATED);
}

export function answerOf({ steps }: Detail): ResultOrError | undefined {
  const step = steps.find(({ role }) => role === 'answer' || role === 'task');
  const body = step && parseStep(step);
  if (body === undefined) return undefined;
  const task =
    step?.role === 'task' || at(body, 'result', 'resultType') === 'task' ? at(body, 'result') : undefined;
  const holder = (at(task, 'result') ?? at(task, 'error')) ? task : body;
  return { result: at(holder, 'result'), error: at(holder, 'error') ?? undefined };
}

export function stepPreview(step: RowStep): string {
  const body = step.from && step.text.length <= MAX_PREVIEWED_LENGTH ? parseStep(step) : undefined;
  const content = at(body, 'params') ?? at(body, 'error') ?? at(body, 'result');
  const fields = asObject(content);
  if (content === undefined) return shorten(body === undefined ? step.text : '', MAX_PREVIEW_LENGTH);
  return shorten(writeJson(fields ? without(fields, '_meta', 'progressToken') : content), MAX_PREVIEW_LENGTH);
}

/** The call as something to send again, if it is a client's request that makes sense on its own. */
export function draftOf(detail: Detail, servers: readonly KnownServer[]): Draft | undefined {
  const { row, peer } = detail;
  const { method = '', from, kind, key } = row;
  const params =
    kind === 'call' && from === 'client' && !NOT_SENT_AGAIN.test(method) ? paramsOf(detail) : undefined;
  if (!params) return undefined;
  const name = takesArguments(method) ? asString(params.name) : undefined;
  const input = name === undefined ? without(params, ...NOT_REPEATED) : params.arguments;
  const same = servers.filter(({ address }) => address === peer.address);
  return {
    server: (same.find((each) => each.name === row.server) ?? same[0])?.server ?? peer.address,
    label: row.server,
    era: eraOfRequest({ method, params }).name,
    method,
    name,
    text: input === undefined ? '' : writeJson(input, { indent: 2 }),
    origin: key,
  };
}

/** The same call on the command line. */
export function commandOf({ server, method, name, text }: Draft): string {
  const input = tryParseJson(text) ?? {};
  const target = server || 'SERVER';
  const platform = navigator.platform.startsWith('Win') ? 'win32' : 'linux';
  // An operand that starts with a dash would be read as a flag.
  const isPlainCall =
    method === 'tools/call' && name !== undefined && !name.startsWith('-') && asObject(input);
  const json = writeJson(isPlainCall || name === undefined ? input : { name, arguments: input });
  const words = isPlainCall
    ? ['call', target, name, '--args', json]
    : ['request', target, method, '--params', json];
  return joinWords(['mcptap', ...(json === '{}' ? words.slice(0, -2) : words)], platform);
}
