import { readFileSync, statSync } from 'node:fs';
import { decodeText, detectEncoding, type Encoding, encodeText } from '../../base/encoding.ts';
import { Failure } from '../../base/failure.ts';
import { unreadable } from '../../base/files.ts';
import { msg } from '../../base/text.ts';

const LARGEST_MB = 64;

/** A file's text, with what it takes to save it again the same way. */
export interface SavedText {
  readonly text: string;
  /** `latin1` stands for any one-byte code page: it keeps every byte. */
  readonly encoding: Encoding | 'latin1';
  readonly mark: Buffer;
}

export function readBytes(path: string): Buffer {
  try {
    const stats = statSync(path);
    // Reading a pipe or a device, which a repository can link to, might never end.
    if (!stats.isFile()) throw new Failure('input', msg`${path} is not a regular file.`);
    if (stats.size > LARGEST_MB * 2 ** 20)
      throw new Failure('input', msg`${path} is larger than the limit of ${LARGEST_MB} MB.`);
    return readFileSync(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

export function decodeSaved(bytes: Buffer): SavedText {
  const { encoding, markBytes } = detectEncoding(bytes);
  const [mark, text] = [bytes.subarray(0, markBytes), decodeText(bytes)];
  return text === undefined
    ? { text: bytes.toString('latin1', markBytes), encoding: 'latin1', mark }
    : { text, encoding, mark };
}

export function encodeSaved({ text, encoding, mark }: SavedText): Buffer {
  return Buffer.concat([
    mark,
    encoding === 'latin1' ? Buffer.from(text, 'latin1') : encodeText(text, encoding),
  ]);
}

/** The text of a small companion file, or nothing if it cannot be read. */
export function textIfReadable(path: string): string | undefined {
  try {
    return decodeSaved(readBytes(path)).text;
  } catch {
    return undefined;
  }
}

/** Keeps every offset, for parsers that do not take a lone CR as the end of a line. */
export function withoutLoneCr(text: string): string {
  return text.replace(/\r(?!\n)/g, '\n');
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n|\r|\n/).length;
}
