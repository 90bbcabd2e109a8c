import { detectEncoding } from '../../base/encoding.ts';
import type { Json } from '../../base/json.ts';
import { tryParseJson } from '../../base/json-parse.ts';

/** Enough of a file to tell what it is. */
export const HEAD_BYTES = 65_536;

/** The first line that is not blank. */
export function firstLineOf(head: Uint8Array): { text: string; json: Json | undefined } {
  const [text = ''] = new TextDecoder(detectEncoding(head).encoding).decode(head).trimStart().split('\n', 1);
  return { text, json: tryParseJson(text) };
}
