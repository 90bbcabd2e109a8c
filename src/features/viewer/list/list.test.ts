import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseFilter } from '../../../core/trace/filter/parse-filter.ts';
import { PagedColumn } from './paged-column.ts';
import { RowList } from './row-list.ts';
import { placesInOrder } from './sliced-sort.ts';
import { TimeAxis } from './time-axis.ts';

test('a column gives back whatever was last set, however its pages had to widen', () => {
  const value = fc.oneof(
    fc.integer({ min: -200, max: 200 }),
    fc.integer(),
    fc.integer({ min: -(2 ** 52), max: 2 ** 52 }),
  );
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(9000), value), { minLength: 1 }),
      fc.boolean(),
      (writes, isSparse) => {
        const column = new PagedColumn({ isSparse });
        for (const [row, each] of writes) column.set(row, each);
        for (const [row, each] of new Map(writes)) expect(column.get(row)).toBe(each);
        if (isSparse) expect(column.get(9001)).toBe(0);
      },
    ),
  );
});

test('the sort in slices gives the order of the built-in one', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -9, max: 9 }), { maxLength: 200, size: 'max' }), (keys) => {
      const steps = placesInOrder(Float64Array.from(keys));
      let step = steps.next();
      while (!step.done) step = steps.next();
      expect([...step.value]).toEqual([...keys.keys()].sort((a, b) => keys[a] - keys[b]));
    }),
  );
});

test('no single request pays for the sort of a long list', () => {
  const count = 100_000;
  // The clock counts the rows that were looked at, a hundred to the millisecond.
  let looks = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => looks / 100);
  onTestFinished(() => clock.mockRestore());
  const rows = {
    count,
    changeCount: count,
    changedRow: (change) => change,
    facts: (row) => ++looks && { kind: 'call', durationMs: (row * 7919) % count },
    describe: (row) => (row * 7919) % count,
  };
  const list = new RowList([rows], { filter: parseFilter(''), sort: 'duration', showsAll: false });
  let page: ReturnType<RowList['page']>;
  do {
    const before = looks;
    page = list.page({ from: 0, count: 2 });
    expect(looks - before).toBeLessThan(count / 5);
  } while (page.searched !== undefined);
  expect([page.total, page.rows]).toEqual([count, [count - 1, count - 2]]);
});

test('calls that overlap share the axis, and a long idle time between them is left out', () => {
  const axis = new TimeAxis();
  for (const [start, end] of [
    [900_000, 901_000],
    [100, 2100],
    [1100, 3100],
  ])
    axis.add(start, end);
  const places = [100, 1100, 3100, 900_000, 901_000].map((time) => Math.round(axis.placeOf(time) * 104));
  expect([axis.busyMs, places]).toEqual([4000, [0, 25, 75, 79, 104]]);
  expect(axis.breaks.map((place) => Math.round(place * 104))).toEqual([77]);
});
