import type { Values } from '../forms/field.ts';
import { type Call, isOpen } from '../state/model.ts';
import { server } from '../state/server.ts';

export interface AnswerDraft {
  /** The call as it last was while it was held. */
  readonly call: Call;
  readonly values: Values;
  readonly hasUnsentText: boolean;
}

/** Kept outside the page's elements, so that it outlives a reconnect, a change of view and the call itself. */
export const answerDrafts = new Map<string, AnswerDraft>();

/** The calls that are held, and those that have a draft answer, oldest first. */
export function callsToAnswer(): Call[] {
  const open = [...server.openCalls.values()].filter(
    ({ id, status }) => status === 'pending' || answerDrafts.has(id),
  );
  const gone: Call[] = [];
  for (const [id, { call, hasUnsentText }] of answerDrafts) {
    if (server.openCalls.has(id)) continue;
    if (hasUnsentText) gone.push({ ...call, status: 'cancelled' });
    else answerDrafts.delete(id);
  }
  // The order is by start time, because a card that moved would lose the cursor.
  return [...gone, ...open].sort((a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt));
}

/**
 * While a call is running it lacks the fields of a held one, so its last held state is used to keep its form
 * steady.
 */
export function whileHeld(call: Call): Call {
  return call.status !== 'pending' && isOpen(call) ? (answerDrafts.get(call.id)?.call ?? call) : call;
}

/** The calls whose last answer is on its way to the server. */
export const callsBeingAnswered = new Set<string>();

/** The card of the held call to answer next: the first after `current`, or else the oldest. */
export function nextHeldCard(current?: string): Element | undefined {
  const cards = [...document.querySelectorAll('.held')];
  const after = cards.slice(cards.findIndex(({ id }) => id === current) + 1);
  return [...after, ...cards].find((card) => card.matches('.pending') && !callsBeingAnswered.has(card.id));
}
