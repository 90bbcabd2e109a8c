import type { Detail, Row } from '../../features/viewer/shapes.ts';
import { DroppedFiles } from './dropped-files.ts';
import { Examinations } from './examinations.ts';
import { StatsReports } from './linked-stats.ts';
import { Lists } from './lists.ts';
import { Sender } from './sender.ts';
import type { ViewerContext } from './source.ts';
import { Sources } from './sources.ts';

const DETAIL_LIMITS = { steps: 2000, length: 16 * 2 ** 20 };

/** All that stands behind the viewer's API. */
export class Viewer {
  readonly context: ViewerContext;
  readonly sources: Sources;
  readonly lists = new Lists();
  readonly examinations: Examinations;
  readonly stats: StatsReports;
  readonly sender: Sender;
  readonly dropped: DroppedFiles;

  constructor(context: ViewerContext, timeoutMs: number) {
    this.context = context;
    this.sources = new Sources(context);
    this.examinations = new Examinations(context);
    this.stats = new StatsReports(context.runtime);
    this.sender = new Sender(context, this.sources, timeoutMs);
    this.dropped = new DroppedFiles(context.runtime);
  }

  readonly withOrigin = (row: Row): Row => ({ ...row, resendOf: this.sender.origins.get(row.key) });

  detail(key: string): Detail {
    const { source, row } = this.sources.rowAt(key);
    const detail = source.index.detail(row, DETAIL_LIMITS);
    const resends = [...this.sender.origins].flatMap(([resend, origin]) => (origin === key ? resend : []));
    return { ...detail, row: this.withOrigin(detail.row), resends };
  }

  async close(): Promise<void> {
    await this.sender.close();
    this.sources.close();
  }
}
