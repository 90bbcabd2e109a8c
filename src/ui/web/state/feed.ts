import { asNumber, at, isArray, isObject, type Json } from '../../../core/base/json.ts';
import { tryParseJson } from '../../../core/base/json-parse.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { msg, shorten, type Text } from '../../../core/base/text.ts';
import { escapeLine } from '../../view/escape.ts';
import { t } from '../words.ts';
import { keptPart, textAt } from './model.ts';

export const MAX_FEED_ENTRIES = 1000;
const MAX_LABEL_LENGTH = 120;

const EVENT_TITLES: Readonly<Record<string, Text>> = {
  session_created: msg`connected`,
  session_updated: msg`session changed`,
  session_closed: msg`disconnected`,
  tools_updated: msg`tools changed`,
  defaults_updated: msg`defaults changed`,
  state: msg`reconnected; some traffic may be missing`,
  journal_reset: msg`journal reset`,
  tool_call_started: msg`started`,
  tool_call_awaiting_response: msg`held`,
  tool_call_resumed: msg`resumed`,
  tool_call_completed: msg`ended`,
  tool_call_timeout: msg`timed out`,
};

interface Summary {
  readonly title: string;
  readonly detail: string;
  readonly isBad?: boolean;
  /** The id of a request, as it is shown. */
  readonly requestId?: string;
}

export interface FeedEntry extends Summary {
  readonly serial: number;
  readonly timestamp: string;
  readonly sessionId: string;
  /** Who sent a frame. Other events have no sender. */
  readonly from: string;
  readonly bytes: number | undefined;
  /** The frame or the event, as it came. */
  readonly raw: string;
  readonly isCut: boolean;
  /** The id under which the server keeps the whole of a frame that it has cut. */
  readonly frameId: string;
}

/** The latest events, oldest first. */
export const feed: FeedEntry[] = [];
let serial = 0;

/** `hasGap` says that the connection was lost before this event. */
export function addToFeed(event: Json, source: string, hasGap: boolean): void {
  const type = textAt(event, 'type');
  const data = at(event, 'data');
  if (type === 'state') {
    // When another tab takes the stream over, what happened after its start comes a second time.
    while ((feed.at(-1)?.timestamp ?? '') > textAt(event, 'timestamp')) feed.pop();
    if (!hasGap) return;
  }
  const text = type === 'frame' ? textAt(data, 'text') : source;
  const raw = keptPart(text);
  const frameId = textAt(data, 'frame_id');
  const sessionId = textAt(event, 'session_id');
  const from = textAt(data, 'from');
  const methodOf = (id: string): string | undefined =>
    feed.findLast((each) => each.requestId === id && each.sessionId === sessionId && each.from !== from)
      ?.title;
  const summary = type === 'frame' ? summariseFrame(raw, methodOf) : summariseEvent(type, data);
  feed.push({
    ...summary,
    serial: serial++,
    timestamp: textAt(event, 'timestamp'),
    sessionId,
    from,
    bytes: asNumber(at(data, 'bytes')),
    title: escapeLine(shorten(summary.title, MAX_LABEL_LENGTH)),
    detail: escapeLine(shorten(summary.detail.trim(), MAX_LABEL_LENGTH)),
    raw,
    isCut: frameId !== '' || raw !== text,
    frameId,
  });
  if (feed.length > MAX_FEED_ENTRIES) feed.shift();
}

function summariseEvent(type: string, data: Json | undefined): Summary {
  return {
    title: t(EVENT_TITLES[type] ?? msg`${type}`),
    detail: textAt(data, 'tool') || textAt(data, 'client_info', 'name'),
    isBad: type === 'tool_call_timeout',
  };
}

function summariseFrame(frame: string, methodOf: (id: string) => string | undefined): Summary {
  const message = tryParseJson(frame);
  if (isArray(message)) return { title: t(msg`A batch`), detail: frame };
  if (!isObject(message)) {
    const isCut = frame.endsWith('…');
    return { title: isCut ? t(msg`A long frame`) : t(msg`Not JSON-RPC`), detail: frame, isBad: !isCut };
  }
  const { id, method, params, result, error } = message;
  const number = id === undefined ? '' : `#${writeJson(id)}`;
  if (typeof method === 'string')
    return {
      title: method,
      detail: `${number} ${textAt(params, 'name') || textAt(params, 'uri')}`,
      requestId: number,
    };
  if (error !== undefined)
    return { title: 'error', detail: `${number} ${textAt(error, 'message')}`, isBad: true };
  const content = at(result, 'content');
  const said = (isArray(content) && textAt(content[0], 'text')) || (number && methodOf(number)) || '';
  return { title: 'result', detail: `${number} ${said}`, isBad: at(result, 'isError') === true };
}
