import type { Span } from '../../base/json-spans.ts';

/** A place where a secret stands. */
export interface Find extends Span {
  readonly rule: string;
  /** The secret itself, without the encoding that it has in this place. */
  readonly secret: string;
  /** A further secret that this one holds, such as the password inside Basic credentials. */
  readonly implies?: string | undefined;
}

export function findAt(rule: string, start: number, spelling: string, secret = spelling): Find {
  return { rule, start, end: start + spelling.length, secret };
}

export function shifted(finds: readonly Find[], offset: number): Find[] {
  return finds.map((find) => ({ ...find, start: find.start + offset, end: find.end + offset }));
}

export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The scan would have taken more than linear time, or more memory than it may. */
export class ScanLimit extends Error {}
