import { expect, test } from 'vitest';
import { english, msg } from '../../core/base/text.ts';
import { Distribution } from './distribution.ts';
import { judgeRun } from './judge-run.ts';
import { Measurement } from './measurement.ts';
import { parseThreshold } from './threshold.ts';

/** In one second, `a` takes 1 to 93 ms, and `b` fails 7 times of 8. */
function measured() {
  const measurement = new Measurement(['a', 'b']);
  const add = (name, ms, error?) =>
    measurement.add(name, measurement.startedAt, measurement.startedAt + ms, error);
  for (let ms = 1; ms <= 92; ms++) add('a', ms);
  for (let count = 0; count < 7; count++) add('b', 0.1, { kind: 'toolErrors', message: () => msg`` });
  add('b', 500);
  measurement.endSending(measurement.startedAt + 1000);
  return measurement;
}
const judge = (measurement, ...texts) => judgeRun(measurement, new Map(), texts.map(parseThreshold));

test.each([
  ['p50<48', 'p50<46'],
  ['p(99.9) >= 0.5s', 'P99.9<499ms'],
  ['max=500', 'max<500'],
  ['min>=1', 'min<1'],
  ['a:mean==46.5', 'b:mean<100'],
  ['errors<=7', 'errors<7'],
  ['errors<=7%', 'b:errors<87%'],
  ['error-rate<=0.07', 'errorRate<0.07'],
  ['timeouts=0', 'tool_errors=0'],
  ['throughput>92', 'throughput>94/s'],
])('%s holds, and %s does not', (good, broken) => {
  expect(judge(measured(), good, broken).thresholds.map(({ ok }) => ok)).toEqual([true, false]);
});

test.each([
  ['p95', 'needs a measure'],
  ['p95<', 'needs a measure'],
  ['p95<-1', 'needs a measure'],
  ['latency<5', 'no measure named latency'],
  ['p101<5', 'no measure named p101'],
  ['p95<5%', 'not measured in %'],
  ['errors<5ms', 'not measured in ms'],
  ['error-rate<1', 'percent sign'],
  ['a:dropped=0', 'no tool'],
])('%s is refused', (text, words) => {
  expect(() => parseThreshold(text)).toThrow(words);
});

test('what was not measured has not passed', () => {
  expect(judge(new Measurement(['a']), 'errors=0', 'p95<1').thresholds).toMatchObject([
    { ok: false, value: undefined },
    { ok: false, value: undefined },
  ]);
  const measurement = Object.assign(measured(), { droppedAtLimit: 1 });
  expect(english(judge(measurement, 'max<1s').problem)).toContain('dropped');
  expect(judge(measurement, 'max<1s', 'dropped<1%').problem).toBeUndefined();
});

test('mcptap is a bottleneck if its lag is a real part of the latency, or if it is always busy', () => {
  const withLag = (ms) => {
    const measurement = Object.assign(measured(), { busyShare: 0.3 });
    measurement.sendLag.add(ms);
    return measurement.bottleneck;
  };
  expect([withLag(1), withLag(6), withLag(40)]).toEqual([undefined, undefined, 'late']);
  expect(Object.assign(measured(), { busyShare: 0.95 }).bottleneck).toBe('busy');
});

test.each([[[0]], [[7, 7]], [[100, 101, 119]], [[0.02, 3, 50, 50.04, 86_400_000]]])(
  'a histogram of %j holds each value, in few rows',
  (values) => {
    const distribution = new Distribution();
    for (const value of values) distribution.add(value);
    const buckets = distribution.buckets();
    expect(buckets.reduce((sum, { count }) => sum + count, 0)).toBe(values.length);
    expect([buckets.length <= 12, buckets.at(-1).upToMs >= Math.max(...values)]).toEqual([true, true]);
  },
);
