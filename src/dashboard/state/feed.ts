import { asNumber, at, isArray, isObject, type Json } from '../../base/json.ts';
import { tryParseJson } from '../../base/json-parse.ts';
import { writeJson } from '../../base/json-write.ts';
import { msg, shorten } from '../../base/text.ts';
import { escapeLine } from '../../view/escape.ts';
import { t } from '../words.ts';
import { keptPart, textAt } from './model.ts';

export const MOST_FEED_ENTRIES = 1000;
const LONGEST_LABEL = 120;

interface Summary {
  readonly title: string;
  readonly detail: string;
  readonly isBad?: boolean;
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
}

/** The latest events, oldest first. */
export const feed: FeedEntry[] = [];
let serial = 0;

export function addToFeed(event: Json, source: string): void {
  const [type, data] = [textAt(event, 'type'), at(event, 'data')];
  if (type === 'state') return;
  const raw = keptPart(type === 'frame' ? textAt(data, 'text') : source);
  const { title, detail, isBad }: Summary =
    type === 'frame'
      ? summarise(raw)
      : { title: type, detail: textAt(data, 'tool'), isBad: type === 'tool_call_timeout' };
  feed.push({
    serial: serial++,
    timestamp: textAt(event, 'timestamp'),
    sessionId: textAt(event, 'session_id'),
    from: textAt(data, 'from'),
    bytes: asNumber(at(data, 'bytes')),
    title: escapeLine(shorten(title, LONGEST_LABEL)),
    detail: escapeLine(shorten(detail.trim(), LONGEST_LABEL)),
    isBad,
    raw,
  });
  if (feed.length > MOST_FEED_ENTRIES) feed.shift();
}

function summarise(frame: string): Summary {
  const message = tryParseJson(frame);
  if (isArray(message)) return { title: t(msg`A batch`), detail: frame };
  if (!isObject(message)) {
    const isCut = frame.endsWith('…');
    return { title: isCut ? t(msg`A long frame`) : t(msg`Not JSON-RPC`), detail: frame, isBad: !isCut };
  }
  const { id, method, params, result, error } = message;
  const number = id === undefined ? '' : `#${writeJson(id)}`;
  if (typeof method === 'string')
    return { title: method, detail: `${number} ${textAt(params, 'name') || textAt(params, 'uri')}` };
  if (error !== undefined)
    return { title: 'error', detail: `${number} ${textAt(error, 'message')}`, isBad: true };
  const content = at(result, 'content');
  const said = isArray(content) ? textAt(content[0], 'text') : '';
  return { title: 'result', detail: `${number} ${said}`, isBad: at(result, 'isError') === true };
}
