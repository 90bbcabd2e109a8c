import { parseFilter } from '../../../../core/trace/filter/parse-filter.ts';
import { FACTS_ELEMENT, ROWS_ELEMENT } from '../../../../features/viewer/inline-data.ts';
import { RowList } from '../../../../features/viewer/list/row-list.ts';
import { parseRowKey } from '../../../../features/viewer/list/rows.ts';
import { timelineOf } from '../../../../features/viewer/list/timeline.ts';
import { ExportFacts } from '../../../../features/viewer/shapes.ts';
import { InlineRows } from './inline-rows.ts';
import type { ListChoice, ViewerData } from './viewer-data.ts';

/** The data of an export, which is taken out of the page. It is `undefined` if the page is none. */
export function takeInlineData(): ViewerData | undefined {
  const [markup, json] = [ROWS_ELEMENT, FACTS_ELEMENT].map((id) => document.getElementById(id)?.textContent);
  if (typeof markup !== 'string' || typeof json !== 'string') return undefined;
  document.body.replaceChildren();
  const facts = ExportFacts.parse(JSON.parse(json));
  const { version, session, findings, stats } = facts;
  const rows = new InlineRows(facts, markup);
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
