import { expect, test } from 'vitest';
import { runsOf } from './runs.ts';

/** Times are in seconds. */
const launch = (server, start, end, rest = {}) => ({
  path: `${server}@${start}`,
  server,
  client: 'agent',
  parent: 1,
  startedAt: start * 1000,
  lastActiveAt: end * 1000,
  closed: { by: 'client' },
  ...rest,
});
const crashed = { closed: { by: 'server', code: 1 } };
const old = { parent: undefined };

test.each([
  [
    'a crash before the handshake, ahead of the others',
    [launch('a', 0, 0.1, { ...crashed, client: undefined }), launch('b', 5, 9), launch('c', 20, 30)],
    ['a@0 b@5 c@20'],
  ],
  [
    'a restart hours into a run',
    [launch('a', 0, 5, crashed), launch('b', 0, 9, { isLive: true }), launch('a', 9000, 9001)],
    ['a@0 b@0 a@9000'],
  ],
  ['a restart of the only server', [launch('a', 0, 5, crashed), launch('a', 6, 9)], ['a@0 a@6']],
  [
    'the client run again at once',
    [launch('a', 0, 1, crashed), launch('a', 1.5, 2, { parent: 2 })],
    ['a@1.5', 'a@0'],
  ],
  [
    'a client that starts over',
    [launch('a', 0, 1, crashed), launch('b', 0, 2), launch('a', 3, 5), launch('b', 3, 6)],
    ['a@3 b@3', 'a@0 b@0'],
  ],
  [
    'a client that connects for each call',
    [launch('a', 0, 1), launch('b', 1, 2, crashed), launch('a', 9, 10)],
    ['a@0 b@1 a@9'],
  ],
  [
    'two clients at once',
    [launch('a', 0, 9), launch('b', 1, 5, { client: 'other', parent: 2 })],
    ['a@0', 'b@1'],
  ],
  [
    'two windows of one client',
    [
      launch('a', 0, 9),
      launch('c', 1, 5, { parent: 2 }),
      launch('b', 2, 8),
      launch('d', 3, 4, { parent: 2 }),
    ],
    ['a@0 b@2', 'c@1 d@3'],
  ],
  [
    'a shell between the client and each tap',
    [launch('a', 0, 0.2, crashed), launch('b', 1, 99, { parent: 2 }), launch('a', 50, 98, { parent: 3 })],
    ['a@0 b@1 a@50'],
  ],
  [
    "a client whose name holds the server's",
    [launch('db', 0, 9, { client: 'agent-db' }), launch('a', 0, 9, { client: 'agent-a' })],
    ['db@0 a@0'],
  ],
  [
    'recordings that name no parent',
    [launch('x', 0, 9, old), launch('a', 600, 601, old), launch('b', 605, 700, old)],
    ['a@600 b@605', 'x@0'],
  ],
  [
    'a container, where the process id repeats and taps are killed',
    [launch('a', 0, 9, { closed: undefined }), launch('a', 3600, 3601)],
    ['a@3600', 'a@0'],
  ],
  [
    'a full file and its continuation',
    [launch('a', 0, 900, { closed: undefined }), launch('a', 0, 999, { client: undefined, path: 'more' })],
    ['a@0 more'],
  ],
  ['one shell, an hour apart', [launch('a', 0, 9), launch('b', 3600, 3601)], ['b@3600', 'a@0']],
  [
    'two servers that give one name, in recordings that name no parent',
    [
      launch('a', 0, 9, { ...old, address: 'a /x' }),
      launch('b', 0, 2, { ...old, ...crashed }),
      launch('a', 1, 10, { ...old, address: 'a /y' }),
    ],
    ['b@0 a@0 a@1'],
  ],
  [
    'the client run again at once, with another argument',
    [launch('a', 0, 1, { address: 'a /x' }), launch('a', 1.5, 2, { parent: 2, address: 'a /y' })],
    ['a@1.5', 'a@0'],
  ],
  ['calls from the viewer', [launch('a', 0, 9), launch('b', 1, 2, { isSent: true })], ['a@0', 'b@1']],
  ['a failed test', [launch('a', 0, 9), launch('b', 1, 2, { isFailedTest: true })], ['a@0', 'b@1']],
])('%s', (_, recordings, runs) => {
  expect(runsOf(recordings).map((run) => run.map(({ path }) => path).join(' '))).toEqual(runs);
});
