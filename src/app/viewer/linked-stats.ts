import { BoundedMap } from '../../core/base/bounded-map.ts';
import { within } from '../../core/base/timers.ts';
import { parseFilter } from '../../core/trace/filter/parse-filter.ts';
import { isUnused, type StatsReport } from '../../features/stats/report.ts';
import { rowKey } from '../../features/viewer/list/rows.ts';
import type { Stats, StatsAnswer } from '../../features/viewer/shapes.ts';
import type { Runtime } from '../runtime.ts';
import { LatestResult } from './latest-result.ts';
import { quietRuntime } from './quiet-runtime.ts';
import type { Source } from './source.ts';

/** Each letter that is typed into the filter asks for another report, so the older ones are stopped. */
const MAX_REPORTS = 2;
const MAX_WAIT_MS = 500;

type Indexed = Pick<Source['index'], 'id' | 'table'>;

/** The reports of `mcptap stats` that pages have asked for lately. */
export class StatsReports {
  readonly #runtime: Runtime;
  readonly #kept = new BoundedMap<string, { latest: LatestResult<StatsReport>; stop: AbortController }>(
    MAX_REPORTS,
    ({ stop }) => stop.abort(),
  );

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  async of(chosen: readonly Source[], filterText: string): Promise<StatsAnswer> {
    const { stats } = await import('../operations/stats.ts');
    const filter = parseFilter(filterText);
    const sources = chosen.filter(({ followed }) => followed.failure === undefined);
    const key = JSON.stringify([sources.map(({ id }) => id), filterText]);
    const { latest, stop } = this.#kept.set(
      key,
      this.#kept.get(key) ?? { latest: new LatestResult(), stop: new AbortController() },
    );
    const files = sources.map(({ path, info }) => ({ path, server: info?.server }));
    const version = sources.map(({ version }) => version).join();
    await within(
      MAX_WAIT_MS,
      latest.update(version, () =>
        stats(quietRuntime(this.#runtime), files, { filter, signal: stop.signal }),
      ),
    );
    if (latest.failure) throw latest.failure;
    // A report that was stopped is of a part of the file.
    const report = stop.signal.aborted ? undefined : latest.result;
    return { stats: report && linkedStats(report, sources), isRunning: !report || !latest.isOf(version) };
  }
}

export function linkedStats(
  report: StatsReport,
  sources: readonly { readonly path: string; readonly index: Indexed }[],
): Stats {
  const lines = new Set(report.tools.flatMap(({ examples }) => examples.map(({ line }) => line)));
  const keys = new Map(sources.map(({ path, index }) => [path, keysByLine(index, lines)]));
  return {
    tools: report.tools.map((tool) => ({
      ...tool,
      isUnused: isUnused(tool),
      examples: tool.examples.map(({ file, line, ...example }) => ({
        ...example,
        key: keys.get(file)?.get(line),
      })),
    })),
    totals: report.totals,
    unlisted: report.servers.flatMap(({ name, listing }) => (listing === 'complete' ? [] : name)),
    gaps: report.gaps,
  };
}

/** The key of the first row on each of some lines. */
export function keysByLine(index: Indexed, lines: ReadonlySet<number>): Map<number, string> {
  return new Map(
    [...index.table.rowsOnLines(lines)].map(([line, [row = 0]]) => [line, rowKey(index.id, row)]),
  );
}
