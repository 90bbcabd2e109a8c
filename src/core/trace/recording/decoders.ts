import { isUtf8 } from 'node:buffer';
import { statSync } from 'node:fs';
import { MAX_TEXT_FILE_BYTES, textOf, tooLarge } from '../../base/files.ts';
import { at } from '../../base/json.ts';
import { isJsonText, tryParseJson } from '../../base/json-parse.ts';
import { MAX_FRAME_BYTES } from '../../protocol/frame.ts';
import { LineFramer } from '../../protocol/line-framer.ts';
import type { TraceEvent } from '../event.ts';
import { decodeEvent, isMessageOrHttpLine } from './decode-event.ts';
import { checkVersion, isHeader, reformatted } from './header.ts';

/** Escaping makes a line longer than its frame. */
const MAX_LINE_BYTES = 3 * MAX_FRAME_BYTES;

/** `line` is where the event stands in the file. */
export type Emit = (event: TraceEvent, line: number) => void;

export interface BadLine {
  readonly line: number;
  readonly text: string;
  /** It is the last line and has no end, as when a recorder is killed while writing. */
  readonly isTorn: boolean;
}

export interface RecordingVisitor {
  event(event: TraceEvent, line: number): void;
  badLine(bad: BadLine): void;
  /** Gets the lines of usual messages and HTTP responses. One that it does not want is left out, which saves decoding it. */
  wantsLine?: ((text: string, bytes: Buffer) => boolean) | undefined;
  /** Awaited after each chunk, so that a slow consumer holds the reading back. */
  pause?: (() => Promise<void> | void) | undefined;
}

/** Turns the lines of one JSONL format into events. */
export interface LineFormat {
  /** Returns whether the line is one of the format's. */
  line(text: string, line: number, bytes: Buffer): boolean;
  /** Emits what has been held back. */
  flush?(): void;
}

export interface Decoder {
  push(chunk: Buffer): void;
  /** A followed file has no more for now. */
  rest(): void;
  end(): void;
}

export function ownLines(path: string, emit: Emit, wantsLine?: RecordingVisitor['wantsLine']): LineFormat {
  return {
    line(text, line, bytes) {
      if (wantsLine && isMessageOrHttpLine(text) && !wantsLine(text, bytes)) return true;
      const event = decodeEvent(text);
      if (event) emit(event, line);
      // Launches that start together, and files joined with cat, repeat the header.
      const json = event ? undefined : tryParseJson(text);
      if (isHeader(json)) checkVersion(path, at(json, 'version'));
      return event !== undefined || isHeader(json);
    },
  };
}

/** Gets the offset and length, in bytes, of each line before it is decoded. */
export type OnLine = (start: number, length: number) => void;

export function lineDecoder(
  path: string,
  format: LineFormat,
  visitor: RecordingVisitor,
  onLine?: OnLine,
): Decoder {
  let line = 0;
  let offset = 0;
  let isFirst = true;
  const framer = new LineFramer(
    {
      line(bytes, ending) {
        line++;
        onLine?.(offset, bytes.length);
        offset += bytes.length + (ending === 'crlf' ? 2 : 1);
        const text = bytes.toString().trim();
        if (text === '') return;
        if (isFirst && !isJsonText(text)) throw reformatted(path);
        isFirst = false;
        const isText = !text.includes('\ufffd') || isUtf8(bytes);
        if (!isText || !format.line(text, line, bytes))
          visitor.badLine({ line, text, isTorn: ending === 'none' });
      },
      oversized(byteCount) {
        offset += byteCount + 1;
        visitor.badLine({ line: ++line, text: '', isTorn: false });
      },
    },
    MAX_LINE_BYTES,
  );
  return {
    push: (chunk) => framer.push(chunk),
    rest: () => format.flush?.(),
    end() {
      framer.end();
      format.flush?.();
    },
  };
}

/** A document is written whole, so it is read once and nothing can follow it. */
export function documentDecoder(path: string, read: (text: string) => void): Decoder {
  if (statSync(path).size > MAX_TEXT_FILE_BYTES) throw tooLarge(path);
  let chunks: Buffer[] | undefined = [];
  let size = 0;
  const end = (): void => {
    const bytes = chunks && Buffer.concat(chunks);
    chunks = undefined;
    if (bytes) read(textOf(bytes, path));
  };
  return {
    push(chunk) {
      size += chunk.length;
      if (size > MAX_TEXT_FILE_BYTES) throw tooLarge(path);
      chunks?.push(chunk);
    },
    rest: end,
    end,
  };
}
