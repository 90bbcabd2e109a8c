import { objectsIn } from '../../../core/base/json.ts';
import type { Text } from '../../../core/base/text.ts';
import type { Session } from './model.ts';
import { redraw } from './redraw.ts';
import { server } from './server.ts';
import { store, stored } from './storage.ts';

const TABS = ['calls', 'tools', 'presets', 'resources', 'prompts', 'upstream'] as const;

export type Tab = (typeof TABS)[number];

export interface Notice {
  readonly text: Text;
  readonly isBad?: boolean;
}

export interface Removal {
  /** What was removed, as the object of a sentence. */
  readonly what: Text;
  readonly undo: () => Promise<void>;
}

interface View {
  /** If no session is chosen, the page is about all sessions and their defaults. */
  session: Session | undefined;
  tab: Tab;
  notice: Notice | undefined;
  /** What Undo would bring back, oldest first. */
  removals: readonly Removal[];
  connection: 'connecting' | 'live' | 'lost' | 'locked';
}

/** What the page shows of the server's state. */
export const view: View = {
  session: undefined,
  tab: TABS.find((tab) => tab === stored('sessionStorage', 'tab')) ?? 'calls',
  notice: undefined,
  removals: [],
  connection: 'connecting',
};

let chosenBeforeReload = stored('sessionStorage', 'session');

export function show(change: Partial<View>): void {
  Object.assign(view, change);
  if (change.tab) store('sessionStorage', 'tab', change.tab);
  if ('session' in change) store('sessionStorage', 'session', change.session?.id ?? '');
  redraw();
}

export function offerUndo(removal: Removal): void {
  show({ removals: [...view.removals, removal] });
}

/** A session that closes stays on show as it last was, with whatever is being typed for it. */
export function refreshChosenSession(): void {
  const { session } = view;
  const open = server.sessions.get(session?.id ?? chosenBeforeReload ?? '');
  chosenBeforeReload = undefined;
  if (open) view.session = open;
  else if (session && !session.lastTools)
    view.session = { ...session, lastTools: session.ownTools ?? objectsIn(server.defaults.tools) };
}

export function hasChosenSessionEnded(): boolean {
  return view.session?.lastTools !== undefined;
}

/** A session as it is, or as it last was if it has ended while on show. */
export function sessionOf(id: string | undefined): Session | undefined {
  return view.session?.id === id ? view.session : server.sessions.get(id ?? '');
}

export function isInScope({ sessionId }: { readonly sessionId: string }): boolean {
  return !view.session || view.session.id === sessionId;
}
