import { asString, at, isObject, type Json, objectsIn } from '../../../core/base/json.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { joinWords } from '../../../core/base/shell-words.ts';
import { shorten } from '../../../core/base/text.ts';
import type { Message } from '../../../core/protocol/message.ts';
import type { HeaderMap, HttpStep, TraceEvent } from '../../../core/trace/event.ts';

const MAX_PREVIEW_LENGTH = 200;

/** All that a step holds. A message is given exactly as it was sent. */
export function wholeText(event: TraceEvent, message: Message | undefined): string {
  switch (event.kind) {
    case 'frame':
      return message && event.frame.messages.length > 1 ? message.source : event.frame.text;
    case 'stderr':
      return event.text;
    case 'open':
      return event.url ?? joinWords(event.command ?? []);
    case 'http':
      return httpText(event);
    case 'close':
      return event.error ?? '';
    case 'gap':
      return '';
  }
}

function httpText(step: HttpStep): string {
  const lines = (headers: HeaderMap): string[] => Object.entries(headers).map((each) => each.join(': '));
  switch (step.phase) {
    case 'request':
      return [`${step.method} ${step.url}`, ...lines(step.headers)].join('\n');
    case 'response':
      return lines(step.headers).join('\n');
    case 'body':
      return step.text;
    case 'sse':
      return writeJson({ event: step.event, id: step.id, retry: step.retry, data: step.data });
    case 'end':
      return step.error ?? '';
  }
}

/** What a row shows beside its name. */
export function previewOf(event: TraceEvent, message: Message | undefined): string {
  if (event.kind === 'close') return '';
  if (event.kind === 'http' && event.phase === 'request') return brief(event.url);
  if (!message || message.kind === 'response') return brief(wholeText(event, message));
  const { method, params } = message;
  if (method === 'tools/call' || method === 'prompts/get') return briefJson(params.arguments);
  const rest = { ...params, _meta: undefined, uri: method.startsWith('resources/') ? undefined : params.uri };
  return briefJson(method === 'initialize' ? { clientInfo: params.clientInfo } : rest);
}

/** The words of an error, or of a result that is one. A poll's answer holds either one level further in. */
export function errorTextOf(message: Message | undefined): string | undefined {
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
