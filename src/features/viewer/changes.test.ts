import { expect, test } from 'vitest';
import { shownChange } from './changes.ts';

test('two long values are shown where they differ', () => {
  const [before, after] = ['old', 'new'].map((word) => `${'a'.repeat(5000)} ${word} ${'z'.repeat(5000)}`);
  expect(shownChange({ kind: 'value', pointer: '', before, after })).toMatchObject({
    before: expect.stringMatching(/^…a+ old z+…$/),
    after: expect.stringMatching(/^…a+ new z+…$/),
  });
});
