import { expect, test } from 'vitest';
import { sandbox } from '../support/cli.ts';
import { github } from './github.ts';
import { runAction, TOKEN } from './runner.ts';

const MARKER = '<!-- mcptap-report -->';
const by = (login, body, id) => ({ id, user: { login }, body });
/** An empty server input gives a report, and exit code 2, without starting anything. */
const publish = (api, inputs, options) => runAction(sandbox(), inputs, { api, ...options });
const writes = ({ requests }) =>
  requests
    .filter(({ method }) => method !== 'GET')
    .map(({ method, url }) => `${method} ${url.pathname.split('/').at(-1)}`);

test('finds its comment on a later page, past copies of the marker', async () => {
  const comments = [
    by('someone', `${MARKER} copied`, 1),
    by('github-actions[bot]', `Another action quotes ${MARKER}`, 2),
    ...Array.from({ length: 220 }, (_, index) => by('someone', 'LGTM', 10 + index)),
    by('github-actions[bot]', `${MARKER}\nold`, 999),
  ];
  const api = await github({ comments });
  await publish(api);
  expect(writes(api)).toEqual(['PATCH 999']);
});

test("leaves somebody else's marked comment alone, but knows a person's token", async () => {
  for (const [login, write] of [
    [undefined, 'POST comments'],
    ['someone', 'PATCH 1'],
  ]) {
    const api = await github({ comments: [by('someone', MARKER, 1)], login });
    await publish(api);
    expect(writes(api)).toEqual([write]);
  }
});

test('each key has a comment of its own', async () => {
  const api = await github();
  for (const key of ['a -->', '', 'a -->']) await publish(api, { 'comment-key': key });
  expect(writes(api)).toEqual(['POST comments', 'POST comments', 'PATCH 5000000000']);
});

test('writes a new comment when the old one is deleted meanwhile', async () => {
  const intercept = ({ method }) => (method === 'PATCH' ? [404, {}] : undefined);
  const api = await github({ comments: [by('github-actions[bot]', MARKER, 1)], intercept });
  await publish(api);
  expect(writes(api)).toEqual(['PATCH 1', 'POST comments']);
});

test.each([
  [
    'read-only',
    ({ method }) => (method === 'POST' ? [403, { message: 'Resource not accessible' }] : undefined),
  ],
  ['HTTP 502', () => [502, { message: `bad\n::error::${TOKEN}` }]],
  ['not written', () => [0]],
  ['does not end', ({ url }) => [200, [], { link: `<${url}>; rel="next"` }]],
])('API trouble is a warning and keeps the exit code: %s', async (expected, intercept) => {
  const run = await publish(await github({ intercept }));
  expect(run.code).toBe(2);
  expect(run.commands.slice(1)).toEqual([expect.stringMatching(`^::warning .*${expected}`)]);
  expect(run.log).not.toContain(TOKEN);
  expect(run.summary).toContain('# mcptap: failed');
});

test('the token does not follow a link to another origin', async () => {
  const other = await github();
  const api = await github({ intercept: () => [200, [], { link: `<${other.url}/next>; rel="next"` }] });
  expect((await publish(api)).log).toContain('::warning');
  expect(other.requests).toEqual([]);
});

test('asks nothing of GitHub on a push, or with comment off', async () => {
  const api = await github();
  await publish(api, {}, { event: { ref: 'refs/heads/main' } });
  await publish(api, { comment: 'false' });
  expect(api.requests).toEqual([]);
});
