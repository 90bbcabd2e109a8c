import { asString, at, isObject, type Json, objectsIn } from '../../core/base/json.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { shorten } from '../../core/base/text.ts';
import { type Message, targetOf } from '../../core/protocol/message.ts';
import type { Row, RowFacts, RowStep } from './shapes.ts';

// This file also runs in a browser.

const MAX_PREVIEW_LENGTH = 200;
const MAX_TARGET_LENGTH = 300;

export interface ReadStep extends Pick<RowStep, 'kind' | 'phase' | 'text'> {
  readonly message: Message | undefined;
}

/** What a row shows beside its name, from the step that made it. Only a failed row asks for its answer. */
export function wordsOf(
  { tool, isError }: RowFacts,
  opener: ReadStep | undefined,
  answer: () => Message | undefined,
): Pick<Row, 'target' | 'preview' | 'errorText'> {
  const target = opener?.message?.kind === 'request' ? targetOf(opener.message) : tool;
  return {
    target: target?.slice(0, MAX_TARGET_LENGTH),
    preview: opener ? previewOf(opener) : '…',
    errorText: isError ? errorTextOf(answer()) : undefined,
  };
}

/** The text of an HTTP request starts with its method and its URL. */
export function urlIn(requestText: string): string {
  return / (.*)/.exec(requestText)?.[1] ?? '';
}

function previewOf({ kind, phase, text, message }: ReadStep): string {
  if (kind === 'close') return '';
  if (phase === 'request') return brief(urlIn(text));
  if (!message || message.kind === 'response') return brief(text);
  const { method, params } = message;
  if (method === 'tools/call' || method === 'prompts/get') return briefJson(params.arguments);
  const rest = { ...params, _meta: undefined, uri: method.startsWith('resources/') ? undefined : params.uri };
  return briefJson(method === 'initialize' ? { clientInfo: params.clientInfo } : rest);
}

/** The words of an error, or of a result that is one. A poll's answer holds either one level further in. */
function errorTextOf(message: Message | undefined): string | undefined {
  if (message?.kind !== 'response') return undefined;
  const error = message.error ?? at(message.result, 'error');
  if (error) return brief(asString(at(error, 'message')) ?? writeJson(error));
  const content = at(message.result, 'content') ?? at(message.result, 'result', 'content');
  return brief(objectsIn(content).flatMap(({ text }) => asString(text) ?? [])[0] ?? '') || undefined;
}

function briefJson(value: Json | undefined): string {
  const text = value === undefined ? '' : writeJson(value);
  return isObject(value) && text === '{}' ? '' : brief(text);
}

function brief(text: string): string {
  return shorten(text, MAX_PREVIEW_LENGTH);
}
