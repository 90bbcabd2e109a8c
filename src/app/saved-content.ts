import { accessSync, constants, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { errorCode } from '../core/base/failure.ts';
import { makeFolder, unwritable } from '../core/base/files.ts';
import {
  asString,
  at,
  isArray,
  isObject,
  type Json,
  type JsonObject,
  members,
  objectsIn,
} from '../core/base/json.ts';
import { MAX_LEAF_DEPTH } from '../core/base/json-leaves.ts';
import { msg, type Text } from '../core/base/text.ts';
import { type FileName, fileNameFor } from '../core/content/file-name.ts';

/** What `Buffer` decodes without dropping anything but line breaks. */
const DECODABLE = /^[\w+/\r\n-]+[=\r\n]*$/;
/** Shorter Base64 could equal some other string by chance. */
const MIN_UNIQUE_LENGTH = 32;

interface SavedFile {
  readonly file: string;
  readonly bytes: number;
}

/** Writes the images, audio and blobs of a result to new files in one folder. */
export class SavedContent {
  readonly #folder: string;
  readonly #note: (text: Text) => void;
  /** By their Base64. */
  readonly #files = new Map<string, SavedFile>();

  /** Make it before the request, so that a folder that cannot be used costs no call. */
  constructor(folder: string, note: (text: Text) => void) {
    this.#folder = folder;
    this.#note = note;
    try {
      makeFolder(folder);
      accessSync(`${folder}${sep}.`, constants.W_OK);
    } catch (error) {
      throw unwritable(folder, error);
    }
  }

  save(result: Json | undefined): void {
    const holders = holdersIn(result).filter((holder) => base64In(holder) !== undefined);
    if (holders.length === 0) this.#note(msg`The answer holds no binary content, so nothing was saved.`);
    for (const holder of holders) this.#saveOne(holder);
  }

  /** A copy that has `file` and `bytes` in place of what was saved, also where structured content repeats it. */
  named(value: Json, depth = 0): Json {
    if (typeof value === 'string')
      return (value.length >= MIN_UNIQUE_LENGTH && this.#files.get(value)?.file) || value;
    if (depth >= MAX_LEAF_DEPTH) return value;
    if (isArray(value)) return value.map((item) => this.named(item, depth + 1));
    if (!isObject(value)) return value;
    return Object.fromEntries(
      members(value).flatMap(([key, item]): [string, Json][] => {
        const saved = (key === 'data' || key === 'blob') && this.#files.get(asString(item) ?? '');
        return saved ? Object.entries(saved) : [[key, this.named(item, depth + 1)]];
      }),
    );
  }

  #saveOne(holder: JsonObject): void {
    const base64 = base64In(holder) ?? '';
    const source = asString(holder.uri) ?? asString(holder.type) ?? '';
    if (this.#files.has(base64)) return;
    if (!DECODABLE.test(base64)) {
      this.#note(msg`The data of ${source} is not Base64, so it was not saved.`);
      return;
    }
    const bytes = Buffer.from(base64, 'base64');
    const name = fileNameFor(source, asString(holder.mimeType) ?? '', bytes);
    this.#files.set(base64, { file: this.#writeNew(name, bytes), bytes: bytes.length });
  }

  #writeNew({ stem, extension }: FileName, bytes: Buffer): string {
    for (let number = 1; ; number++) {
      const path = join(this.#folder, `${stem}${number > 1 ? `-${number}` : ''}.${extension}`);
      try {
        // This flag also refuses a link, even one that leads nowhere.
        writeFileSync(path, bytes, { flag: 'wx' });
        return path;
      } catch (error) {
        if (errorCode(error) !== 'EEXIST') throw unwritable(path, error);
      }
    }
  }
}

/** The blocks of a tool's result or a prompt, and the contents of a resource. */
function holdersIn(result: Json | undefined): JsonObject[] {
  const inMessages = objectsIn(at(result, 'messages')).flatMap(({ content = null }) => content);
  const blocks = [...objectsIn(at(result, 'content')), ...objectsIn(inMessages)];
  return [
    ...blocks.map((block) => (isObject(block.resource) ? block.resource : block)),
    ...objectsIn(at(result, 'contents')),
  ];
}

function base64In({ data, blob }: JsonObject): string | undefined {
  return asString(data) ?? asString(blob);
}
