import { ScratchFile } from '../../core/base/scratch-file.ts';

/** In bytes. More waits in a scratch file. */
const MAX_IN_MEMORY = 8 * 2 ** 20;

/** Drawn steps that wait for the summary, which is printed first but known last. */
export class WaitingSteps {
  /** There was no room for them, so they must be read again. */
  areLost = false;
  readonly #mayLose: boolean;
  readonly #inMemory: Buffer[] = [];
  readonly #file = new ScratchFile();
  readonly #lengthsInFile: number[] = [];
  #size = 0;

  /** Steps that could not be read again all stay in memory. */
  constructor(canBeReadAgain: boolean) {
    this.#mayLose = canBeReadAgain;
  }

  add(steps: string): void {
    if (this.areLost) return;
    const batch = Buffer.from(steps);
    this.#size += batch.length;
    if (this.#size <= MAX_IN_MEMORY || !this.#mayLose) {
      this.#inMemory.push(batch);
      return;
    }
    try {
      this.#file.append(batch);
      this.#lengthsInFile.push(batch.length);
    } catch {
      this.areLost = true;
      this.close();
    }
  }

  /** As they were added. */
  *batches(): Generator<Buffer> {
    yield* this.#inMemory;
    let offset = 0;
    for (const length of this.#lengthsInFile) {
      yield this.#file.read(offset, length);
      offset += length;
    }
  }

  close(): void {
    this.#file.close();
  }
}
