import { isUtf8 } from 'node:buffer';
import { isArray, type Json, type JsonObject } from '../base/json.ts';
import { isJsonLine } from '../base/json-line.ts';
import { tryParseJson } from '../base/json-parse.ts';
import { elementSources } from '../base/json-spans.ts';
import { writeJson } from '../base/json-write.ts';
import { type Id, type Message, type ResultOrError, toMessage } from './message.ts';

/** The largest frame that is read. A proxy forwards a larger one and notes a gap. */
export const MAX_FRAME_BYTES = 128 * 2 ** 20;

/** One line, body or event as it crossed the wire. It need not be valid, and is decoded and parsed only on demand. */
export class Frame {
  /** The bytes or the text that it was made from, for a search that can read either. */
  readonly content: Buffer | string;
  #bytes: Buffer | undefined;
  #text: string | undefined;
  #latin1: string | undefined;
  #isJsonLine: boolean | undefined;
  #parsed: { readonly json: Json | undefined } | undefined;
  #messages: readonly Message[] | undefined;

  constructor(content: Buffer | string, json?: Json) {
    this.content = content;
    if (typeof content === 'string') this.#text = content;
    else this.#bytes = content;
    if (json !== undefined) this.#parsed = { json };
  }

  get bytes(): Buffer {
    this.#bytes ??= Buffer.from(this.text);
    return this.#bytes;
  }

  /** Bytes that are not UTF-8 read as U+FFFD. */
  get text(): string {
    this.#text ??= this.bytes.toString();
    return this.#text;
  }

  /**
   * The bytes at one character each. That is far cheaper than decoding, and enough to check syntax and to search
   * for ASCII.
   */
  get latin1(): string {
    this.#latin1 ??= this.bytes.toString('latin1');
    return this.#latin1;
  }

  get isUtf8(): boolean {
    return typeof this.content === 'string' || isUtf8(this.content);
  }

  /** Whether it is JSON without a line break, found out without parsing it. */
  get isJsonLine(): boolean {
    this.#isJsonLine ??= isJsonLine(this.bytes);
    return this.#isJsonLine;
  }

  get startsWithBrace(): boolean {
    return typeof this.content === 'string' ? this.content.startsWith('{') : this.content[0] === 0x7b;
  }

  get isBlank(): boolean {
    return this.text.trim() === '';
  }

  get json(): Json | undefined {
    this.#parsed ??= { json: tryParseJson(withoutMark(this.text)) };
    return this.#parsed.json;
  }

  /** It holds one message, several for a batch, or none if the frame is not JSON-RPC. */
  get messages(): readonly Message[] {
    this.#messages ??= readMessages(this.json, withoutMark(this.text));
    return this.#messages;
  }
}

function withoutMark(text: string): string {
  return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

function readMessages(json: Json | undefined, text: string): Message[] {
  if (isArray(json))
    return elementSources(text).flatMap((source, index) => toMessage(json[index], source) ?? []);
  const message = toMessage(json, text);
  return message ? [message] : [];
}

export type Outcome = { readonly result: Json } | { readonly error: Json };

export function outcomeOf({ result = null, error }: ResultOrError): Outcome {
  return error === undefined ? { result } : { error };
}

export function requestFrame(id: Id, method: string, params?: Json): Frame {
  return frameOf({ id, method, params });
}

export function notificationFrame(method: string, params?: Json): Frame {
  return frameOf({ method, params });
}

export function responseFrame(id: Id | null, outcome: Outcome): Frame {
  return frameOf({ id, ...outcome });
}

function frameOf(members: JsonObject): Frame {
  return new Frame(writeJson({ jsonrpc: '2.0', ...members }));
}
