// npx vitest run --root examples/vitest
import { fileURLToPath } from 'node:url';
import { openMock } from 'mcptap/testing';
import { afterAll, afterEach, expect, test } from 'vitest';
import { whatToWear } from '../agent.mjs';

// One mock for the whole file. Delete weather.jsonl to record it again.
const mock = await openMock(new URL('weather.jsonl', import.meta.url), {
  server: {
    command: 'node',
    args: ['weather-server.mjs'],
    cwd: fileURLToPath(new URL('..', import.meta.url)),
  },
});
afterEach(() => mock.check());
afterAll(() => mock.close());

test('over HTTP', async () => {
  expect(await whatToWear(mock.url, 'Lima')).toBe('a hat');
});

test('over stdio', async () => {
  expect(await whatToWear(mock.stdio, 'Oslo')).toBe('a coat');
});
