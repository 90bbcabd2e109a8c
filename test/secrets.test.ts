import { deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { sandbox, toolCall } from './support/cli.ts';
import { scriptedHttp } from './support/scripted-http.ts';

const generated = (seed) => ['Zq9x', 'K2mV', '7pLd', '4RtY', 'b8Nc', `3We${seed}`].join('');
const post = (url, message, headers) =>
  fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify({ jsonrpc: '2.0', ...message }),
  });
const record = (box, ...args) => box.serve(['record', '-o', 'r.jsonl', '--listen', '0', ...args]);

test.each([
  ['gzip', gzipSync, 'application/json', (text) => text],
  ['deflate', deflateSync, 'text/event-stream', (text) => `data: ${text}\n\n`],
])(
  'a secret in a %s answer is known before the client can repeat it',
  async (coding, compress, type, wrap) => {
    const box = sandbox();
    const upstream = await scriptedHttp(({ response, id }) => {
      const body = compress(
        wrap(
          JSON.stringify({
            jsonrpc: '2.0',
            id,
            result: { access_token: generated(id), pad: 'x'.repeat(300_000) },
          }),
        ),
      );
      return response.writeHead(200, { 'content-encoding': coding, 'content-type': type }).end(body);
    });
    const proxy = await record(box, upstream.url);
    for (let id = 1; id <= 30; id++)
      await (await post(proxy.url, toolCall(id, 'next', { handle: id > 1 && generated(id - 1) }))).text();
    await proxy.stop();
    expect(box.read('r.jsonl')).not.toContain(generated(''));
    const sides = [...box.read('r.jsonl').matchAll(/"kind":"frame","from":"(\w)/g)].map(([, side]) => side);
    expect(sides.join('')).toBe('cs'.repeat(30));
  },
);

test('headers that mirror an argument are masked with it, however short or encoded', async () => {
  const box = sandbox();
  const proxy = await record(box, (await scriptedHttp()).url);
  const [short, wide] = [['h', 'un7'].join(''), ['pä', 'ss-', 'made-up'].join('')];
  const encoded = `=?base64?${Buffer.from(wide).toString('base64')}?=`;
  await post(proxy.url, toolCall(1, 'echo', { password: short, a: { api_key: wide }, region: 'north' }), {
    'mcp-param-a': short,
    'mcp-param-b': encoded,
    'mcp-param-c': 'north',
  });
  await proxy.stop();
  const events = box
    .read('r.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const { password, a } = events.find(({ kind }) => kind === 'frame').json.params.arguments;
  expect([password, a.api_key]).toEqual([
    expect.stringContaining('[REDACTED:'),
    expect.stringContaining('[REDACTED:'),
  ]);
  expect(events.find(({ phase }) => phase === 'request').headers).toMatchObject({
    'mcp-param-a': password,
    'mcp-param-b': a.api_key,
    'mcp-param-c': 'north',
  });
});

test("a proxy's own credentials stay out of the recording, and go to the MCP server alone", async () => {
  const box = sandbox();
  const upstream = await scriptedHttp();
  const proxy = await record(
    box,
    `${upstream.origin}/s/${generated('A')}/mcp`,
    '-H',
    `X-Tenant-Sig: ${generated('B')}`,
  );
  await post(proxy.url, toolCall(1, 'echo', { text: generated('B') }));
  await fetch(new URL('/admin', proxy.url));
  await proxy.stop();
  expect(upstream.seen.map(({ headers }) => headers['x-tenant-sig'])).toEqual([generated('B'), undefined]);
  expect(box.read('r.jsonl') + proxy.stderr).not.toContain(generated(''));
  const mistaken = await box.run(['ls', upstream.url, '--bearer-env', generated('C')]);
  expect([mistaken.code, mistaken.stderr.includes(generated('C'))]).toEqual([2, false]);
});
