import * as z from 'zod/mini';
import { msg } from '../../../../core/base/text.ts';
import { parseFilter } from '../../../../core/trace/filter/parse-filter.ts';
import {
  FACTS_ELEMENT,
  ROWS_ELEMENT,
  splitRows,
  splitSteps,
} from '../../../../features/viewer/inline-data.ts';
import { RowList } from '../../../../features/viewer/list/row-list.ts';
import { parseRowKey, type Rows } from '../../../../features/viewer/list/rows.ts';
import { timelineOf } from '../../../../features/viewer/list/timeline.ts';
import { Detail, ExportFacts, type KnownServer, RowStep } from '../../../../features/viewer/shapes.ts';
import { RequestError } from '../../api/request.ts';
import type { ListChoice, ViewerData } from './viewer-data.ts';

const Head = z.pick(Detail, { row: true, peer: true });
const StepHead = z.omit(RowStep, { text: true });

/** The data of an export, which is taken out of the page. It is `undefined` if the page is none. */
export function takeInlineData(): ViewerData | undefined {
  const [markup, json] = [ROWS_ELEMENT, FACTS_ELEMENT].map((id) => document.getElementById(id)?.textContent);
  if (typeof markup !== 'string' || typeof json !== 'string') return undefined;
  document.body.replaceChildren();
  const { version, session, findings, stats } = ExportFacts.parse(JSON.parse(json));
  const rows = new InlineRows(session.id, markup);
  let kept: { readonly key: string; readonly list: RowList } | undefined;
  const listOf = ({ filter, sort, showsAll }: ListChoice): RowList => {
    const key = JSON.stringify([filter, sort, showsAll]);
    if (kept?.key !== key)
      kept = { key, list: new RowList([rows], { filter: parseFilter(filter), sort, showsAll }) };
    return kept.list;
  };
  return {
    exportedBy: version,
    sessions: async () => ({ sessions: [session], asks: [] }),
    rows: async (list, request) => listOf(list).page(request),
    detail: async (key) => rows.detail(parseRowKey(key).row),
    timeline: async (list) => timelineOf(await listOf(list).whole()),
    findings: async () => findings && { findings, running: [], waiting: [], problems: [] },
    stats: async () => ({ stats, isRunning: false }),
    servers: async () => rows.servers(),
  };
}

class InlineRows implements Rows {
  readonly id: string;
  readonly count: number;
  readonly changeCount: number;
  readonly #rows: readonly { readonly json: string; readonly steps: string }[];
  readonly #heads: z.infer<typeof Head>[] = [];

  constructor(id: string, markup: string) {
    this.id = id;
    this.#rows = splitRows(markup);
    this.count = this.#rows.length;
    this.changeCount = this.count;
  }

  changedRow(change: number): number {
    return change;
  }

  describe(row: number): Detail['row'] {
    return this.#head(row).row;
  }

  facts(row: number): Detail['row'] {
    return this.describe(row);
  }

  start(row: number): number {
    return this.describe(row).start;
  }

  servers(): KnownServer[] {
    const names = new Map(
      this.#rows.map((_, row) => [this.#head(row).peer.address, this.describe(row).server]),
    );
    return [...names].map(([address, name = address]) => ({ name, server: address, address, tools: [] }));
  }

  texts(row: number): string[] {
    // Of HTTP, the filter looks at the URL and at a body that is no message.
    return this.detail(row).steps.flatMap(({ phase = 'body', text }) =>
      phase === 'body' ? text : phase === 'request' ? (/ (.*)/.exec(text)?.[1] ?? []) : [],
    );
  }

  detail(row: number): Detail {
    const steps = splitSteps(this.#rows[row]?.steps ?? '').map(({ json, text }) => ({
      ...StepHead.parse(JSON.parse(json)),
      text,
    }));
    return { ...this.#head(row), steps, omitted: 0, resends: [] };
  }

  #head(row: number): z.infer<typeof Head> {
    const stored = this.#rows[row];
    if (!stored) throw new RequestError(msg`There is no such call.`);
    this.#heads[row] ??= Head.parse(JSON.parse(stored.json));
    return this.#heads[row];
  }
}
