import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LiteralSearch } from './literal-search.ts';

test('finds what a search for each literal finds, however they overlap', () => {
  const over = (letters, options) => fc.string({ unit: fc.constantFrom(...letters), ...options });
  const literals = fc.array(over('abB_', { minLength: 1, maxLength: 5 }), { maxLength: 5 });
  fc.assert(
    fc.property(literals, over('aAb_é', { maxLength: 14 }), (all, text) => {
      const isThere = all.some((each) => text.toLowerCase().includes(each.toLowerCase()));
      expect(new LiteralSearch(all).isIn(Buffer.from(text))).toBe(isThere);
    }),
    { numRuns: 5000 },
  );
});
