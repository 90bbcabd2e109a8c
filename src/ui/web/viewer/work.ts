import type { Consent, SavedScenario } from '../../../features/viewer/shapes.ts';
import { redraw } from '../state/redraw.ts';
import type { Destination, TypedRequest } from './data/viewer-data.ts';
import { go, place } from './place.ts';

export interface Draft extends TypedRequest, Destination {}

/** What the user is in the middle of. It is not in the address. */
interface Work {
  /** The keys of the ticked calls, in the order of ticking. */
  ticked: readonly string[];
  /** The call that is being written. */
  draft: Draft | undefined;
  question: { readonly consent: Consent; answer(isAgreed: boolean): void } | undefined;
  scenario: SavedScenario | undefined;
  /** Goes up after each change that the page has asked for, so that what it shows is loaded again. */
  changes: number;
  includesLarge: boolean;
}

export const work: Work = {
  ticked: [],
  draft: undefined,
  question: undefined,
  scenario: undefined,
  changes: 0,
  includesLarge: false,
};

export function update(change: Partial<Work>): void {
  Object.assign(work, change);
  redraw();
}

export function toggleTick(key: string): void {
  const { ticked } = work;
  update({ ticked: ticked.includes(key) ? ticked.filter((each) => each !== key) : [...ticked, key] });
}

/** The Calls tab shows it in its list too. The other tabs stay, so that one can go through their links. */
export function openCall(call: string, isStep = true): void {
  go({ call, against: undefined }, isStep && place.call !== call);
}
