import { Failure } from '../../core/base/failure.ts';
import { groupBy } from '../../core/base/group-by.ts';
import { msg } from '../../core/base/text.ts';
import { LISTS, opensConversation } from '../../core/protocol/methods.ts';
import { ConversationReader } from '../../features/scenario/export/conversation.ts';
import { scenarioOf } from '../../features/scenario/export/export-scenario.ts';
import type { RowIndex } from '../../features/viewer/index/row-index.ts';
import type { SavedScenario } from '../../features/viewer/shapes.ts';
import type { Source, ViewerContext } from './source.ts';

interface Selected {
  readonly source: Source;
  readonly row: number;
}

/** Some calls as a scenario, made by the same export as a whole recording. */
export function selectedScenario(
  { runtime, translator }: ViewerContext,
  selected: readonly Selected[],
): SavedScenario {
  const peers = selected.map(({ source, row }) => source.index.table.peerOf(row));
  const { name = 'scenario', address = '' } = peers[0] ?? {};
  if (peers.some((peer) => peer.address !== address))
    throw new Failure('usage', msg`A scenario is about one server, and these calls went to several.`, {
      hint: msg`Select the calls of one server.`,
    });
  const reader = new ConversationReader();
  const byTime = selected.toSorted((a, b) => a.source.index.start(a.row) - b.source.index.start(b.row));
  for (const [{ index }, its] of groupBy(byTime, ({ source }) => source)) {
    const rows = new Set(its.map(({ row }) => row));
    const entries = [...rows, ...setUpRows(index, rows, address)].flatMap((row) =>
      index.table.entriesOf(row),
    );
    let previous: number | undefined;
    for (const entry of [...new Set(entries)].sort((a, b) => a - b)) {
      const { offset } = index.table.entry(entry);
      // The messages of a batch share their line.
      const event = offset === previous ? undefined : index.read(entry)?.event;
      if (event) reader.add(event);
      previous = offset;
    }
  }
  const options = { variables: new Map(), secretNames: new Map(), platform: runtime.host.platform };
  const { text, notes } = scenarioOf(reader.finish(name), name, options);
  const fileName = `${name.replace(/[^\p{L}\p{N}_-]+/gu, '-').replace(/^-|-$/g, '') || 'scenario'}.mcp.yaml`;
  return { name: fileName, text, notes: notes.map(translator.cleaned) };
}

/**
 * What the selected calls build on: the opening of their connections, and the latest introduction and listings
 * before them. A modern client may have asked for those on other connections.
 */
function setUpRows(index: RowIndex, selected: ReadonlySet<number>, address: string): number[] {
  const { table } = index;
  const connections = new Set([...selected].map((row) => table.connection.get(row)));
  const last = Math.max(...selected);
  const own: number[] = [];
  const latest = new Map<string, number[]>();
  for (let row = 0; row < last; row++) {
    const { kind, method = '', status } = table.traits(row);
    const isOpening = kind === 'open' || opensConversation(method) || method === 'notifications/initialized';
    if (isOpening && connections.has(table.connection.get(row))) own.push(row);
    const isListing = method === 'server/discover' || LISTS.some((list) => list.method === method);
    if (!isListing || status !== 'ok' || table.peerOf(row).address !== address) continue;
    const request = index.read(table.opener(row))?.message;
    const isLaterPage = request?.kind === 'request' && request.params.cursor !== undefined;
    latest.set(method, isLaterPage ? [...(latest.get(method) ?? []), row] : [row]);
  }
  const listings = [...latest.values()].flat();
  const theirs = new Set(listings.map((row) => table.connection.get(row)));
  for (let row = 0; row < last; row++)
    if (table.traits(row).kind === 'open' && theirs.has(table.connection.get(row))) own.push(row);
  return [...own, ...listings];
}
