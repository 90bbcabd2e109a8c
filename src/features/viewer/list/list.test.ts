import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PagedColumn } from './paged-column.ts';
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
