import { isJsonLine } from '../../base/json-line.ts';
import type { Frame } from '../../protocol/frame.ts';
import type { TraceEvent } from '../event.ts';

/** One line of a recording, as one character a byte, so that a frame's own bytes are never decoded. */
export function encodeEvent(event: TraceEvent): string {
  if (event.kind !== 'frame') return `${asBytes(JSON.stringify(event))}\n`;
  const { t, conn, from, eol, exchange, eventId, frame } = event;
  let line = `{"t":${t},"conn":${quoted(conn)},"kind":"frame","from":"${from}"`;
  if (eol !== undefined) line += `,"eol":"${eol}"`;
  if (exchange !== undefined) line += `,"exchange":${exchange}`;
  if (eventId !== undefined) line += `,"eventId":${asBytes(JSON.stringify(eventId))}`;
  return `${line},${encodeFrame(frame)}}\n`;
}

function encodeFrame(frame: Frame): string {
  if (!frame.isUtf8) return `"base64":"${frame.bytes.toString('base64')}"`;
  const { latin1 } = frame;
  return canSplice(frame.bytes) ? `"json":${latin1}` : `"text":${JSON.stringify(latin1)}`;
}

/** Outer white space would be lost on reading, and a line break would end the line. */
function canSplice(bytes: Buffer): boolean {
  const first = bytes[0];
  return (first === 0x7b || first === 0x5b) && bytes[bytes.length - 1] === first + 2 && isJsonLine(bytes);
}

let lastConn = '';
let lastQuoted = '""';

/** Runs of events share their connection, so its spelling is worked out once. */
function quoted(conn: string): string {
  if (conn !== lastConn) [lastConn, lastQuoted] = [conn, asBytes(JSON.stringify(conn))];
  return lastQuoted;
}

function asBytes(text: string): string {
  return Buffer.byteLength(text) === text.length ? text : Buffer.from(text).toString('latin1');
}
