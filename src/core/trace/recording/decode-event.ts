import {
  asNumber,
  asString,
  isObject,
  type Json,
  type JsonObject,
  members,
  stringsIn,
} from '../../base/json.ts';
import { sourceAt } from '../../base/json-spans.ts';
import { Frame } from '../../protocol/frame.ts';
import type { EventBody, HeaderMap, HttpPhase, Side, TraceEvent } from '../event.ts';

/** The usual line, as mcptap writes it. Any other spelling takes the general path. */
const PLAIN_FRAME =
  /^\{"t":(\d{1,15}(?:\.\d+)?),"conn":"(\w+)","kind":"frame","from":"(client|server)"(?:,"exchange":(\d{1,15}))?,"json":(?=[{[])/;

const MESSAGE_OR_HTTP =
  /^\{"t":[\d.]+,"conn":"\w+","kind":"(?:http","exchange":\d+,"phase":"(?:response|end)"|frame","from":"\w+"(?:,"exchange":\d+)?,"json":\{)/;

/** Whether a line starts as those of a JSON message, or of an HTTP response or its end, usually do. */
export function isMessageOrHttpLine(line: string): boolean {
  return MESSAGE_OR_HTTP.test(line);
}

/** The event on a line, or `undefined` if the line is not one. */
export function decodeEvent(line: string): TraceEvent | undefined {
  return decodePlainFrame(line) ?? decodeAnyEvent(line);
}

/** The frame on a usual line. It is not parsed, so the line may yet turn out to be damaged. */
export function uncheckedFrame(line: string): Frame | undefined {
  const match = line.endsWith('}') && PLAIN_FRAME.exec(line);
  return match ? new Frame(line.slice(match[0].length, -1)) : undefined;
}

function decodePlainFrame(line: string): TraceEvent | undefined {
  const match = line.endsWith('}') && PLAIN_FRAME.exec(line);
  if (!match) return undefined;
  const { 0: prefix, 1: t = '', 2: conn = '', 3: from, 4: exchange } = match;
  const frame = new Frame(line.slice(prefix.length, -1));
  if (frame.json === undefined) return undefined;
  return {
    t: Number.parseFloat(t),
    conn,
    kind: 'frame',
    from: from === 'client' ? 'client' : 'server',
    frame,
    exchange: exchange === undefined ? undefined : Number(exchange),
  };
}

function decodeAnyEvent(line: string): TraceEvent | undefined {
  const fields = parseFields(line);
  if (!isObject(fields)) return undefined;
  const t = asFinite(fields.t);
  const conn = asString(fields.conn);
  if (t === undefined || conn === undefined) return undefined;
  if (fields.kind === 'http') {
    const exchange = asFinite(fields.exchange);
    const phase = decodeHttp(fields);
    if (!phase || exchange === undefined) return undefined;
    return Object.assign({ t, conn, kind: 'http' as const, exchange }, phase);
  }
  const body = decodeBody(fields, line);
  return body && Object.assign({ t, conn }, body);
}

/** An event's own numbers are doubles. Only those of a frame must keep every digit, and it is read apart. */
function parseFields(line: string): Json | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function decodeBody(fields: JsonObject, line: string): EventBody | undefined {
  const { kind } = fields;
  switch (kind) {
    case 'open': {
      const transport = fields.transport === 'http' ? 'http' : 'stdio';
      const command = fields.command === undefined ? undefined : stringsIn(fields.command);
      return {
        kind,
        at: asString(fields.at) ?? '',
        transport,
        command,
        url: asString(fields.url),
        name: asString(fields.name),
        parent: asFinite(fields.parent),
        reconstructed: fields.reconstructed === true || undefined,
      };
    }
    case 'frame': {
      const from = asSide(fields.from);
      const frame = decodeFrame(fields, line);
      const exchange = asFinite(fields.exchange);
      const eol = fields.eol === 'crlf' || fields.eol === 'none' ? fields.eol : undefined;
      return from && frame && { kind, from, frame, eol, exchange, eventId: asString(fields.eventId) };
    }
    case 'stderr':
      return typeof fields.text === 'string' ? { kind, text: fields.text } : undefined;
    case 'close':
      return {
        kind,
        code: asFinite(fields.code),
        signal: asString(fields.signal),
        by: asSide(fields.by),
        hadToBeStopped: fields.hadToBeStopped === true || undefined,
        error: asString(fields.error),
      };
    case 'gap':
      return {
        kind,
        reason: asString(fields.reason) ?? '',
        from: asSide(fields.from),
        bytes: asFinite(fields.bytes),
        events: asFinite(fields.events),
      };
    default:
      return undefined;
  }
}

function decodeFrame({ json, text, base64 }: JsonObject, line: string): Frame | undefined {
  if (json !== undefined) return new Frame(sourceAt(line, ['json']) ?? '');
  if (typeof text === 'string') return new Frame(text);
  return typeof base64 === 'string' ? new Frame(Buffer.from(base64, 'base64')) : undefined;
}

function decodeHttp(fields: JsonObject): HttpPhase | undefined {
  const { phase } = fields;
  const text = (key: string): string | undefined => asString(fields[key]);
  switch (phase) {
    case 'request':
      return {
        phase,
        method: text('method') ?? '',
        url: text('url') ?? '',
        headers: asHeaders(fields.headers),
        proxy: text('proxy'),
      };
    case 'response':
      return { phase, status: asFinite(fields.status) ?? 0, headers: asHeaders(fields.headers) };
    case 'body':
      return { phase, from: asSide(fields.from) ?? 'server', text: text('text') ?? '' };
    case 'sse':
      return {
        phase,
        event: text('event'),
        id: text('id'),
        retry: asFinite(fields.retry),
        data: text('data'),
      };
    case 'end':
      return { phase, cutBy: asSide(fields.cutBy), error: text('error') };
    default:
      return undefined;
  }
}

/** 1e400 is valid JSON, but what it reads as cannot be written again. */
function asFinite(value: Json | undefined): number | undefined {
  const number = asNumber(value);
  return Number.isFinite(number) ? number : undefined;
}

function asSide(value: Json | undefined): Side | undefined {
  return value === 'client' || value === 'server' ? value : undefined;
}

function asHeaders(value: Json | undefined): HeaderMap {
  if (isHeaderMap(value)) return value;
  return Object.fromEntries(members(value).map(([name, text]) => [name, asString(text) ?? '']));
}

function isHeaderMap(value: Json | undefined): value is HeaderMap {
  if (!isObject(value)) return false;
  for (const name in value) if (typeof value[name] !== 'string') return false;
  return true;
}
