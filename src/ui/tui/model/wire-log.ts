import { groupBy } from '../../../core/base/group-by.ts';
import type { CallGroup } from '../../../core/trace/filter/call-group.ts';
import { type Filter, matches } from '../../../core/trace/filter/filter.ts';
import { parseFilter } from '../../../core/trace/filter/parse-filter.ts';
import type { Tone } from '../draw/styled-text.ts';

export interface WireLimits {
  readonly entries: number;
  readonly characters: number;
}

const WIRE_LIMITS: WireLimits = { entries: 500_000, characters: 256 * 2 ** 20 };

/** One row of the wire pane. It keeps text only: a parsed frame takes several times the memory. */
export interface Entry {
  /** Counts up, and stays the same when older entries are dropped. */
  readonly serial: number;
  /** It is `undefined` for mcptap's own notes. */
  readonly t: number | undefined;
  readonly connection: number;
  readonly arrow: string;
  readonly tone: Tone;
  readonly label: string;
  /** The start of the contents. Like `payload`, it is not escaped. */
  readonly preview: string;
  readonly payload: string;
  /** What a filter judges in its place. A note has none. */
  readonly groups?: readonly CallGroup[];
}

/** The newest entries, within limits. */
export class WireLog {
  dropped = 0;
  readonly #limits: WireLimits;
  #entries: Entry[] = [];
  #characters = 0;
  /** The last search, so that a new frame or one more letter does not mean reading everything again. */
  #found: Search | undefined;
  /** The lowest serial number whose verdict may differ from that of the last search. */
  #changedFrom = Number.POSITIVE_INFINITY;

  constructor(limits = WIRE_LIMITS) {
    this.#limits = limits;
  }

  get nextSerial(): number {
    return this.dropped + this.#entries.length;
  }

  add(fields: Omit<Entry, 'serial'>): Entry {
    const entry = { serial: this.nextSerial, ...fields };
    this.#changedFrom = Math.min(this.#changedFrom, entry.serial);
    this.#entries.push(entry);
    this.#characters += entry.payload.length;
    if (this.#exceeds(this.#entries.length, 1)) this.#dropOldest();
    return entry;
  }

  /** A group has changed, so its entries have to be looked at again. */
  noteChange({ start }: CallGroup): void {
    this.#changedFrom = Math.min(this.#changedFrom, start);
  }

  /** `text` must be a valid filter. Once the traffic `isOver`, open calls count as unanswered. */
  matching(text: string, isOver = false): readonly Entry[] {
    if (text === '') return this.#entries;
    const last = this.#found?.isOver === isOver ? this.#found : undefined;
    if (last?.text === text && this.#changedFrom === Number.POSITIVE_INFINITY) return last.entries;
    const filter = parseFilter(text);
    const selects = entryTest(filter, isOver);
    // The server's name may come after the first entries.
    const isReusable =
      last && narrows(last.filter, filter) && !filter.terms.some(({ key }) => key === 'server');
    const from = isReusable ? this.#changedFrom : 0;
    const settled = isReusable ? last.entries.filter(({ serial }) => serial < from) : [];
    const entries = (last?.text === text ? settled : settled.filter(selects)).concat(
      this.#entries.slice(Math.max(0, from - this.dropped)).filter(selects),
    );
    this.#found = { text, filter, isOver, entries };
    this.#changedFrom = Number.POSITIVE_INFINITY;
    return entries;
  }

  #exceeds(count: number, share: number): boolean {
    return count > this.#limits.entries * share || this.#characters > this.#limits.characters * share;
  }

  /** A tenth at a time, so that the copying is rare. The newest stays, whatever its size. */
  #dropOldest(): void {
    let count = 0;
    while (count < this.#entries.length - 1 && this.#exceeds(this.#entries.length - count, 0.9))
      this.#characters -= this.#entries[count++]?.payload.length ?? 0;
    // A group may outlive its entries, and must not keep their text beyond the limit.
    const owners = this.#entries.slice(0, count).flatMap(({ groups = [] }) => groups);
    for (const [group, { length }] of groupBy(owners, (each) => each)) group.kept.splice(0, length);
    this.#entries = this.#entries.slice(count);
    this.dropped += count;
    this.#found = undefined;
  }
}

interface Search {
  readonly text: string;
  readonly filter: Filter;
  readonly isOver: boolean;
  readonly entries: readonly Entry[];
}

function entryTest(filter: Filter, isOver: boolean): (entry: Entry) => boolean {
  // Judging a call of many steps again for each of them would take quadratic time.
  const verdicts = new Map<CallGroup, boolean>();
  const selects = (group: CallGroup): boolean => {
    const verdict = verdicts.get(group) ?? matches(filter, isOver ? group.asLeftOpen() : group);
    if (group.kept.length > 2) verdicts.set(group, verdict);
    return verdict;
  };
  return ({ groups, payload }) =>
    groups ? groups.some(selects) : matches(filter, { isError: false, texts: () => [payload] });
}

/** Whether `next` selects nothing that `last` left out, as after one more letter of a word. */
function narrows(last: Filter, next: Filter): boolean {
  return last.terms.every((term) =>
    next.terms.some((other) =>
      term.key === 'word' && other.key === 'word' && !term.isNegated && !other.isNegated
        ? other.word.includes(term.word)
        : JSON.stringify(term) === JSON.stringify(other),
    ),
  );
}
