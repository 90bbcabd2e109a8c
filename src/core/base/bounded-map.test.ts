import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BoundedMap } from './bounded-map.ts';

test('keeps and forgets what a list in order of setting would', () => {
  const change = fc.record({ key: fc.nat(5), weight: fc.option(fc.nat(12), { nil: undefined }) });
  fc.assert(
    fc.property(fc.array(change, { maxLength: 30 }), (changes) => {
      const forgotten = { actual: [], expected: [] };
      const map = new BoundedMap(10, (value) => forgotten.actual.push(value));
      let list = [];
      for (const [value, { key, weight }] of changes.entries()) {
        list = list.filter((each) => each.key !== key);
        if (weight === undefined) map.delete(key);
        else list.push({ key, weight, value: map.set(key, value, weight) });
        while (list.reduce((sum, each) => sum + each.weight, 0) > 10)
          forgotten.expected.push(list.shift().value);
        expect(map.values()).toEqual(list.map((each) => each.value));
        expect(map.get(key)).toBe(list.find((each) => each.key === key)?.value);
      }
      expect(forgotten.actual).toEqual(forgotten.expected);
    }),
    { seed: 1, numRuns: 300 },
  );
});
