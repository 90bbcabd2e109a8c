import { linkSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isSameFileAt, makeFolder } from '../base/files.ts';
import { nodeCrypto } from '../base/lazy-modules.ts';
import { Recorder, type Recording } from './recording/recorder.ts';
import type { KeySource } from './secret-hash.ts';

export interface StateLimits {
  readonly files: number;
  readonly totalBytes: number;
  readonly fileBytes: number;
}

export const STATE_LIMITS: StateLimits = { files: 100, totalBytes: 512 * 2 ** 20, fileBytes: 128 * 2 ** 20 };

const KEY_BYTES = 32;

/** The per-user folder: recordings that nobody named, and the key that hides short secrets. */
export class StateFolder {
  readonly path: string;
  readonly #limits: StateLimits;
  #key: Uint8Array | undefined;

  constructor(path: string, limits = STATE_LIMITS) {
    this.path = path;
    this.#limits = limits;
  }

  readonly redactionKey: KeySource = () => {
    this.#key ??= this.#loadKey();
    return this.#key;
  };

  /** Newest first. */
  recordings(): { path: string; size: number; changedAt: number }[] {
    const folder = join(this.path, 'recordings');
    const names = statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder) : [];
    return names
      .filter((name) => name.endsWith('.jsonl'))
      .flatMap((name) => {
        const path = join(folder, name);
        const stats = statSync(path, { throwIfNoEntry: false });
        return stats ? [{ path, size: stats.size, changedAt: stats.mtimeMs }] : [];
      })
      .sort((a, b) => b.changedAt - a.changedAt || (a.path < b.path ? 1 : -1));
  }

  /**
   * A sink that goes on in a new file when one is full, so that a tap that runs for weeks stays within bounds.
   * Old recordings make room for it, except those that `inUse` names. `mark` ends each file's name.
   */
  startRecording(
    date: () => Date,
    inUse: () => Iterable<string> = () => [],
    mark = '',
  ): Recording & Pick<Recorder, 'close'> {
    const recorder = new Recorder(this.#makeRoom(date(), inUse(), mark), { folderMode: 0o700 });
    return {
      get path() {
        return recorder.path;
      },
      get fileCount() {
        return recorder.fileCount;
      },
      write: (event) => recorder.write(event),
      flush: () => {
        recorder.flush();
        if (recorder.bytesWritten >= this.#limits.fileBytes)
          recorder.moveTo(this.#makeRoom(date(), inUse(), mark));
      },
      confirm: () => recorder.confirm(),
      close: () => recorder.close(),
    };
  }

  /** Returns the path for a new recording. */
  #makeRoom(date: Date, inUse: Iterable<string>, mark: string): string {
    const { files, totalBytes, fileBytes } = this.#limits;
    makeFolder(join(this.path, 'recordings'), 0o700);
    const kept = [...inUse];
    let total = fileBytes;
    for (const [index, { path, size }] of this.recordings().entries()) {
      total += size;
      const isSurplus = index >= files - 1 || (index > 0 && total > totalBytes);
      if (isSurplus && !kept.some((other) => isSameFileAt(path, other))) rmSync(path, { force: true });
    }
    const name = `${date.toISOString().replace(/[:.]/g, '-')}-${Math.random().toString(36).slice(2, 6)}${mark}.jsonl`;
    return join(this.path, 'recordings', name);
  }

  #loadKey(): Uint8Array {
    const path = join(this.path, 'redaction.key');
    const fresh = nodeCrypto().randomBytes(KEY_BYTES);
    try {
      if (!statSync(path, { throwIfNoEntry: false })) this.#publishKey(path, fresh);
      const stored = readFileSync(path);
      return stored.length === KEY_BYTES ? stored : fresh;
    } catch {
      // Without a writable folder, short secrets are still hidden; their hashes just differ between runs.
      return fresh;
    }
  }

  /** A link either appears whole or fails, so launches that race end up with the same key. */
  #publishKey(path: string, key: Buffer): void {
    const draft = `${path}.${nodeCrypto().randomBytes(4).toString('hex')}`;
    makeFolder(this.path, 0o700);
    writeFileSync(draft, key, { mode: 0o600 });
    try {
      linkSync(draft, path);
    } catch {
      // Another launch was first, and its key is the one to read.
    } finally {
      rmSync(draft);
    }
  }
}
