import { once } from 'node:events';
import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { DEMO, initialize, isRunning, lines, sandbox, toolCall, until } from './support/cli.ts';
import { everythingOverHttp } from './support/http-servers.ts';
import { scripted } from './support/scripted.ts';
import { event, reply, scriptedHttp, stream } from './support/scripted-http.ts';

const SECRET = ['made', 'up', 'token', '88'].join('-');
const text = (message) => JSON.stringify({ jsonrpc: '2.0', ...message });

function open(url, message, headers = {}) {
  const body = typeof message === 'string' || Buffer.isBuffer(message) ? message : text(message);
  const options = { method: 'POST', headers: { 'content-type': 'application/json', ...headers } };
  return new Promise((resolve, reject) => request(url, options, resolve).on('error', reject).end(body));
}

async function post(...args) {
  const response = await open(...args);
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

const record = (box, ...args) => box.serve(['record', '-o', 'r.jsonl', '--listen', '0', ...args]);
const stepsIn = async (box) => (await box.run(['show', 'r.jsonl', '--json'])).json.steps;

test('compressed bodies pass byte for byte, and their copies are recorded decoded and redacted', async () => {
  const box = sandbox();
  const asked = gzipSync(text(toolCall(1, 'echo', { password: SECRET })));
  const answered = gzipSync(text({ id: 1, result: { echo: SECRET } }));
  const headers = { 'content-encoding': 'gzip', 'set-cookie': [`a=${SECRET}-c`, 'b=2'] };
  const upstream = await scriptedHttp(({ response }) => response.writeHead(200, headers).end(answered));
  const proxy = await record(box, upstream.url);
  const got = await post(proxy.url, asked, {
    'content-encoding': 'gzip',
    authorization: `Bearer ${SECRET}-b`,
    'mcp-param-x': '1',
  });
  expect(got).toMatchObject({ body: answered, headers });
  expect(upstream.seen[0]).toMatchObject({
    body: asked,
    headers: { authorization: `Bearer ${SECRET}-b`, 'mcp-param-x': '1' },
  });
  expect((await proxy.stop()).code).toBe(0);
  expect((await stepsIn(box)).filter(({ tool, message }) => tool && message).map(({ kind }) => kind)).toEqual(
    ['request', 'response'],
  );
  expect(box.read('r.jsonl')).not.toContain(SECRET);
});

test('a 401 and a 202 are visible', async () => {
  const box = sandbox();
  const upstream = await scriptedHttp(
    ({ id, response }) => id && response.writeHead(401, { 'www-authenticate': 'Bearer' }).end('Log in'),
  );
  const proxy = await record(box, upstream.url);
  await post(proxy.url, toolCall(1, 'echo'));
  await post(proxy.url, { method: 'notifications/x' });
  await proxy.stop();
  expect((await box.run(['show', 'r.jsonl'])).stdout).toMatch(/HTTP 401[\s\S]*Log in[\s\S]*HTTP 202/);
});

test('a stream is flushed as it comes, and a disconnect is passed on in both directions', async () => {
  const upstream = await scriptedHttp(({ response }) => {
    stream(response).flushHeaders();
    return true;
  });
  const proxy = await record(sandbox(), upstream.url);
  const response = await open(proxy.url, toolCall(1, 'slow'));
  upstream.seen[0].response.write(': first\r\n');
  expect(String((await once(response, 'data'))[0])).toBe(': first\r\n');
  response.destroy();
  await once(upstream.seen[0].response, 'close');

  const second = await open(proxy.url, toolCall(2, 'slow'));
  upstream.seen[1].response.destroy();
  await expect(buffer(second)).rejects.toThrow('aborted');

  await open(proxy.url, toolCall(3, 'slow')).then((third) => third.on('error', () => {}));
  expect((await proxy.stop()).code).toBe(0);
});

test('a reader that stalls holds the server back', async () => {
  const chunk = event({ method: 'notifications/message', params: { data: 'x'.repeat(2 ** 16) } });
  let written = 0;
  const upstream = await scriptedHttp(({ response }) => {
    const flood = () => {
      while (written++ < 3000 && response.write(chunk));
    };
    stream(response).on('drain', flood);
    flood();
    return true;
  });
  const response = await open((await record(sandbox(), upstream.url)).url, toolCall(1, 'flood'));
  for (let before = -1; before !== written; await sleep(500)) before = written;
  expect(written).toBeLessThan(1000);
  response.destroy();
});

test('clients that use the same id at once each get their own answer in the recording', async () => {
  const box = sandbox();
  const upstream = await scriptedHttp(async ({ response, id, params }) => {
    await until(() => upstream.seen.length === 6);
    await sleep(60 - 10 * Number(params.name));
    reply(response, { id, result: { name: params.name } });
    return true;
  });
  const proxy = await record(box, upstream.url);
  await Promise.all(
    [0, 1, 2, 3, 4, 5].map((n) =>
      post(proxy.url, toolCall(1, String(n)), n < 3 ? { 'mcp-session-id': `s${n}` } : {}),
    ),
  );
  await proxy.stop();
  const responses = (await stepsIn(box)).filter(({ kind }) => kind === 'response');
  expect(responses.map(({ tool, message }) => tool === message.result.name)).toEqual(Array(6).fill(true));
  expect(new Set(responses.filter(({ tool }) => tool < 3).map(({ conn }) => conn)).size).toBe(3);
});

test('the 2024 transport passes through, and its recording plays', async () => {
  const box = sandbox();
  const proxy = await record(box, (await everythingOverHttp(box, 'sse')).url);
  const ask = async (...server) =>
    (await box.run(['call', '--no-wire', ...server, 'echo', 'message=hi'])).stdout;
  expect(await ask(proxy.url)).toBe('Echo: hi\n');
  await proxy.stop();
  expect(await ask((await box.serve(['mock', 'r.jsonl', '--listen', '0'])).url)).toBe('Echo: hi\n');
});

test('the longest prefix wins, and credentials go only where a route opts in', async () => {
  const [a, b] = [await scriptedHttp(), await scriptedHttp()];
  const proxy = await record(
    sandbox(),
    '--route',
    `/a=${a.url}`,
    '--route',
    `/a/b=${b.url}`,
    '--forward-credentials',
    '/a/b',
  );
  const { origin } = new URL(proxy.url);
  const statuses = [];
  for (const path of ['/a', '/a/b/c?x=1', '/a/bc', '/ab']) {
    statuses.push(
      (await post(origin + path, toolCall(1, 'echo'), { authorization: 'A', cookie: 'c=1' })).status,
    );
  }
  const arrivals = ({ seen }) =>
    seen.map(({ request, headers }) => [request.url, headers.authorization, headers.cookie]);
  expect(statuses).toEqual([200, 200, 200, 404]);
  expect(arrivals(a)).toEqual([
    ['/mcp', undefined, undefined],
    ['/mcp/bc', undefined, undefined],
  ]);
  expect(arrivals(b)).toEqual([['/mcp/c?x=1', 'A', 'c=1']]);
});

test('an upstream that is down is a 502 that says why, and on stdio an error', async () => {
  const box = sandbox();
  const upstream = await scriptedHttp();
  const proxy = await record(box, upstream.url);
  await upstream.stop();
  const { status, body } = await post(proxy.url, toolCall(7, 'echo'));
  expect([status, JSON.parse(body)]).toMatchObject([
    502,
    { id: 7, error: { message: expect.stringMatching(/refused/i) } },
  ]);
  const { code, messages } = await box.run(['watch', upstream.url], { input: lines(initialize()) });
  expect([code, messages]).toMatchObject([
    4,
    [{ id: 'init', error: { message: expect.stringMatching(/refused/i) } }],
  ]);
});

describe('the listener', () => {
  test.each([
    [{ origin: 'http://localhost:5173' }, 200],
    [{ origin: 'https://app.test', host: 'tap.test:80' }, 200],
    [{ origin: 'https://other.test' }, 403],
    [{ origin: 'null' }, 403],
    [{ origin: 'http://localhost.other.test' }, 403],
    [{ host: 'other.test' }, 403],
  ])('answers %j with %i', async (headers, status) => {
    const upstream = await scriptedHttp();
    const proxy = await record(
      sandbox(),
      upstream.url,
      '--allow-origin',
      'https://app.test',
      '--allow-host',
      'tap.test',
    );
    expect(proxy.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
    expect([(await post(proxy.url, toolCall(1, 'echo'), headers)).status, upstream.seen.length]).toEqual([
      status,
      Number(status === 200),
    ]);
  });

  test('refuses a body past the limit, declared or not, and a port that is taken', async () => {
    const box = sandbox();
    const upstream = await scriptedHttp();
    const proxy = await record(box, upstream.url, '--max-body', '1');
    for (const headers of [{}, { 'transfer-encoding': 'chunked' }]) {
      expect((await post(proxy.url, Buffer.alloc(2 ** 21), headers)).status).toBe(413);
    }
    expect(upstream.seen).toEqual([]);
    expect(await box.run(['watch', upstream.url, '--listen', new URL(proxy.url).port])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('in use'),
    });
  });
});

describe('bridging', () => {
  const EXACT = '{"n":9007199254740993, "x":1.50,"s":"\\u00e9"}';
  const asked = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${EXACT}}`;
  const answered = `{"id":1,"jsonrpc":"2.0","result":${EXACT}}`;

  test('stdio to HTTP keeps the text, on one line', async () => {
    const upstream = await scriptedHttp(
      ({ method, response }) => method === 'tools/call' && response.end(`${answered.replace(' ', '\n')}\n`),
    );
    const { stdout } = await sandbox().run(['watch', upstream.url], { input: lines(initialize(), asked) });
    expect([String(upstream.seen[1].body), stdout.split('\n').slice(1)]).toEqual([asked, [answered, '']]);
    expect(upstream.seen.at(-1).method).toBe('DELETE');
  });

  test("HTTP to stdio keeps the text, and ends a session's process with it", async () => {
    const box = sandbox();
    const server = scripted(
      box,
      `console.error('pid', process.pid); serve({ 'tools/call': (_params, _message, line) => void console.log(line === ${JSON.stringify(asked)} && ${JSON.stringify(answered)}) })`,
    );
    const bridge = await box.serve(['watch', '--listen', '0', '--', ...server]);
    const sessions = [];
    for (const _ of [1, 2])
      sessions.push({ 'mcp-session-id': (await post(bridge.url, initialize())).headers['mcp-session-id'] });
    expect(String((await post(bridge.url, asked, sessions[0])).body)).toBe(answered);
    const pids = await until(
      () =>
        bridge.stderr.match(/(?<=stderr +pid )\d+/g)?.[1] &&
        bridge.stderr.match(/(?<=stderr +pid )\d+/g).map(Number),
    );
    await fetch(bridge.url, { method: 'DELETE', headers: sessions[0] });
    await until(() => !isRunning(pids[0]));
    expect([
      (await post(bridge.url, asked, sessions[0])).status,
      (await post(bridge.url, asked)).status,
      isRunning(pids[1]),
    ]).toEqual([404, 400, true]);
    await bridge.stop();
    expect(isRunning(pids[1])).toBe(false);
  });

  test('a 2026 request whose headers do not match its body is refused', async () => {
    const { url } = await sandbox().serve(['watch', '--listen', '0', '--', ...DEMO]);
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': '2026-07-28',
      'io.modelcontextprotocol/clientCapabilities': {},
    };
    const ask = async (method, named) =>
      (
        await post(
          url,
          { id: 1, method, params: { _meta } },
          { 'mcp-protocol-version': '2026-07-28', 'mcp-method': named },
        )
      ).status;
    expect([
      await ask('tools/list', 'tools/list'),
      await ask('tools/list', 'prompts/list'),
      await ask('no/such', 'no/such'),
    ]).toEqual([200, 400, 404]);
  });
});
