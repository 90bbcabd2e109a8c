import { expect, onTestFinished, test, vi } from 'vitest';
import { PagedColumn } from '../list/paged-column.ts';
import { RowTable } from './row-table.ts';

test('the steps of a long call are found without going through those of all other calls', () => {
  const table = new RowTable();
  const add = (row) => table.addEntry(row, { offset: 0, length: 1, line: 1, part: 0 });
  const long = table.addRow(0, 0);
  const own = [add(long)];
  for (const gap of [3, 20_000, 0, 5, 30_000]) {
    for (let count = 0; count < gap; count++) add(table.addRow(0, 0));
    own.push(add(long));
  }
  const reads = vi.spyOn(PagedColumn.prototype, 'get');
  onTestFinished(() => reads.mockRestore());
  expect(table.entriesOf(long)).toEqual(own);
  expect(reads.mock.calls.length).toBeLessThan(100);
  expect(table.entriesOf(long + 1)).toEqual([1]);
});
