import { within } from '../../core/base/timers.ts';
import type { Finding } from '../../core/report/report.ts';
import type { RowIndex } from '../../features/viewer/index/row-index.ts';
import type { Findings } from '../../features/viewer/shapes.ts';
import type { Runtime } from '../runtime.ts';
import { LatestResult } from './latest-result.ts';
import { linkedFindings } from './linked-findings.ts';
import { quietRuntime } from './quiet-runtime.ts';
import type { Source, ViewerContext } from './source.ts';

/** A larger file is examined only on request, since that takes several times as long as listing it. */
export const MAX_UNASKED_BYTES = 32 * 2 ** 20;
const MAX_WAIT_MS = 500;

/** What triage and check find in each source. */
export class Examinations {
  readonly #context: ViewerContext;
  readonly #results = new WeakMap<Source, LatestResult<Finding[]>>();
  /** One file is examined at a time, which bounds the memory. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor(context: ViewerContext) {
    this.#context = context;
  }

  async findings(sources: readonly Source[], isAsked: boolean): Promise<Findings> {
    const { translator } = this.#context;
    const readable = sources.filter(({ followed }) => followed.failure === undefined);
    await within(MAX_WAIT_MS, Promise.all(readable.map((source) => this.#update(source, isAsked))));
    const all = readable.map((source) => ({ source, latest: this.#latest(source) }));
    const ids = (some: typeof all): string[] => some.map(({ source }) => source.id);
    return {
      findings: all.flatMap(({ source, latest }) =>
        linkedFindings(
          latest.result ?? [],
          source.index,
          translator,
          source.followed.isLive || !latest.isOf(source.version),
        ),
      ),
      running: ids(all.filter(({ source, latest }) => latest.hasStarted && !latest.isOf(source.version))),
      waiting: ids(all.filter(({ latest }) => !latest.hasStarted)),
      problems: all.flatMap(({ latest }) => (latest.failure ? translator.problem(latest.failure) : [])),
    };
  }

  #latest(source: Source): LatestResult<Finding[]> {
    const latest = this.#results.get(source) ?? new LatestResult();
    this.#results.set(source, latest);
    return latest;
  }

  async #update(source: Source, isAsked: boolean): Promise<void> {
    const latest = this.#latest(source);
    if ((source.info?.size ?? 0) > MAX_UNASKED_BYTES && !isAsked && !latest.hasStarted) return;
    await latest.update(source.version, () => {
      const work = this.#queue.then(() =>
        examine(
          quietRuntime(this.#context.runtime),
          source.path,
          async () => (await source.followed.caughtUp()).index,
        ),
      );
      this.#queue = work.catch(() => {});
      return work;
    });
  }
}

export async function examine(
  runtime: Runtime,
  path: string,
  index: () => Promise<Pick<RowIndex, 'hasMessages'>>,
): Promise<Finding[]> {
  // The first rows do not wait for the rules to load.
  const [{ triage }, { check }] = await Promise.all([
    import('../operations/triage.ts'),
    import('../operations/check.ts'),
  ]);
  const triaged = await triage(runtime, path, {});
  // A server that failed at its start leaves no message, and check refuses a file without any.
  const checked = (await index()).hasMessages
    ? await check(runtime, { kind: 'recording', name: path, path }, {})
    : undefined;
  return [...triaged.report.findings, ...(checked?.report.findings ?? [])];
}
