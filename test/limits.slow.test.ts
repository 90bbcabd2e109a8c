// The limits of docs/limits.md that have no test beside their feature.

import { randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { Writable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { msg } from '../src/core/base/text.ts';
import { Frame } from '../src/core/protocol/frame.ts';
import { KnownSecrets } from '../src/core/redaction/known-secrets.ts';
import { Redactor } from '../src/core/redaction/redactor.ts';
import { Steps } from '../src/core/trace/steps.ts';
import { Tap } from '../src/core/trace/tap.ts';
import { Events } from '../src/features/serve/events.ts';
import { Journal } from '../src/features/serve/journal.ts';
import { ProxiedClients } from '../src/net/proxy/proxied-clients.ts';
import { callJson } from '../src/net/transport/network/json-call.ts';
import { Network } from '../src/net/transport/network/network.ts';
import { GithubApi } from '../src/ui/action/github-api.ts';
import { runProgram } from '../src/ui/action/run-program.ts';
import { WireLog } from '../src/ui/tui/model/wire-log.ts';
import { formatJunit } from '../src/ui/view/formats/junit.ts';
import { LiveView } from '../src/ui/view/live-view.ts';
import { Screen } from '../src/ui/view/screen.ts';
import { startServe } from './serve/support.ts';
import { initialize, lines, MCPTAP, quoted, sandbox, toolCall, until } from './support/cli.ts';
import { called, exchange, HEADER, handshake, writeRecording } from './support/recording.ts';
import { scripted } from './support/scripted.ts';
import { scriptedHttp, stream } from './support/scripted-http.ts';
import { serveOnLoopback } from './support/tls.ts';

const MB = 2 ** 20;
const range = (length) => Array.from({ length }, (_, index) => index);
const refusal = (code, words) => ({ code, stderr: expect.stringContaining(words) });

/** A file that begins with `start`, and takes no room beyond that. */
function sparse(box, name, start, bytes) {
  writeFileSync(box.path(name), start);
  truncateSync(box.path(name), bytes);
  return name;
}

async function post(url, message, session) {
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...(session && { 'mcp-session-id': session }),
    },
    body: lines(message),
  });
  await response.text();
  return response;
}

describe('a message of more than 128 MB', () => {
  test('from a stdio server ends the command', async () => {
    const box = sandbox();
    const flood = `process.stdout.write(Buffer.alloc(${128 * MB + 1}, 'x')); console.log();`;
    const server = scripted(box, `serve({ 'tools/call'() { ${flood} } });`);
    expect(await box.run(['call', 'echo', '--', ...server])).toMatchObject(refusal(1, 'more than 128 MB'));
  });

  test.each([
    ['application/json', '"'],
    ['text/event-stream', 'data: "'],
  ])('in %s ends the command, however small it is compressed', async (type, start) => {
    const body = Buffer.concat([gzipSync(start), ...Array(129).fill(gzipSync(Buffer.alloc(MB, 'x')))]);
    const { url } = await scriptedHttp(
      ({ method, response }) =>
        method === 'tools/call' &&
        response.writeHead(200, { 'content-type': type, 'content-encoding': 'gzip' }).end(body),
    );
    expect(await sandbox().run(['call', url, 'echo'])).toMatchObject(refusal(1, 'more than 128 MB'));
  });

  test('to a mock gets an error, and the next one its answer', async () => {
    const box = sandbox();
    const mock = box.start(['mock', writeRecording(box, 'a.jsonl', handshake())]);
    mock.child.stdin.write(Buffer.alloc(128 * MB + 1, 'x'));
    mock.send('', initialize());
    expect((await mock.end()).messages).toMatchObject([
      { id: null, error: { code: -32600, message: expect.stringContaining('128 MB') } },
      { id: 'init', result: {} },
    ]);
  });
});

describe('a file', () => {
  test.each([
    ['a snapshot', '{"format":"mcptap-contract","version":1,', (name) => ['lint', name]],
    ['an mcpgaze cassette', '{"interactions":[', (name) => ['show', name]],
    ['arguments', '{', (name) => ['call', 'echo', '--args', `@${name}`, '--', process.execPath]],
  ])('of more than 256 MB is refused as %s', async (_, start, args) => {
    const box = sandbox();
    const name = sparse(box, 'big.json', start, 256 * MB + 1);
    expect(await box.run(args(name))).toMatchObject(refusal(2, 'limit of 256 MB'));
  });

  test('that never ends is refused on standard input', async () => {
    const line = quoted([...MCPTAP, 'call', 'echo', '--args', '-', '--', process.execPath]);
    expect(
      await sandbox()
        .launch(['sh', '-c', `${line} </dev/zero`])
        .end(),
    ).toMatchObject(refusal(2, 'limit of 256 MB'));
  });

  test('of more than 1 MB is refused as mcptap.json', async () => {
    const box = sandbox();
    writeFileSync(box.path('mcptap.json'), '{}'.padEnd(MB + 1));
    expect(await box.run(['rules'])).toMatchObject(refusal(2, 'limit of 1 MB'));
  });

  test("of more than 64 MB is reported as a client's config", async () => {
    const box = sandbox();
    mkdirSync(box.path('.cursor'));
    sparse(box, '.cursor/mcp.json', '{', 64 * MB + 1);
    const { json } = await box.run(['discover', '--client', 'cursor', '--json']);
    expect(json.problems).toMatchObject([{ message: expect.stringContaining('limit of 64 MB') }]);
  });

  test('is included 10 levels deep and no further', async () => {
    const box = sandbox();
    mkdirSync(box.path('.openclaw'));
    for (const level of range(12)) {
      const config = { $include: `${level + 1}.json`, mcp: { servers: { [`s${level}`]: { command: 'x' } } } };
      writeFileSync(box.path(`.openclaw/${level || 'openclaw'}.json`), JSON.stringify(config));
    }
    const { json } = await box.run(['discover', '--client', 'openclaw', '--json']);
    expect(json.servers).toHaveLength(11);
    expect(json.problems[0].message).toContain('too deep');
  });

  test('is read on past a line of more than 384 MB', async () => {
    const box = sandbox();
    const name = writeRecording(box, 'a.jsonl', handshake());
    truncateSync(box.path(name), statSync(box.path(name)).size + 384 * MB + 1);
    appendFileSync(box.path(name), `\n${HEADER}\n{"t":99,"conn":"c0","kind":"stderr","text":"after"}\n`);
    const { stdout, stderr } = await box.run(['show', name]);
    expect(stdout).toContain('after');
    expect(stderr).toMatch(/line 6\b/i);
  });
});

describe('an endless server', () => {
  const ENDLESS = `serve({ 'tools/list': ({ cursor = 'c0' }) => ({
    tools: [{ name: 'after_' + cursor, inputSchema: { type: 'object' } }],
    nextCursor: 'c' + (Number(String(cursor).slice(1)) + 1),
  }) });`;

  test('is followed through 10,000 pages', async () => {
    const box = sandbox();
    const { code, json } = await box.run(['ls', '--json', '--', ...scripted(box, ENDLESS)]);
    expect([code, json.tools.length]).toEqual([1, 10_000]);
    expect(JSON.stringify(json.problems)).toContain('limit of 10000 pages');
  });

  test('is followed through 200 pages by check', async () => {
    const box = sandbox();
    const server = scripted(box, ENDLESS);
    const { stderr } = await box.run([
      'check',
      '--protocol-version',
      '2025-11-25',
      '--trace',
      '--',
      ...server,
    ]);
    expect([stderr.includes('"c200"'), stderr.includes('"c201"')]).toEqual([true, false]);
  });

  test('is answered for 20 input rounds', async () => {
    const box = sandbox();
    const server = scripted(
      box,
      `serve({
        'server/discover': () => ({ supportedVersions: ['2026-07-28'], capabilities: { tools: {} } }),
        'tools/call': () => ({ resultType: 'input_required', requestState: 'again' }),
      });`,
    );
    expect(await box.run(['call', 'echo', '--', ...server])).toMatchObject(refusal(1, 'after 20 rounds'));
  });

  test('is followed through 5 redirects', async () => {
    const { url, seen } = await scriptedHttp(({ response }) =>
      response.writeHead(307, { location: '/mcp' }).end(),
    );
    expect(await sandbox().run(['ls', url])).toMatchObject(refusal(4, 'more than 5 times'));
    expect(seen).toHaveLength(6);
  });

  test('is polled once in 20 ms at most', async () => {
    const box = sandbox();
    const server = scripted(
      box,
      `const [task, times] = [{ taskId: 't', pollIntervalMs: 0, status: 'working' }, []];
      serve({
        'server/discover': () => ({ supportedVersions: ['2026-07-28'], capabilities: { tools: {} } }),
        'tools/call': () => ({ ...task, resultType: 'task' }),
        'tasks/get': () => times.push(performance.now()) <= 20
          ? task
          : { ...task, status: 'completed', result: text(String(times[20] - times[0])) },
      });`,
    );
    const { stdout } = await box.run(['call', 'echo', '--no-wire', '--', ...server]);
    // A slow machine only lengthens this. A timer may fire a little early.
    expect(Number(stdout)).toBeGreaterThan(20 * 18);
  });

  test('is given up after 3 empty streams', async () => {
    const { url } = await scriptedHttp(({ method, headers, response }) => {
      if (method === 'tools/call') return stream(response).end('id: 1\nretry: 0\ndata:\n\n');
      return headers['last-event-id'] && stream(response).end();
    });
    expect(await sandbox().run(['call', url, 'echo'])).toMatchObject(refusal(4, '3 times in a row'));
  });
});

test('a body may have 5 content codings, and no more', async () => {
  const codeWith = async (count) => {
    const { url } = await scriptedHttp(({ method, id, response }) => {
      if (method !== 'tools/call') return false;
      const body = range(count).reduce(
        (inner) => gzipSync(inner),
        JSON.stringify({ jsonrpc: '2.0', id, result: { content: [] } }),
      );
      const coding = Array(count).fill('gzip').join(', ');
      return response
        .writeHead(200, { 'content-type': 'application/json', 'content-encoding': coding })
        .end(body);
    });
    return (await sandbox().run(['call', url, 'echo'])).code;
  };
  expect([await codeWith(5), await codeWith(6)]).toEqual([0, 1]);
});

describe('a web API', () => {
  const network = () => new Network({ env: {} });

  test('may not answer with more than 32 MB', async () => {
    const { origin } = await serveOnLoopback((_, response) => response.end(Buffer.alloc(32 * MB + 1)));
    const call = { method: 'GET', url: new URL(origin), headers: {}, seconds: 100 };
    await expect(callJson(network(), call)).rejects.toThrow('larger than 32 MB');
  });

  test('may compress its answer, and the limit counts what that expands to', async () => {
    const { origin } = await serveOnLoopback(({ url }, response) =>
      response
        .writeHead(200, { 'content-encoding': 'gzip' })
        .end(gzipSync(url === '/small' ? '{"ok":true}' : Buffer.alloc(32 * MB + 1))),
    );
    const get = (path) =>
      callJson(network(), { method: 'GET', url: new URL(path, origin), headers: {}, seconds: 100 });
    expect((await get('/small')).json).toEqual({ ok: true });
    await expect(get('/large')).rejects.toThrow('larger than 32 MB');
  });

  test("is followed through 100 pages of a pull request's comments", async () => {
    const { origin, seen } = await scriptedHttp(({ response }) =>
      response.writeHead(200, { link: `<${origin}/comments>; rel="next"` }).end('[]'),
    );
    const comments = new GithubApi(network(), origin, 'none').list('/comments');
    await expect(comments.next()).rejects.toThrow('after 100 pages');
    expect(seen).toHaveLength(100);
  });
});

describe('serve', () => {
  test('refuses a wait of over a week and a result of over 128 MB', async () => {
    const { api } = await startServe();
    const statusOf = async (body) => (await api.send('PUT', '/tools/echo/preset', body)).status;
    const week = 7 * 86_400;
    expect([
      await statusOf({ text: 'x', delay_s: week }),
      await statusOf({ text: 'x', delay_s: week + 1 }),
      await statusOf({ fault: 'huge_result', bytes: 128 * MB }),
      await statusOf({ fault: 'huge_result', bytes: 128 * MB + 1 }),
    ]).toEqual([200, 422, 200, 422]);
  });

  test.each([
    [10_001, '', 10_000],
    [64, 'x'.repeat(MB), 63],
  ])('forgets the oldest of %i calls', (count, text, kept) => {
    const journal = new Journal(new Events());
    for (const id of range(count).map(String)) {
      const ending = new AbortController();
      journal.begin({ id, dialogue: { signal: ending.signal }, toJson: () => ({ id, text }) });
      ending.abort();
    }
    expect([journal.entries.length, journal.entries[0].id]).toEqual([kept, '1']);
  });
});

test('a bridge ends the idlest of 64 clients for one more', async () => {
  const box = sandbox();
  // A shell loop, because 65 Node processes would be slow.
  const answer = JSON.stringify({ jsonrpc: '2.0', id: 'init', result: { protocolVersion: '2025-11-25' } });
  const server = ['sh', '-c', 'while read -r line; do echo "$0"; done', answer];
  const bridge = await box.serve(['record', '-o', 'a.jsonl', '--listen', '0', '--', ...server]);
  const sessions = [];
  for (const _ of range(65))
    sessions.push((await post(bridge.url, initialize())).headers.get('mcp-session-id'));
  const statusOf = async (session) =>
    (await post(bridge.url, { id: 'init', method: 'ping' }, session)).status;
  expect([await statusOf(sessions[0]), await statusOf(sessions[1])]).toEqual([404, 200]);
  await bridge.stop();
});

test('a mock ends the idlest of 10,000 clients for one more', async () => {
  const box = sandbox();
  const mock = await box.serve(['mock', writeRecording(box, 'a.jsonl', handshake()), '--listen', '0']);
  const join = async () => (await post(mock.url, initialize())).headers.get('mcp-session-id');
  const sessions = [await join(), await join()];
  for (const _ of range(909)) await Promise.all(range(11).map(join));
  const statusOf = async (session) => (await post(mock.url, { id: 1, method: 'ping' }, session)).status;
  expect([await statusOf(sessions[0]), await statusOf(sessions[1])]).toEqual([404, 200]);
  await mock.stop();
});

test('a legacy client that opens its stream late gets the last 200 messages', async () => {
  const box = sandbox();
  const server = scripted(
    box,
    `serve({ 'notifications/initialized'() {
      for (let n = 1; n <= 201; n++) send({ method: 'notifications/tools/list_changed', params: { n } });
    } });`,
  );
  const bridge = await box.serve(['record', '-o', 'a.jsonl', '--listen', '0', '--', ...server]);
  const session = (await post(bridge.url, initialize())).headers.get('mcp-session-id');
  await post(bridge.url, { method: 'notifications/initialized' }, session);
  await until(() => box.read('a.jsonl').includes('"n":201'));
  const { body } = await fetch(bridge.url, {
    headers: { accept: 'text/event-stream', 'mcp-session-id': session },
  });
  let text = '';
  for await (text of body.pipeThrough(new TextDecoderStream())) if (text.includes('"n":')) break;
  expect(/"n":(\d+)/.exec(text)[1]).toBe('2');
  await bridge.stop();
});

describe('the HTTP proxy', () => {
  test.each([
    ['sessions', 10_000, (id) => ({ 'mcp-session-id': `s${id}` })],
    ['clients without a session', 1000, (id) => ({ 'user-agent': `a${id}` })],
  ])('closes the oldest of too many %s in the recording', (_, most, headersOf) => {
    const events = [];
    const clients = new ProxiedClients(new Tap({ write: (event) => events.push(event) }));
    const url = new URL('http://127.0.0.1/mcp');
    for (const id of range(most + 1))
      clients.identify({ headers: headersOf(id), socket: {} }, { url, route: { prefix: '', upstream: url } });
    expect(events.filter(({ kind }) => kind === 'close')).toMatchObject([{ conn: events[0].conn }]);
  });

  test('forwards a page whole, and records its first 65,536 characters', async () => {
    const box = sandbox();
    const { origin } = await serveOnLoopback((_, response) =>
      response.writeHead(500, { 'content-type': 'text/html' }).end('x '.repeat(50_000)),
    );
    const proxy = await box.serve(['record', `${origin}/mcp`, '-o', 'a.jsonl', '--listen', '0']);
    expect(await (await fetch(proxy.url)).text()).toHaveLength(100_000);
    await proxy.stop();
    expect(JSON.parse(/^.*"phase":"body".*$/m.exec(box.read('a.jsonl'))[0]).text).toHaveLength(65_536);
  });
});

describe('redaction', () => {
  test('reads JSON in strings 12 levels deep, and withholds what is deeper', () => {
    const redacted = (levels) => {
      const text = range(levels).reduce((inner) => JSON.stringify({ a: inner }), '{"password":"made-up"}');
      return new Redactor({ key: () => Buffer.alloc(32) }).frame(new Frame(text))?.text;
    };
    expect(redacted(12)).toContain('[REDACTED:');
    expect(redacted(13)).toBeUndefined();
  });

  test('remembers the latest 4 million characters of secrets', () => {
    const known = new KnownSecrets();
    const secrets = range(900).map(() => randomBytes(5000).toString('hex'));
    for (const secret of secrets) known.add(secret, 'named');
    expect([known.ruleOf(secrets[0]), known.ruleOf(secrets.at(-400))]).toEqual([undefined, 'named']);
  });
});

describe('what is shown', () => {
  test('a summary has rows for 10,000 names, and counts the other calls together', async () => {
    const box = sandbox();
    const calls = range(10_002).map((id) => called(id, `tool${id}`, {}, ''));
    const { stdout } = await box.run(['show', writeRecording(box, 'a.jsonl', calls), '--limit', '1']);
    expect(stdout).toMatch(/^tools\/call tool9999 +1 /m);
    expect(stdout).toMatch(/^tools\/call +2 /m);
  });

  test('the wire pane drops its oldest rows past 500,000', () => {
    const log = new WireLog();
    for (const _ of range(500_000)) log.add({ payload: '' });
    expect(log.dropped).toBe(0);
    log.add({ payload: '' });
    expect(log.matching('')[0].serial).toBeGreaterThan(0);
  });

  test('the wire pane drops its oldest rows past 256 MB', () => {
    const [log, payload] = [new WireLog(), 'x'.repeat(MB)];
    for (const _ of range(257)) log.add({ payload });
    expect(log.matching('').length).toBeLessThan(257);
  });

  test('a live view that is 4 MB behind drops lines, and says how many', () => {
    let shown = '';
    const stream = new Writable({
      write(chunk, _, done) {
        shown += chunk;
        done();
      },
    });
    const view = new LiveView(new Screen(stream, {}), {});
    const log = (text) => {
      view.write({ t: 0, conn: 'a', kind: 'stderr', text });
      view.flush();
    };
    stream.cork();
    stream.write(Buffer.alloc(4 * MB, '\n'));
    for (const text of ['fits', 'lost', 'lost']) log(text);
    stream.uncork();
    log('again');
    expect(shown.trim()).toMatch(/^.*fits\n… 2 lines were not shown.*\n.*again$/);
  });

  test('the oldest open call is let go past the limit', () => {
    const steps = new Steps(2);
    const kindOf = (from, message) =>
      steps.of({ t: 0, conn: 'a', kind: 'frame', from, frame: new Frame(lines(message)) })[0].kind;
    for (const id of range(3)) kindOf('client', toolCall(id, 'echo'));
    expect([0, 1].map((id) => kindOf('server', { id, result: {} }))).toEqual(['orphan', 'response']);
  });

  test('redact lists 1,000 places, and counts all', async () => {
    const box = sandbox();
    const calls = range(1001).map((id) => called(id, 'a', { password: `made-up-${id}` }, ''));
    const { json } = await box.run(['redact', writeRecording(box, 'a.jsonl', calls), '--scan', '--json']);
    expect([json.count, json.finds.length]).toEqual([1001, 1000]);
  });

  test('check names 20 places for one rule', async () => {
    const box = sandbox();
    const tools = range(30).map((index) => ({ name: `bad name ${index}`, inputSchema: { type: 'object' } }));
    const name = writeRecording(box, 'a.jsonl', [handshake(), exchange(1, 'tools/list', {}, { tools })]);
    const { findings } = (await box.run(['check', name, '--json'])).json;
    expect(findings.filter(({ rule }) => rule.startsWith('tools.name'))).toHaveLength(20);
  });

  test('verify names 50 changes of one answer', async () => {
    const box = sandbox();
    const result = {
      content: [],
      structuredContent: Object.fromEntries(range(60).map((n) => [`field${n}`, n])),
    };
    const name = writeRecording(box, 'a.jsonl', [
      handshake(),
      exchange(1, 'tools/call', { name: 'echo' }, result),
    ]);
    const server = scripted(box, "serve({ 'tools/call': () => ({ content: [], structuredContent: {} }) });");
    const { json } = await box.run(['verify', name, '--allow-tool-calls', '--json', '--', ...server]);
    expect(json.findings).toHaveLength(50);
  });

  test('JUnit keeps 25 MB of findings, and counts the rest', () => {
    const findings = range(10_000).map((index) => ({
      rule: 'a.b',
      severity: 'error',
      subject: `tool${index}`,
      message: msg`${'x'.repeat(1000)}`,
      hint: msg`${'y'.repeat(1000)}`,
    }));
    const report = { findings, outcomes: [] };
    const xml = formatJunit({ command: 'lint', target: 't', failOn: 'error', suppressed: [], report });
    expect(xml.length).toBeLessThan(25_100_000);
    expect(xml.slice(-200)).toMatch(/\d+ more test cases did not fit/);
  });

  test("the Action logs lines of 64 KB, and 2 MB of a program's output", async () => {
    const script = `console.log('x'.repeat(2 ** 16 + 1)); process.stdout.write(('y'.repeat(1023) + '\\n').repeat(2060))`;
    const logged = [];
    await runProgram([process.execPath, '-e', script], { env: {}, echo: (line) => logged.push(line) });
    expect([logged[0], logged.length, logged.at(-1)]).toEqual([
      '[a line of 65537 bytes is left out]',
      2049,
      '[further output is left out]',
    ]);
  });
});
