// node --test examples/node-test/agent.test.mjs
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { withMock } from 'mcptap/testing';
import { whatToWear } from '../agent.mjs';

const server = {
  command: 'node',
  args: ['weather-server.mjs'],
  cwd: fileURLToPath(new URL('..', import.meta.url)),
};

// One recording for each test. Delete one to record it again.
test('over HTTP', () =>
  withMock(new URL('lima.jsonl', import.meta.url), { server }, async (mock) => {
    assert.equal(await whatToWear(mock.url, 'Lima'), 'a hat');
  }));

test('over stdio', () =>
  withMock(new URL('oslo.jsonl', import.meta.url), { server }, async (mock) => {
    assert.equal(await whatToWear(mock.stdio, 'Oslo'), 'a coat');
  }));
