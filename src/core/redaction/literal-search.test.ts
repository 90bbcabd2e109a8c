import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LiteralSearch } from './literal-search.ts';

test('finds what a search for each literal finds, however they overlap', () => {
  const over = (letters, options) => fc.string({ unit: fc.constantFrom(...letters), ...options });
  const literals = fc.array(over('abB_', { minLength: 1, maxLength: 5 }), { maxLength: 5 });
  fc.assert(
    fc.property(literals, over('aAb_é', { maxLength: 24, size: 'max' }), (all, text) => {
      const expected = all.flatMap((literal, id) =>
        [...text].flatMap((_, start) =>
          text.toLowerCase().startsWith(literal.toLowerCase(), start)
            ? [`${id} ${start} ${start + literal.length}`]
            : [],
        ),
      );
      const search = new LiteralSearch(all.map((literal, id) => [literal, id]));
      const found = [];
      search.forEach(text, (...occurrence) => found.push(occurrence.join(' ')));
      expect(found.sort()).toEqual(expected.sort());
      expect(search.isIn(Buffer.from(text))).toBe(expected.length > 0);
    }),
    { numRuns: 5000 },
  );
});
