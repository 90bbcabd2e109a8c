import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readAt, unwritable } from './files.ts';
import { nodeCrypto } from './lazy-modules.ts';

/** Room for what is too much for the memory. The file has no name, and so ends with the process at the latest. */
export class ScratchFile {
  size = 0;
  #descriptor: number | undefined;

  append(bytes: Buffer): void {
    try {
      this.#descriptor ??= openNameless();
      writeFileSync(this.#descriptor, bytes);
    } catch (error) {
      throw unwritable(tmpdir(), error);
    }
    this.size += bytes.length;
  }

  /** It is empty once the file is closed. */
  read(offset: number, length: number): Buffer {
    return this.#descriptor === undefined ? Buffer.alloc(0) : readAt(this.#descriptor, offset, length);
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    // The system gives this number to another file next.
    this.#descriptor = undefined;
  }
}

function openNameless(): number {
  const path = join(tmpdir(), `mcptap-${nodeCrypto().randomUUID()}`);
  const descriptor = openSync(path, 'ax+', 0o600);
  rmSync(path);
  return descriptor;
}
