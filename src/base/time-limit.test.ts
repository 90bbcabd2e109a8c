import { expect, test } from 'vitest';
import { eachWithinTime, TIMED_OUT, withinTime } from './time-limit.ts';

const runaway = () => /^(a+)+$/.test(`${'a'.repeat(80)}!`);

test('work gives its result or its error, or is stopped', () => {
  expect(withinTime(60_000, () => 1)).toBe(1);
  expect(() => withinTime(60_000, () => JSON.parse('{'))).toThrow(SyntaxError);
  expect(withinTime(20, runaway)).toBe(TIMED_OUT);
});

test('the jobs after one that was stopped still run', () => {
  const done = [];
  eachWithinTime(1000, [() => done.push('first'), () => done.push(runaway()), () => done.push('last')]);
  expect(done).toEqual(['first', 'last']);
});
