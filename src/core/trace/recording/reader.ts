import type { Failure } from '../../base/failure.ts';
import { type FileKind, HEAD_BYTES, isRecording, kindOfBytes } from '../../base/file-kind.ts';
import { msg } from '../../base/text.ts';
import { wrongFile } from '../../base/wrong-file.ts';
import {
  type Decoder,
  documentDecoder,
  lineDecoder,
  type OnLine,
  ownLines,
  type RecordingVisitor,
} from './decoders.ts';
import { type ReadOptions, utf8Chunks } from './file-chunks.ts';

export type { BadLine, RecordingVisitor } from './decoders.ts';
export type { ReadOptions } from './file-chunks.ts';

/** For a caller that reads lines of the file again later. */
export interface SourceOptions {
  /** The file's bytes as UTF-8, from a descriptor that the caller has opened. */
  readonly chunks?: ((options: ReadOptions) => AsyncIterable<Buffer>) | undefined;
  /** Called for files in mcptap's format only. */
  readonly onLine?: OnLine | undefined;
}

/**
 * Streams a recording, ours or another tool's, through `visitor`.
 * Memory depends only on the longest line, unless the format is a single JSON document.
 */
export async function readRecording(
  path: string,
  visitor: RecordingVisitor,
  options: ReadOptions & SourceOptions = {},
): Promise<void> {
  let head: Buffer = Buffer.alloc(0);
  let decoder: Decoder | undefined;
  const begin = async (): Promise<Decoder> => {
    const chosen = await decoderFor(kindOfBytes(head), path, visitor, options.onLine);
    chosen.push(head);
    return chosen;
  };
  for await (const chunk of options.chunks?.(options) ?? utf8Chunks(path, options)) {
    if (!decoder) {
      if (chunk) head = Buffer.concat([head, chunk]);
      if (showsKind(head, chunk === undefined)) decoder = await begin();
    } else if (chunk) decoder.push(chunk);
    else decoder.rest();
    await visitor.pause?.();
  }
  if (options.signal?.aborted) return;
  (decoder ?? (await begin())).end();
}

/** Whether waiting for more of a pipe or a followed file would tell nothing new. */
function showsKind(head: Buffer, isResting: boolean): boolean {
  if (head.length >= HEAD_BYTES) return true;
  const kind = kindOfBytes(head);
  return isRecording(kind) || (isResting && kind !== 'empty' && head.at(-1) === 0x0a);
}

async function decoderFor(
  kind: FileKind,
  path: string,
  visitor: RecordingVisitor,
  onLine: OnLine | undefined,
): Promise<Decoder> {
  const emit: RecordingVisitor['event'] = (event, line) => visitor.event(event, line);
  if (kind === 'recording')
    return lineDecoder(path, ownLines(path, emit, visitor.wantsLine), visitor, onLine);
  if (!isRecording(kind)) throw notARecording(path, kind);
  const { IMPORTERS, importMcpgazeCassette } = await import('../importers/importers.ts');
  if (kind !== 'mcpgaze-cassette') return lineDecoder(path, IMPORTERS[kind](path, emit), visitor);
  return documentDecoder(path, (document) =>
    importMcpgazeCassette(path, document, emit, (text, line) =>
      visitor.badLine({ line, text, isTorn: false }),
    ),
  );
}

export function notARecording(path: string, kind: FileKind): Failure {
  return wrongFile(path, kind, {
    wanted: msg`A recording is needed here.`,
    unknown: msg`${path} is not an mcptap recording, nor one of mcpdump, mcpgaze or mcp-cassette: it does not start as they do.`,
    hint: msg`Make a recording with: mcptap record -o FILE -- COMMAND`,
  });
}
