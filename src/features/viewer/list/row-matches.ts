import { type Filter, matches, matchesWithoutText, needsText } from '../../../core/trace/filter/filter.ts';
import { PagedColumn } from './paged-column.ts';
import type { Rows } from './rows.ts';

export const LEFT_OUT = 0;
const EVENT = 1;
const CALL = 2;
const ERROR = 3;
const UNANSWERED = 4;
const CHANGES_PER_CLOCK_READ = 64;

/** Which rows of a session a filter selects. It goes through each change once, so a live list stays cheap. */
export class RowMatches {
  readonly rows: Rows;
  readonly verdicts = new PagedColumn({ isSparse: true });
  /** How many changes it has been through. */
  seen = 0;
  /** Goes up when a row enters or leaves the list. */
  membershipChanges = 0;
  readonly #counts = [0, 0, 0, 0, 0];
  readonly #filter: Filter;
  readonly #showsAll: boolean;

  constructor(rows: Rows, filter: Filter, showsAll: boolean) {
    this.rows = rows;
    this.#filter = filter;
    this.#showsAll = showsAll;
  }

  get totals(): { total: number; calls: number; errors: number; unanswered: number } {
    const [, events = 0, good = 0, errors = 0, unanswered = 0] = this.#counts;
    const calls = good + errors + unanswered;
    return { total: events + calls, calls, errors, unanswered };
  }

  /** Stops at `deadline`, so that a search through a large file holds up no other request. */
  catchUp(deadline: number, now: () => number): void {
    const { rows, verdicts } = this;
    while (this.seen < rows.changeCount) {
      const row = rows.changedRow(this.seen++);
      if (row !== undefined) {
        const [before, after] = [verdicts.get(row), this.#verdictOn(row)];
        verdicts.set(row, after);
        this.#count(before, -1);
        this.#count(after, 1);
        if ((before === LEFT_OUT) !== (after === LEFT_OUT)) this.membershipChanges++;
      }
      if (this.seen % CHANGES_PER_CLOCK_READ === 0 && now() > deadline) return;
    }
  }

  #count(verdict: number, change: number): void {
    this.#counts[verdict] = (this.#counts[verdict] ?? 0) + change;
  }

  #verdictOn(row: number): number {
    const filter = this.#filter;
    const facts = this.rows.facts(row);
    if ((facts.isQuiet && !this.#showsAll) || !matchesWithoutText(filter, facts)) return LEFT_OUT;
    if (needsText(filter) && !matches(filter, { ...facts, texts: () => this.rows.texts(row) }))
      return LEFT_OUT;
    if (facts.kind !== 'call') return EVENT;
    if (facts.isError) return ERROR;
    return facts.status === 'unanswered' ? UNANSWERED : CALL;
  }
}
