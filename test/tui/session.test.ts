import { expect, test } from 'vitest';
import { english } from '../../src/core/base/text.ts';
import { barOf } from '../../src/ui/tui/draw/timeline-pane.ts';
import { isSlow } from '../../src/ui/tui/model/timeline.ts';
import { client, exchange, said, server } from '../support/recording.ts';
import { feed, listed, OPEN, request, screenIn, sessionOf, timed } from './support.ts';

const ok = { result: said('') };
const outcomes = ({ timeline }) =>
  timeline.matching('').map(({ name, ms, failure }) => [name, failure ? english(failure) : ms]);

test.each([
  [40, 2, false],
  [1400, 1000, false],
  [149, 100, false],
  [150, 100, true],
  [52, 2, true],
])('%d ms against a median of %d is slow: %s', (ms, median, expected) => {
  expect(isSlow(ms, median)).toBe(expected);
});

test('bars are drawn in eighths of a cell', () => {
  expect([0, 0.25, 0.33, 1, Number.NaN].map((share) => barOf(share, 5))).toEqual([
    '▏',
    '█▎',
    '█▋',
    '█████',
    '▏',
  ]);
});

test('a failure has a reason, and is not in the percentiles', () => {
  const session = sessionOf([
    client({ id: 'probe', method: 'server/discover' }),
    server({ id: 'probe', error: { code: -32601, message: 'Method not found' } }),
    ...listed(),
    ...timed(2, 'fast', {}, 5, ok),
    ...timed(3, 'error', {}, 900, { error: { code: -32602, message: 'Bad\ncity' } }),
    ...timed(4, 'tool', {}, 900, { result: { ...said('No.'), isError: true } }),
    request(5, 'late'),
    client({ method: 'notifications/cancelled', params: { requestId: 5, reason: 'Too slow.' } }),
    server({ id: 5, ...ok }),
    { ...request(6, 'http'), exchange: 1 },
    { kind: 'http', phase: 'response', exchange: 1, status: 502, headers: {} },
    ...exchange(7, 'resources/read', { uri: 'a:b' }, {}),
    client({ id: 8, method: 'prompts/list' }),
    request(9, 'lost'),
    { kind: 'close', code: 1 },
  ]);
  expect(outcomes(session)).toEqual([
    ['fast', 5],
    ['error', 'error -32602: Bad city'],
    ['tool', 'No.'],
    ['late', 'cancelled: Too slow.'],
    ['http', 'HTTP 502'],
    ['resources/read a:b', 10],
    ['lost', 'closed without an answer'],
    ['prompts/list', 'closed without an answer'],
  ]);
  expect(session.timeline.spread).toEqual({ p50: 5, p95: 10, max: 10 });
});

test('connections that share an id keep their own calls', () => {
  const session = sessionOf([request(1, 'first')]);
  feed(session, [OPEN, ...timed(1, 'second', {}, 7, ok)], 'other');
  expect(outcomes(session)).toEqual([
    ['first', undefined],
    ['second', 7],
  ]);
});

test('tools come from the pages of the last listing, and from calls', () => {
  const page = (id, cursor, name) => exchange(id, 'tools/list', { cursor }, { tools: [{ name }] });
  const session = sessionOf([
    ...page(1, undefined, 'old'),
    ...page(2, undefined, 'a'),
    ...page(3, 'next', 'b'),
    request(4, 'a'),
    request(5, 'c'),
  ]);
  expect(session.tools('').map(({ name, listed }) => [name, Boolean(listed)])).toEqual([
    ['a', true],
    ['b', true],
    ['c', false],
  ]);
});

test.each([
  { entries: 100, characters: 1e9 },
  { entries: 1e9, characters: 8000 },
])('past %j the oldest rows go, and the totals stay', (limits) => {
  const calls = Array.from({ length: 300 }, (_, id) => timed(id, `t${id}`, {}, 1, ok));
  const { wire, timeline, summary } = sessionOf(calls.flat(), screenIn(), { limits });
  const kept = wire.matching('');
  expect(kept.length).toBeLessThanOrEqual(110);
  expect([wire.dropped + kept.length, summary.counts.frames]).toEqual([601, 600]);
  expect(timeline.matching('').length).toBeLessThanOrEqual(55);
  expect(wire.matching('t299')).toHaveLength(2);
});
