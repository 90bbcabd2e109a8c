import {
  existsSync,
  mkdirSync,
  readFileSync,
  readSync,
  realpathSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { decodeFile } from './encoding.ts';
import { causeOf, errorCode, Failure } from './failure.ts';
import { msg, type Text } from './text.ts';
import { renameOver } from './windows-files.ts';

export const MAX_TEXT_FILE_BYTES = 256 * 2 ** 20;
const SEARCH_BYTES = 2 ** 16;

export function fileProblem(error: unknown): Text {
  switch (errorCode(error)) {
    case 'ENOENT':
      return msg`no such file or folder`;
    case 'EISDIR':
      return msg`it is a folder`;
    case 'ENOTDIR':
    case 'EEXIST':
      return msg`a part of its path is not a folder`;
    case 'EACCES':
    case 'EPERM':
    case 'EROFS':
      return msg`permission denied`;
    case 'ENOSPC':
    case 'EDQUOT':
      return msg`the disk is full`;
    default:
      return msg`${causeOf(error)}`;
  }
}

export function unreadable(path: string, error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure('input', msg`Cannot read ${path}: ${fileProblem(error)}.`, {
    hint: msg`Check the path.`,
  });
}

export function unwritable(path: string, error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure('input', msg`Cannot write ${path}: ${fileProblem(error)}.`, {
    hint: msg`Choose another path.`,
  });
}

/** Decodes UTF-8, or UTF-16 with a byte order mark, and throws a `Failure` for anything else. */
export function textOf(bytes: Buffer, name: string): string {
  const text = decodeFile(bytes)?.text;
  if (text !== undefined) return text;
  throw new Failure('input', msg`${name} is not UTF-8 text, nor UTF-16 with a byte order mark.`, {
    hint: msg`Save it as UTF-8.`,
  });
}

export function tooLarge(name: string): Failure {
  return new Failure('input', msg`${name} is larger than the limit of ${MAX_TEXT_FILE_BYTES / 2 ** 20} MB.`);
}

export async function readTextStream(stream: AsyncIterable<Buffer>, name: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_TEXT_FILE_BYTES) throw tooLarge(name);
    chunks.push(chunk);
  }
  return textOf(Buffer.concat(chunks), name);
}

export function readTextFile(path: string): string {
  try {
    if (statSync(path).size > MAX_TEXT_FILE_BYTES) throw tooLarge(path);
    return textOf(readFileSync(path), path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** Makes a folder and its parents. Node's own recursive form never returns where none can be made, as in /proc. */
export function makeFolder(path: string, mode = 0o777): void {
  if (existsSync(path)) return;
  if (dirname(path) !== path) makeFolder(dirname(path), mode);
  try {
    mkdirSync(path, mode);
  } catch (error) {
    // Another mcptap process may have made it just now.
    if (errorCode(error) !== 'EEXIST') throw error;
  }
}

export function isSameFile(a: Stats, b: Stats): boolean {
  return a.ino === b.ino && a.dev === b.dev;
}

/** Whether both paths lead to one regular file, as through a link. */
export function isSameFileAt(a: string, b: string): boolean {
  try {
    const stats = statSync(a);
    return stats.isFile() && isSameFile(stats, statSync(b));
  } catch {
    return false;
  }
}

/** Reads `length` bytes, or fewer at the end of the file. */
export function readAt(descriptor: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
}

/** The first offset of `bytes` at or after `from`. */
export function findInFile(descriptor: number, bytes: Buffer, from: number): number | undefined {
  const step = Math.max(SEARCH_BYTES, bytes.length);
  for (let position = from; ; position += step) {
    const chunk = readAt(descriptor, position, step + bytes.length);
    const index = chunk.indexOf(bytes);
    if (index >= 0) return position + index;
    if (chunk.length < step + bytes.length) return undefined;
  }
}

/** Lets `write` fill a temporary file and then renames it, so that a reader never sees a half-written file. */
export async function replaceFile(
  path: string,
  write: (draft: string) => void | Promise<void>,
): Promise<void> {
  try {
    // A device or pipe, such as /dev/stdout, must be written to, not replaced.
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) return await write(path);
    await withTempFile(path, async (draft, target) => {
      await write(draft);
      await renameOver(draft, target);
    });
  } catch (error) {
    throw unwritable(path, error);
  }
}

/** Gives `replace` a temporary path beside the file that `path` leads to, and removes that file on failure. */
export async function withTempFile(
  path: string,
  replace: (draft: string, target: string) => Promise<void>,
): Promise<void> {
  let draft: string | undefined;
  try {
    const target = existsSync(path) ? realpathSync(path) : path;
    makeFolder(dirname(target));
    draft = `${target}.${Math.random().toString(36).slice(2)}.tmp`;
    await replace(draft, target);
  } catch (error) {
    if (draft) rmSync(draft, { force: true });
    throw unwritable(path, error);
  }
}

export function writeTextFile(path: string, text: string, mode = 0o666): Promise<void> {
  return replaceFile(path, (draft) => writeFileSync(draft, text, { mode }));
}
