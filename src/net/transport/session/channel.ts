import type { Readable, Writable } from 'node:stream';
import { Failure, type FailureKind } from '../../../core/base/failure.ts';
import {
  asArray,
  asObject,
  at,
  isObject,
  type Json,
  type JsonObject,
  stringsIn,
} from '../../../core/base/json.ts';
import { tryParseJson } from '../../../core/base/json-parse.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { drained } from '../../../core/base/streams.ts';
import { Text } from '../../../core/base/text.ts';
import { Frame, MAX_FRAME_BYTES } from '../../../core/protocol/frame.ts';
import { LineFramer } from '../../../core/protocol/line-framer.ts';
import { asLine } from '../stdio/write-line.ts';

// A command and a session exchange lines. The first byte tells a frame, which need not be JSON, from our own messages.
const FRAME = Buffer.from('F');
const CONTROL = 'C';

const FAILURE_KINDS: readonly FailureKind[] = ['usage', 'input', 'protocol', 'timeout', 'interrupted'];

export interface ChannelReader {
  frame?(frame: Frame): void;
  control(message: JsonObject): void;
}

export function readChannel(stream: Readable, reader: ChannelReader): void {
  const framer = new LineFramer(
    {
      line(bytes) {
        if (bytes[0] === FRAME[0]) reader.frame?.(new Frame(bytes.subarray(1)));
        else reader.control(asObject(tryParseJson(bytes.toString('utf8', 1))) ?? {});
      },
      oversized: () => stream.destroy(),
    },
    MAX_FRAME_BYTES + FRAME.length,
  );
  stream.on('data', (chunk: Buffer) => framer.push(chunk));
}

export function writeFrame(stream: Writable, frame: Frame): Promise<void> | undefined {
  if (stream.writable) stream.write(Buffer.concat([FRAME, asLine(frame)]));
  return drained(stream);
}

export function writeControl(stream: Writable, message: JsonObject): void {
  if (stream.writable) stream.write(`${CONTROL}${writeJson(message)}\n`);
}

/** The wording stays apart from the values, so that each command can show it in its own language. */
export function encodeText({ wording, values }: Text, clean: (value: string) => string): JsonObject {
  return {
    wording,
    values: values.map((value) => (value instanceof Text ? encodeText(value, clean) : clean(String(value)))),
  };
}

export function decodeText(json: Json | undefined): Text {
  const values = asArray(at(json, 'values')) ?? [];
  return new Text(
    stringsIn(at(json, 'wording')),
    values.map((value) => (isObject(value) ? decodeText(value) : String(value))),
  );
}

export function encodeFailure(
  { kind, text, hint, details }: Failure,
  clean: (value: string) => string,
): JsonObject {
  return {
    kind,
    text: encodeText(text, clean),
    hint: hint && encodeText(hint, clean),
    details: details.map((detail) => encodeText(detail, clean)),
  };
}

export function decodeFailure(json: Json): Failure {
  const hint = at(json, 'hint');
  const kind = FAILURE_KINDS.find((each) => each === at(json, 'kind')) ?? 'unreachable';
  return new Failure(kind, decodeText(at(json, 'text')), {
    hint: hint === undefined ? undefined : decodeText(hint),
    details: asArray(at(json, 'details'))?.map(decodeText),
  });
}
