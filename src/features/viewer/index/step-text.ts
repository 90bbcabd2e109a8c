import { isArray } from '../../../core/base/json.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { joinWords } from '../../../core/base/shell-words.ts';
import type { Message } from '../../../core/protocol/message.ts';
import type { HeaderMap, HttpStep, TraceEvent } from '../../../core/trace/event.ts';

/** All that a step holds. A message is given exactly as it was sent. */
export function wholeText(event: TraceEvent, message: Message | undefined): string {
  switch (event.kind) {
    case 'frame':
      return message && isArray(event.frame.json) ? message.source : event.frame.text;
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
