import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeEvent } from './encode-event.ts';
import { PendingBytes } from './pending-bytes.ts';

test('HTTP events are written as JSON.stringify writes them, however many share a write', () => {
  const text = fc.oneof(fc.string(), fc.string({ unit: 'binary' }), fc.constant('x'.repeat(100_000)));
  const event = fc.record({
    t: fc.double(),
    kind: fc.constant('http'),
    url: fc.option(text, { nil: undefined }),
    headers: fc.dictionary(fc.string({ unit: 'binary' }), text, { maxKeys: 3 }),
    other: fc.jsonValue(),
  });
  const out = new PendingBytes();
  fc.assert(
    fc.property(fc.array(event, { maxLength: 4 }), (events) => {
      for (const each of events) encodeEvent(each, out);
      expect(out.take().toString()).toBe(events.map((each) => `${JSON.stringify(each)}\n`).join(''));
    }),
  );
});

test('numbers are written as JSON.stringify writes them', () => {
  const time = fc.nat(2 ** 42).map((micros) => micros / 1000);
  const short = fc.nat(20_000).map((micros) => micros / 1000);
  fc.assert(
    fc.property(fc.oneof(time, short, fc.double()), (value) => {
      const out = new PendingBytes();
      out.addNumber(value);
      expect(out.take().toString()).toBe(JSON.stringify(value));
    }),
    { seed: 1, numRuns: 3000 },
  );
});
