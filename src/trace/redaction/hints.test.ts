import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasHint, mayHaveHint } from './hints.ts';
import { NAME_PARTS } from './secret-names.ts';
import { SHAPE_STARTS } from './shapes.ts';

const HINTS = [...NAME_PARTS, ...SHAPE_STARTS, 'TOKEN', '\\u0020', '\\u007a', '\\/', '\0'];

test('both searches see every hint', () => {
  expect(HINTS.filter((hint) => !hasHint(`é ${hint} `) || !mayHaveHint(Buffer.from(`é ${hint} `)))).toEqual(
    [],
  );
});

test('the quick search misses nothing that the exact one finds', () => {
  const piece = fc
    .tuple(fc.constantFrom(...HINTS), fc.nat(3), fc.nat(9))
    .map(([hint, from, to]) => hint.slice(from, to));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 4 }), (pieces) => {
      const text = pieces.join('');
      return !hasHint(text) || mayHaveHint(Buffer.from(text));
    }),
    { numRuns: 5000 },
  );
  expect(mayHaveHint(Buffer.from('{"jsonrpc":"2.0","id":1,"method":"tools/list"}'))).toBe(false);
});
