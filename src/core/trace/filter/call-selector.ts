import type { Step } from '../steps.ts';
import { type CallGroup, keepingWordsOf } from './call-group.ts';
import { CallGroups } from './call-groups.ts';
import { type Filter, matches, matchesWithoutText, type Term } from './filter.ts';

/** A group is judged only this many groups after its end, since a last log line or its server's name may follow. */
const DELAY = 1000;

export interface CallSelectorOptions<Item> {
  /** The server's name where the traffic gives none. */
  readonly server?: string | undefined;
  /** Gets the item of each selected step once. Those of one call come in order, but calls may overtake each other. */
  onSelected(item: Item): void;
}

interface Held<Item> {
  readonly item: Item;
  readonly position: number;
  isPassedOn: boolean;
}

/** Applies a filter to steps. Each is given with an item that stands for it, which is held until its call is judged. */
export class CallSelector<Item> {
  readonly #filter: Filter;
  /** The terms that the request alone decides. */
  readonly #byRequest: Filter;
  readonly #onSelected: (item: Item) => void;
  readonly #groups: CallGroups;
  readonly #held = new Map<CallGroup, Held<Item>[]>();
  readonly #verdicts = new WeakMap<CallGroup, boolean>();
  /** HTTP requests, by the list in which their groups will appear. */
  readonly #unclaimed = new Map<readonly CallGroup[], Held<Item>>();
  #ended = new Set<CallGroup>();
  #endedEarlier = new Set<CallGroup>();
  #position = 0;

  constructor(filter: Filter, { server, onSelected }: CallSelectorOptions<Item>) {
    this.#filter = filter;
    this.#byRequest = { terms: filter.terms.filter(({ key }) => key === 'tool' || key === 'method') };
    this.#onSelected = onSelected;
    this.#groups = new CallGroups({
      server,
      keep: keepingWordsOf(filter),
      onChange: (group) => {
        if (!group.isPending && this.#held.has(group)) this.#ended.add(group);
      },
    });
  }

  add(step: Step, item: Item): void {
    const held = { item, position: this.#position++, isPassedOn: false };
    const groups = this.#groups.add(step, held.position);
    if (groups.length === 0) this.#unclaimed.set(groups, held);
    else for (const [list, request] of this.#unclaimed) this.#claim(list, request);
    for (const group of groups) this.#hold(group, held);
    if (this.#ended.size < DELAY) return;
    this.#judge(this.#endedEarlier);
    this.#endedEarlier = this.#ended;
    this.#ended = new Set();
  }

  /** Judges all that can be judged now, for a reader that waits for more. */
  flush(): void {
    const isEarly = this.#filter.terms.every(staysTrue);
    const waitsForName = this.#filter.terms.some(({ key }) => key === 'server');
    const isReady = (group: CallGroup): boolean =>
      (isEarly && matches(this.#filter, group)) ||
      !(group.isPending || (waitsForName && group.connection.serverName === undefined));
    this.#judge([...this.#held.keys()].filter(isReady));
  }

  /** Nothing more will come, so calls that are still open count as unanswered. */
  finish(): void {
    this.#groups.finish();
    this.#judge([...this.#held.keys()]);
  }

  #claim(groups: readonly CallGroup[], request: Held<Item>): void {
    for (const group of groups) this.#hold(group, request);
    if (groups.length > 0) this.#unclaimed.delete(groups);
  }

  #hold(group: CallGroup, held: Held<Item>): void {
    const verdict = this.#verdicts.get(group);
    if (verdict) this.#passOn(held);
    if (verdict !== undefined || !matchesWithoutText(this.#byRequest, group)) return;
    const earlier = this.#held.get(group);
    if (earlier) earlier.push(held);
    else this.#held.set(group, [held]);
    if (!group.isPending) this.#ended.add(group);
  }

  #judge(groups: Iterable<CallGroup>): void {
    const selected: Held<Item>[][] = [];
    for (const group of groups) {
      const held = this.#held.get(group);
      if (!held) continue;
      this.#held.delete(group);
      this.#ended.delete(group);
      const verdict = matches(this.#filter, group);
      this.#verdicts.set(group, verdict);
      if (verdict) selected.push(held);
    }
    for (const held of selected.flat().sort((a, b) => a.position - b.position)) this.#passOn(held);
  }

  #passOn(held: Held<Item>): void {
    if (!held.isPassedOn) this.#onSelected(held.item);
    held.isPassedOn = true;
  }
}

/** Whether a term that holds for a call under way will still hold at its end. */
function staysTrue({ key, isNegated }: Term): boolean {
  return key === 'tool' || key === 'method' || (!isNegated && (key === 'word' || key === 'server'));
}
