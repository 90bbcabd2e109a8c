import { fold, wordsIn } from './words.ts';

// This file, `parse-filter.ts` and what they import also run in a browser.

/** `open` is a call that may still be answered, or a subscription. */
export type Status =
  'ok' | 'tool_error' | 'protocol_error' | 'http_failure' | 'cancelled' | 'unanswered' | 'open';

/** What a filter can ask about a call. `factsOf` gives them for a `Call`. */
export interface CallFacts {
  readonly tool?: string | undefined;
  readonly method?: string | undefined;
  /** The name under which recordings list the server. */
  readonly server?: string | undefined;
  /** The name that the server gave itself. `server:` takes either. */
  readonly serverInfoName?: string | undefined;
  readonly status?: Status | undefined;
  /** Whether it counts as an error. A refused era probe does not. */
  readonly isError: boolean;
  readonly httpStatus?: number | undefined;
  readonly errorCode?: number | undefined;
  readonly durationMs?: number | undefined;
  /** The bytes of the request and the answer together. */
  readonly size?: number | undefined;
  /** The call's messages as they were sent. It is called only if the filter has words, and all else matches. */
  texts(): readonly string[];
}

export type Comparison = '>' | '>=' | '<' | '<=' | '=';

/** A number is an HTTP status or a JSON-RPC error code. */
export type StatusValue = Status | 'error' | 'failed' | number;

/** The folded pieces of a name between its stars. */
export type NamePattern = readonly string[];

export type Condition =
  | { readonly key: 'tool' | 'method' | 'server'; readonly patterns: readonly NamePattern[] }
  | { readonly key: 'status'; readonly values: readonly StatusValue[] }
  | { readonly key: 'duration' | 'size'; readonly comparison: Comparison; readonly amount: number }
  | { readonly key: 'word'; readonly word: string };

export type Term = Condition & { readonly isNegated: boolean };

/** Plain data. A call is selected if it meets every term, so no terms select all. */
export interface Filter {
  readonly terms: readonly Term[];
}

export function matches(filter: Filter, facts: CallFacts): boolean {
  if (!matchesWithoutText(filter, facts)) return false;
  if (!needsText(filter)) return true;
  const found = wordsIn(facts.texts(), wordsOf(filter));
  return filter.terms.every((term) => term.key !== 'word' || found.includes(term.word) !== term.isNegated);
}

/** Leaves the words out, for a caller that has to fetch a call's text and would rather not. */
export function matchesWithoutText({ terms }: Filter, facts: Omit<CallFacts, 'texts'>): boolean {
  return terms.every((term) => term.key === 'word' || holds(term, facts) !== term.isNegated);
}

export function needsText({ terms }: Filter): boolean {
  return terms.some(({ key }) => key === 'word');
}

/** The filter's words, folded, whether negated or not. */
export function wordsOf({ terms }: Filter): string[] {
  return terms.flatMap((term) => (term.key === 'word' ? [term.word] : []));
}

function holds(condition: Exclude<Condition, { key: 'word' }>, facts: Omit<CallFacts, 'texts'>): boolean {
  switch (condition.key) {
    case 'tool':
    case 'method':
      return fitsAny(condition.patterns, facts[condition.key]);
    case 'server':
      return fitsAny(condition.patterns, facts.server) || fitsAny(condition.patterns, facts.serverInfoName);
    case 'status':
      return condition.values.some((value) => hasStatus(facts, value));
    case 'duration':
      return compares(facts.durationMs, condition.comparison, condition.amount);
    case 'size':
      return compares(facts.size, condition.comparison, condition.amount);
  }
}

function hasStatus(facts: Omit<CallFacts, 'texts'>, value: StatusValue): boolean {
  if (typeof value === 'number') return facts.httpStatus === value || facts.errorCode === value;
  if (value === 'failed') return facts.isError || facts.status === 'unanswered';
  return value === 'error' ? facts.isError : facts.status === value;
}

function compares(value: number | undefined, comparison: Comparison, amount: number): boolean {
  if (value === undefined) return false;
  return value === amount ? comparison.endsWith('=') : comparison.startsWith(value > amount ? '>' : '<');
}

function fitsAny(patterns: readonly NamePattern[], name: string | undefined): boolean {
  if (name === undefined) return false;
  const folded = fold(name);
  return patterns.some((pattern) => fits(pattern, folded));
}

/** A regular expression could take exponential time here, on a name that a server chose. */
function fits([first = '', ...rest]: NamePattern, name: string): boolean {
  const last = rest.pop();
  if (last === undefined) return name === first;
  if (!name.startsWith(first)) return false;
  let end = first.length;
  for (const piece of rest) {
    const start = name.indexOf(piece, end);
    if (start < 0) return false;
    end = start + piece.length;
  }
  return name.length - last.length >= end && name.endsWith(last);
}
