/** A result that took long is kept for so many times as long, even if its input changes. */
const PATIENCE = 3;

/** The result of slow work on a file that may grow. It is worked out again in the background when that has changed. */
export class LatestResult<Result> {
  result: Result | undefined;
  failure: unknown;
  #version: string | undefined;
  #running: Promise<void> | undefined;
  #notBefore = 0;

  get hasStarted(): boolean {
    return this.#version !== undefined;
  }

  isOf(version: string): boolean {
    return version === this.#version && !this.#running;
  }

  /** Resolves when the work that is under way, if any, has ended. */
  update(version: string, work: () => Promise<Result>): Promise<void> {
    if (version !== this.#version && !this.#running && performance.now() >= this.#notBefore) {
      this.#version = version;
      this.#running = this.#run(work).finally(() => {
        this.#running = undefined;
      });
    }
    return this.#running ?? Promise.resolve();
  }

  async #run(work: () => Promise<Result>): Promise<void> {
    const began = performance.now();
    try {
      this.result = await work();
      this.failure = undefined;
    } catch (error) {
      this.failure = error;
    }
    this.#notBefore = began + (performance.now() - began) * PATIENCE;
  }
}
