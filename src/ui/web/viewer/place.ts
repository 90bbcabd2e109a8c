import { SORTS, type Sort } from '../../../features/viewer/list/row-list.ts';
import { parseRowKey } from '../../../features/viewer/list/rows.ts';
import { redraw } from '../state/redraw.ts';

export const TABS = ['calls', 'timeline', 'findings', 'stats', 'compare'] as const;
export type Tab = (typeof TABS)[number];

/** What the page shows. All of it stands in the address, so a link or a reload leads to the same place. */
interface Place {
  tab: Tab;
  /** If the user has not chosen, the server says which. */
  sessions: readonly string[] | undefined;
  filter: string;
  sort: Sort;
  showsAll: boolean;
  call: string | undefined;
  /** A call that the open one is compared with. */
  against: string | undefined;
  /** The two sessions whose answers are compared. */
  pair: readonly string[] | undefined;
}

export const place: Place = placeInAddress();

/** Opening a call or a tab is a step for the Back button. Typing, and walking through the list, is not. */
export function go(change: Partial<Place>, isStep = true): void {
  Object.assign(place, change);
  const { tab, sessions, filter, sort, showsAll, call, against, pair } = place;
  const parts = {
    tab: tab === 'calls' ? undefined : tab,
    call,
    against,
    sessions: sessions?.join(),
    pair: pair?.join(),
    filter: filter || undefined,
    sort: sort === 'time' ? undefined : sort,
    all: showsAll ? '1' : undefined,
  };
  const given = Object.entries(parts).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, value]],
  );
  const address = `#${new URLSearchParams(given)}`;
  try {
    if (address !== (location.hash || '#')) history[isStep ? 'pushState' : 'replaceState'](null, '', address);
  } catch {
    // Safari limits how often the address may change, and a sandboxed preview forbids it.
  }
  redraw();
}

export function followAddress(): void {
  Object.assign(place, placeInAddress());
  redraw();
}

export function addressOf(call: string): string {
  return `#call=${call}`;
}

/** The sessions on show. That of the open call is always among them. */
export function shownSessions(defaults: readonly string[]): readonly string[] {
  const chosen = place.sessions ?? defaults;
  const { session } = parseRowKey(place.call ?? '');
  return session === '' || chosen.includes(session) ? chosen : [...chosen, session];
}

function placeInAddress(): Place {
  const given = new URLSearchParams(location.hash.slice(1));
  return {
    tab: TABS.find((each) => each === given.get('tab')) ?? 'calls',
    sessions: given.get('sessions')?.split(',').filter(Boolean),
    pair: given.get('pair')?.split(','),
    filter: given.get('filter') ?? '',
    sort: SORTS.find((each) => each === given.get('sort')) ?? 'time',
    showsAll: given.has('all'),
    call: given.get('call') ?? undefined,
    against: given.get('against') ?? undefined,
  };
}
