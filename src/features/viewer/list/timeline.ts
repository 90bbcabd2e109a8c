import { Latencies } from '../../../core/base/latencies.ts';
import type { Lane, RowFacts, Timeline } from '../shapes.ts';
import type { RowList } from './row-list.ts';
import { isFailed, rowKey } from './rows.ts';
import { TimeAxis } from './time-axis.ts';

const MAX_LANES = 200;
const MAX_BREAKS = 100;
/** Of the calls that share one of so many places, the longest is drawn, and the longest that failed. */
const PLACES = 300;

interface GrowingLane extends Pick<Lane, 'server' | 'method' | 'tool' | 'calls' | 'errors'> {
  readonly latencies: Latencies;
  readonly marks: Map<number, Lane['marks'][number]>;
}

/** A lane for each tool or method among the calls of a list. */
export async function timelineOf(list: RowList): Promise<Timeline> {
  const axis = new TimeAxis();
  await list.visitAll((rows, row) => {
    const { kind, start, durationMs = 0 } = rows.facts(row);
    if (kind === 'call') axis.add(start, start + durationMs);
  });
  const lanes = new Map<string, GrowingLane>();
  await list.visitAll((rows, row) => {
    const facts = rows.facts(row);
    if (facts.kind !== 'call') return;
    const { start, durationMs, isError } = facts;
    const lane = laneOf(lanes, facts);
    lane.calls++;
    if (isError) lane.errors++;
    if (durationMs !== undefined) lane.latencies.add(durationMs);
    const place = axis.placeOf(start);
    const width = axis.placeOf(start + (durationMs ?? 0)) - place;
    const isBad = isFailed(facts);
    const slot = Math.floor(place * PLACES) * 2 + Number(isBad);
    if (width > (lane.marks.get(slot)?.width ?? -1))
      lane.marks.set(slot, { key: rowKey(rows.id, row), place, width, isBad });
  });
  const { start, end, breaks } = axis;
  return {
    lanes: [...lanes.values()].map(finished),
    start,
    end,
    breaks: breaks.length > MAX_BREAKS ? [] : breaks,
  };
}

/** Past the limit, further names share one lane, so that made-up names cannot fill the memory. */
function laneOf(lanes: Map<string, GrowingLane>, { server, method = '', tool }: RowFacts): GrowingLane {
  const key = `${server}\n${method}\n${tool}`;
  const known = lanes.get(key) ?? (lanes.size > MAX_LANES ? lanes.get('') : undefined);
  if (known) return known;
  const hasRoom = lanes.size < MAX_LANES;
  const names = hasRoom ? { server, method, tool } : { method: '…' };
  const lane = { ...names, calls: 0, errors: 0, latencies: new Latencies(), marks: new Map() };
  lanes.set(hasRoom ? key : '', lane);
  return lane;
}

function finished({ latencies, marks, ...counts }: GrowingLane): Lane {
  const [p50, p95, max] = [50, 95, 100].map((percent) => latencies.percentile(percent));
  return { ...counts, p50, p95, max, marks: [...marks.values()] };
}
