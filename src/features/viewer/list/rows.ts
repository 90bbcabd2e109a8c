import type { Row, RowFacts } from '../shapes.ts';

/** The rows of one session, whether they stand in a file or in the page. */
export interface Rows {
  readonly id: string;
  readonly count: number;
  /** How often a row has been added or changed. */
  readonly changeCount: number;
  /** The row of a change, unless a later change is about the same row. */
  changedRow(change: number): number | undefined;
  facts(row: number): RowFacts;
  start(row: number): number;
  /** All that the filter's words are looked for in. */
  texts(row: number): string[];
  describe(row: number): Row;
}

export function rowKey(session: string, row: number): string {
  return `${session}.${row}`;
}

export function parseRowKey(key: string): { session: string; row: number } {
  const [, session = '', row = '-1'] = /^(\w+)\.(\d{1,9})$/.exec(key) ?? [];
  return { session, row: Number(row) };
}

export function isFailed({ isError, status }: RowFacts): boolean {
  return isError || status === 'unanswered';
}
