import { expect, test } from 'vitest';
import { KnownSecrets } from './known-secrets.ts';

test.each([1, 40])('finds the shortest of %i values at every distance from both ends of a text', (count) => {
  const known = new KnownSecrets();
  for (let number = 0; number < count; number++) known.add(`Zq${100_000 + number}`, 'named');
  for (let start = 0; start < 12; start++) {
    for (const after of ['', ' ', '     ']) {
      const text = `${' '.repeat(start)}Zq100000${after}`;
      expect([known.mayBeIn(text), known.mayBeInBytes(Buffer.from(text))]).toEqual([true, true]);
      expect(known.mayBeInBytes(Buffer.from(text.replace('Zq100', 'other')))).toBe(false);
      expect(known.find(text)).toMatchObject([{ start, end: start + 8 }]);
      expect(known.find(text.replace('0', '-'))).toEqual([]);
    }
  }
});
