import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Failure } from '../../core/base/failure.ts';
import { isRecording } from '../../core/base/file-kind.ts';
import { unwritable } from '../../core/base/files.ts';
import { msg } from '../../core/base/text.ts';
import { kindOfFile } from '../../core/base/wrong-file.ts';
import { notARecording } from '../../core/trace/recording/reader.ts';
import type { Runtime } from '../runtime.ts';

/** A browser does not say where a dropped file is, so it is sent in pieces and copied to a private folder. */
export class DroppedFiles {
  readonly #runtime: Runtime;
  readonly #paths: string[] = [];
  #folder: string | undefined;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** Without a number it begins a file. Returns the number to send further pieces under. */
  append(number: number | undefined, piece: Buffer): number {
    try {
      const at = number ?? this.#paths.push(join(this.#ownFolder(), `${this.#paths.length}.jsonl`)) - 1;
      appendFileSync(this.#pathOf(at), piece, { mode: 0o600 });
      return at;
    } catch (error) {
      throw unwritable(tmpdir(), error);
    }
  }

  /** The path of the copy. `name` is the file's own. */
  finish(number: number, name: string): string {
    const path = this.#pathOf(number);
    try {
      expectRecording(path, name);
      return path;
    } catch (error) {
      rmSync(path, { force: true });
      throw error;
    }
  }

  #pathOf(number: number): string {
    const path = this.#paths[number];
    if (path === undefined)
      throw new Failure('usage', msg`No file with the number ${number} has been begun.`);
    return path;
  }

  #ownFolder(): string {
    if (this.#folder !== undefined) return this.#folder;
    const folder = mkdtempSync(join(tmpdir(), 'mcptap-'));
    this.#runtime.afterwards(() => rmSync(folder, { recursive: true, force: true }));
    this.#folder = folder;
    return folder;
  }
}

export function expectRecording(path: string, name: string): void {
  const kind = kindOfFile(path);
  if (!isRecording(kind)) throw notARecording(name, kind);
}
