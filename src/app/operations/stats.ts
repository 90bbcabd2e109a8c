import type { Text } from '../../core/base/text.ts';
import { EventRedactor } from '../../core/redaction/event-redactor.ts';
import type { Filter } from '../../core/trace/filter/filter.ts';
import type { StatsReport } from '../../features/stats/report.ts';
import type { Source } from '../../features/stats/source-reader.ts';
import { Stats } from '../../features/stats/stats.ts';
import { BadLines, Reading } from '../recordings/reading.ts';
import type { Runtime } from '../runtime.ts';

export interface StatsOptions {
  readonly filter?: Filter | undefined;
  /** Words the reasons why arguments are invalid. They are English without it. */
  readonly say?: ((text: Text) => string) | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** What the tools in some recordings cost, and how they were used. */
export async function stats(
  runtime: Runtime,
  sources: readonly Source[],
  { filter, say, signal }: StatsOptions = {},
): Promise<StatsReport> {
  const fold = new Stats(filter, say);
  for (const source of sources) {
    // A recording may be raw. This redactor knows nothing of the environment, so the result depends on the file alone.
    const events = new EventRedactor(runtime.newRedactor());
    const badLines = new BadLines(runtime, source.path);
    fold.begin(source);
    await new Reading(runtime, source.path, { signal }).read({
      event: (event, line) => fold.add(events.redact(event), line),
      badLine(bad) {
        fold.addGap();
        badLines.report(bad);
      },
      pause: () => fold.catchUp(),
    });
  }
  return fold.report();
}
