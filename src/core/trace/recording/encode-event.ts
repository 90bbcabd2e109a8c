import type { Frame } from '../../protocol/frame.ts';
import type { Side, TraceEvent } from '../event.ts';
import type { PendingBytes } from './pending-bytes.ts';

/** Adds one line of a recording to `out`. */
export function encodeEvent(event: TraceEvent, out: PendingBytes): void {
  if (event.kind !== 'frame') {
    if (event.kind === 'http') addMembers(event, out);
    else out.add(Buffer.from(JSON.stringify(event)));
    out.addAscii('\n');
    return;
  }
  const { t, conn, from, eol, exchange, eventId, frame } = event;
  // What can fail comes first, so that it leaves no half of a line behind.
  const escaped = escapedMember(frame);
  out.addAscii('{"t":');
  out.addNumber(t);
  out.add(sendersOf(conn)[from]);
  if (eol !== undefined) out.addAscii(`,"eol":"${eol}"`);
  if (exchange !== undefined) out.addAscii(`,"exchange":${exchange}`);
  if (eventId !== undefined) out.add(Buffer.from(`,"eventId":${JSON.stringify(eventId)}`));
  if (!escaped) out.addAscii(',"json":');
  out.add(escaped ?? frame.bytes);
  out.addAscii('}\n');
}

/** What `JSON.stringify` gives, in a third of its time: each HTTP request brings three such events. */
function addMembers<T extends object>(object: T, out: PendingBytes): void {
  let opening = '{';
  for (const key in object) {
    const value = object[key];
    if (value === undefined) continue;
    out.addAscii(opening);
    out.addQuoted(key);
    out.addAscii(':');
    opening = ',';
    if (typeof value === 'string') out.addQuoted(value);
    else if (typeof value === 'number') out.addNumber(value);
    else if (key === 'headers' && typeof value === 'object' && value) addMembers(value, out);
    else out.add(Buffer.from(JSON.stringify(value)));
  }
  out.addAscii(opening === '{' ? '{}' : '}');
}

/** Returns `undefined` for a frame that can stand in the line as it is. */
function escapedMember(frame: Frame): Buffer | undefined {
  if (!frame.isUtf8) return Buffer.from(`,"base64":"${frame.bytes.toString('base64')}"`, 'latin1');
  return canSplice(frame) ? undefined : Buffer.from(`,"text":${JSON.stringify(frame.latin1)}`, 'latin1');
}

/** Outer white space would be lost on reading, and a line break would end the line. */
function canSplice(frame: Frame): boolean {
  const { bytes } = frame;
  const first = bytes[0];
  return (first === 0x7b || first === 0x5b) && bytes[bytes.length - 1] === first + 2 && frame.isJsonLine;
}

interface Senders extends Readonly<Record<Side, Buffer>> {
  readonly conn: string;
}

let latest: Senders | undefined;

/** Runs of events share their connection, so its members are spelled once. */
function sendersOf(conn: string): Senders {
  if (latest?.conn !== conn)
    latest = { conn, client: members(conn, 'client'), server: members(conn, 'server') };
  return latest;
}

function members(conn: string, from: Side): Buffer {
  return Buffer.from(`,"conn":${JSON.stringify(conn)},"kind":"frame","from":"${from}"`);
}
