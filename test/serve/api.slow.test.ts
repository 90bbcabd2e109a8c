import { statSync, writeFileSync } from 'node:fs';
import { connect as connectTcp } from 'node:net';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { DEMO, sandbox, toolCall, until } from '../support/cli.ts';
import { called, client, handshake, server, writeRecording } from '../support/recording.ts';
import { apiAt, ECHO, postModern, rawSession, startServe, textOf } from './support.ts';

test('a bad body names its field, and changes nothing', async () => {
  const { api, url } = await startServe();
  const sid = `/sessions/${(await rawSession(url)).id}`;
  const preset = `${sid}/tools/echo/preset`;
  const before = await api.get(sid);
  for (const [path, body, field] of [
    ['/tools', '{"tools":', 'body'],
    ['/tools', '7', 'body'],
    ['/tools', {}, 'tools'],
    ['/tools', [ECHO, { description: 'x' }], 'tools[1].name'],
    ['/tools', [ECHO, ECHO], 'tools[1].name'],
    [`${sid}/tools`, [{ name: 'a', input_schema: 'x' }], 'tools[0].input_schema'],
    [`${sid}/tools`, [{ name: 'a', inputSchema: {} }], 'tools[0].inputSchema'],
    [`${sid}/mode`, { mode: 'loud' }, 'mode'],
    [`${sid}/name`, { name: '  ' }, 'name'],
    [preset, {}, 'text'],
    [preset, { text: 1 }, 'text'],
    [preset, { text: '', content: [] }, 'content'],
    [preset, { content: ['x'] }, 'content[0]'],
    [preset, { text: 'x', delay_s: -1 }, 'delay_s'],
    [preset, { text: 'x', is_error: 'yes' }, 'is_error'],
    [preset, { fault: 'meteor' }, 'fault'],
    [preset, { fault: 'http_500', progress: [{ progress: 1 }] }, 'fault'],
    [preset, { fault: 'hang', bytes: 1 }, 'bytes'],
    [preset, { fault: 'hang', _meta: {} }, '_meta'],
    ['/resources', [{ text: 'x' }], 'resources[0].uri'],
    ['/prompts', [{ name: 'p', arguments: [{}] }], 'prompts[0].arguments[0].name'],
  ]) {
    const { status, body: answer } = await api.send('PUT', path, body);
    expect([status === 400 || status === 422, answer.field], JSON.stringify(body)).toEqual([true, field]);
    expect(answer.error).toContain(field);
  }
  expect(await api.get(sid)).toEqual(before);
  const statusOf = async (...request) => (await api.send(...request)).status;
  expect([
    await statusOf('GET', '/sessions/nobody/pending'),
    await statusOf('POST', '/calls/none/respond', { text: 'x' }),
    await statusOf('POST', '/tools', []),
    await statusOf('GET', '/sessions/%zz'),
    await statusOf('GET', '/frames/none'),
    await statusOf('GET', '/journal?status=timed_out'),
    await statusOf('GET', '/journal?sesion_id=x'),
  ]).toEqual([404, 404, 405, 400, 404, 422, 422]);
  expect((await api.send('PUT', `${sid}/tools/ecoh/preset`, { text: 'x' })).body.error).toContain(
    'Did you mean echo?',
  );
});

test('schemas, arguments and results keep every digit, key and depth', async () => {
  const { api, url } = await startServe();
  const odd = `{"big":12345678901234567890,"one":1.0,"__proto__":{"x":null},"deep":${'['.repeat(20_000)}${']'.repeat(20_000)}}`;
  const tools = `\ufeff[{"name":"a/b c","input_schema":{"type":"object","default":${odd}},"title":null}]\r\n`;
  await api.put('/tools', tools);
  const { post } = await rawSession(url);
  expect(await (await post({ id: 1, method: 'tools/list' })).text()).toContain(odd);
  const answer = post(
    `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"a/b c","arguments":${odd}}}`,
  );
  const { call_id } = await api.held();
  expect((await api.send('GET', '/pending')).raw).toContain(odd);
  await api.post(`/calls/${call_id}/respond`, `{"text":"","structured_content":${odd}}`);
  expect(await (await answer).text()).toContain(`"structuredContent":${odd}`);
  expect(await api.put('/tools/a%2Fb%20c/preset', { text: 'x' })).toEqual([{ tool: 'a/b c', text: 'x' }]);
});

test('the most specific preset answers, and setting one again replaces it', async () => {
  const { api, connect } = await startServe(['--mode', 'auto']);
  for (const [text, match, match_exactly] of [
    ['stale', { a: 1, b: 2 }],
    ['two', { b: 2, a: 1 }],
    ['exact', { a: 1 }, true],
    ['one', { a: 1 }],
    ['any'],
  ])
    await api.put('/tools/echo/preset', { text, match, match_exactly });
  const { call } = await connect(1);
  const answers = await Promise.all(
    [{ a: 1, b: 2, c: 3 }, { a: 1 }, { a: 1, c: 3 }, { a: '1' }].map((args) => call('echo', args)),
  );
  expect(answers.map(textOf)).toEqual(['two', 'exact', 'one', 'any']);
  expect(await api.get('/presets')).toHaveLength(4);
});

test('the token guards all of /api, and neither /mcp nor the pages; foreign origins are refused', async () => {
  const token = ['made', 'up', 'value', '4711'].join('-');
  const { origin, url, running } = await startServe(['--example'], {
    env: { MCP_EXPLORER_API_TOKEN: token },
  });
  const statusOf = async (path, headers) => (await fetch(origin + path, { headers, method: 'GET' })).status;
  for (const path of ['/api/healthz', '/api/events', '/api/nothing', '/api', '/mcp/../api/sessions'])
    expect([await statusOf(path), await statusOf(path, { authorization: 'Bearer wrong' })], path).toEqual([
      401, 401,
    ]);
  const authorization = `bearer ${token}`;
  expect(await apiAt(origin, { authorization }).get('/healthz')).toMatchObject({ status: 'ok' });
  expect([await statusOf('/docs'), await statusOf('/openapi.json')]).toEqual([200, 200]);
  expect((await rawSession(url)).id).toBeTruthy();
  expect(await statusOf('/api/healthz', { authorization, origin: 'https://pages.example' })).toBe(403);
  expect(running.stderr).not.toContain(token);
});

test('a list is replaced only if it still has the ETag that If-Match names', async () => {
  const { api, origin, url } = await startServe();
  const sid = `/sessions/${(await rawSession(url)).id}`;
  for (const [path, list] of [
    ['/tools', [{ name: 'a' }]],
    [`${sid}/tools`, [{ name: 'b' }]],
    [`${sid}/presets`, [{ tool: 'b', text: 'x' }]],
  ]) {
    const careful = apiAt(origin, { 'if-match': (await api.send('GET', path)).headers.get('etag') });
    await careful.put(path, list);
    expect((await careful.send('PUT', path, [])).status).toBe(412);
    expect(await api.get(path)).toMatchObject(list);
  }
});

test('settings come from variables, flags win, and bad ones are refused before it listens', async () => {
  const box = sandbox();
  const env = {
    MCP_EXPLORER_HOST: 'localhost',
    MCP_EXPLORER_PORT: '0',
    MCP_EXPLORER_MODE: 'auto',
    MCP_EXPLORER_TIMEOUT_S: '7',
  };
  for (const [flags, mode] of [
    [[], 'auto'],
    [['--mode', 'manual'], 'manual'],
  ]) {
    const events = await apiAt(new URL((await box.serve(['serve', ...flags], { env })).url).origin).events(
      '?full=1',
    );
    expect((await until(() => events[0])).data).toMatchObject({ timeout_s: 7, defaults: { mode } });
  }
  for (const [change, cause] of [
    [{ MCP_EXPLORER_PORT: 'eighty' }, 'MCP_EXPLORER_PORT takes a port'],
    [{ MCP_EXPLORER_TIMEOUT_S: '-1' }, 'MCP_EXPLORER_TIMEOUT_S'],
    [{ MCP_EXPLORER_HOST: '0.0.0.0' }, 'needs a token'],
  ]) {
    const { code, stderr } = await box.run(['serve'], { env: { ...env, ...change } });
    expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
  }
});

test('events can be filtered, and the full stream has the state and redacted frames', async () => {
  const { api, url } = await startServe(['--mode', 'auto']);
  const [mine, other] = [await rawSession(url), await rawSession(url)];
  const [filtered, full] = [await api.events(`?session_id=${mine.id}`), await api.events('?full=1')];
  const password = ['made', 'up', 'pass', 'word'].join('');
  await other.post(toolCall(1, 'echo', { password }));
  await api.put('/tools', []);
  await api.put(`/sessions/${mine.id}/name`, { name: '<b>名</b>' });
  await api.delete(`/sessions/${mine.id}`);
  await until(() => filtered.length === 3 && full.at(-1)?.type === 'session_closed');
  expect(filtered.map(({ type, session_id }) => [type, session_id])).toEqual(
    ['tools_updated', 'session_updated', 'session_closed'].map((type) => [type, mine.id]),
  );
  expect(full[0]).toMatchObject({ type: 'state', data: { sessions: [{}, {}] } });
  const frames = full.filter(({ type }) => type === 'frame').map(({ data }) => data);
  expect(frames).toMatchObject([
    { from: 'client', text: expect.stringContaining('[REDACTED:') },
    { from: 'server' },
  ]);
  expect((await mine.post({ id: 1, method: 'ping' })).status).toBe(404);
});

test('ending a session tells its waiting client to start a new one', async () => {
  const { api, url } = await startServe();
  const { id, post } = await rawSession(url);
  const answer = post(toolCall(1, 'echo'));
  await api.held();
  await api.delete(`/sessions/${id}`);
  expect([(await answer).status, await api.get('/journal')]).toMatchObject([404, [{ status: 'cancelled' }]]);
});

test('a page of an allowed origin can use the MCP endpoint, and no other page can', async () => {
  const allowed = 'https://inspector.example';
  const { url } = await startServe(['--allow-origin', allowed]);
  const preflight = (origin) =>
    fetch(url, {
      method: 'OPTIONS',
      headers: {
        origin,
        'access-control-request-method': 'POST',
        'access-control-request-headers': 'mcp-session-id',
      },
    });
  expect(Object.fromEntries((await preflight(allowed)).headers)).toMatchObject({
    'access-control-allow-origin': allowed,
    'access-control-allow-headers': 'mcp-session-id',
  });
  const answer = await postModern(url, 'tools/list', {}, { headers: { origin: allowed } });
  expect([answer.status, answer.headers.get('access-control-allow-origin')]).toEqual([200, allowed]);
  expect((await preflight('http://localhost:3000')).headers.has('access-control-allow-origin')).toBe(false);
});

test('a reader that does not read is dropped, and others go on', async () => {
  const { api, origin } = await startServe();
  const { host, port } = new URL(origin);
  const stalled = connectTcp(Number(port), '127.0.0.1').on('error', () => {});
  stalled.write(`GET /api/events HTTP/1.1\r\nhost: ${host}\r\n\r\n`);
  await new Promise((resolve) => stalled.once('readable', resolve));
  const events = await api.events();
  for (let count = 1; count <= 30; count++) {
    await api.put('/tools', [{ name: 'a', description: 'x'.repeat(2 ** 21) }]);
    await until(() => events.length === count);
  }
  let received = 0;
  await new Promise((resolve) =>
    stalled.on('data', (chunk) => (received += chunk.length)).on('close', resolve),
  );
  expect(received).toBeLessThan(20 * 2 ** 21);
});

test('idle sessions expire in both eras, but not while a call is held', async () => {
  const { api, url } = await startServe(['--idle', '1']);
  const events = await api.events();
  const busy = await rawSession(url);
  busy.post(toolCall(1, 'echo')).catch(() => {});
  await api.held();
  await rawSession(url);
  await postModern(url, 'tools/list', {});
  await until(() => events.filter(({ type }) => type === 'session_closed').length === 2);
  expect(await api.get('/sessions')).toMatchObject([{ session_id: busy.id }]);
});

test('what the API gives fits its OpenAPI document, and /docs shows every route', async () => {
  const { api, origin, url } = await startServe(['--example']);
  const document = await (await fetch(`${origin}/openapi.json`)).json();
  const page = await (await fetch(`${origin}/docs`)).text();
  const { id, post } = await rawSession(url);
  await post(toolCall(1, 'get_weather', { city: 'Paris' }));
  post(toolCall(2, 'ask_a_person')).catch(() => {});
  const { call_id } = await api.held();
  const { components } = document;
  for (const name of ['Call', 'Session']) components.schemas[name].additionalProperties = false;
  let checked = 0;
  for (const [path, { get }] of Object.entries(document.paths)) {
    expect(page).toContain(`</b>${path}</h3>`);
    const schema = get?.responses[200].content['application/json']?.schema;
    if (!schema || path.includes('{frame_id}')) continue;
    const validate = new Ajv2020({ strict: false, validateFormats: false }).compile({
      ...schema,
      components,
    });
    validate(await api.get(path.slice('/api'.length).replace('{sid}', id).replace('{call_id}', call_id)));
    expect(validate.errors, path).toBeNull();
    checked++;
  }
  expect(checked).toBeGreaterThan(12);
  expect(page).not.toMatch(/<script|https?:\/\//);
});

test('--state keeps the defaults across restarts, and overwrites no other file', async () => {
  const box = sandbox();
  const first = await startServe(['--state', 's.json', '--example'], { box });
  await Promise.all(['a', 'b', 'c'].map((tool) => first.api.put(`/tools/${tool}/preset`, { text: tool })));
  await first.api.put('/mode', { mode: 'auto' });
  const presets = await first.api.get('/presets');
  await first.running.stop('SIGKILL');
  expect([presets.length, statSync(box.path('s.json')).mode & 0o777]).toEqual([7, 0o600]);

  writeFileSync(box.path('s.json'), `\ufeff${box.read('s.json').replaceAll('\n', '\r\n')}`, 'utf16le');
  const { api } = await startServe(['--state', 's.json', '--example'], { box });
  expect([await api.get('/presets'), await api.get('/mode')]).toEqual([presets, { mode: 'auto' }]);

  for (const [text, cause] of [
    ['{"name":"mine"}', 'no state file'],
    ['{"format":"mcptap-serve-state","version":2}', 'newer mcptap'],
    ['{"format":"mcptap-serve-state","version":1,"tools":[{}]}', 'tools[0].name'],
  ]) {
    writeFileSync(box.path('other.json'), text);
    const { code, stderr } = await box.run(['serve', '--listen', '0', '--state', 'other.json']);
    expect([code, stderr, box.read('other.json')]).toEqual([2, expect.stringContaining(cause), text]);
  }
});

test('--from seeds the lists from a snapshot, and from a recording the answers too', async () => {
  const box = sandbox();
  await box.run(['snapshot', '-o', 'c.json', '--', ...DEMO]);
  const proxy = await box.serve(['record', '-o', 'r.jsonl', '--listen', '0', '--', ...DEMO]);
  await box.run(['ls', proxy.url]);
  await box.run(['call', proxy.url, 'add', 'a=1', 'b=2']);
  await box.run(['read', proxy.url, 'demo://readme']);
  await proxy.stop();
  for (const file of ['c.json', 'r.jsonl']) {
    const { url, connect } = await startServe(['--from', file, '--mode', 'auto'], { box });
    const { findings } = (await box.run(['diff', 'c.json', url, '--json'])).json;
    expect(findings.filter(({ rule }) => !/capabilit|server|instructions/.test(rule))).toEqual([]);
    const { call, client } = await connect(1);
    expect(await call('add', { a: 1, b: 2, c: 3 })).toMatchObject({ isError: true });
    if (file === 'c.json') continue;
    expect(await call('add', { a: 1, b: 2 })).toMatchObject({ structuredContent: { sum: 3 } });
    expect((await client.readResource({ uri: 'demo://readme' })).contents[0].text).toContain('small server');
  }
});

test('--from makes no preset of an answer for which the server asked the client', async () => {
  const box = sandbox();
  const [request, response] = called(1, 'remove', {}, 'Removed.');
  const question = [
    server({ id: 'q', method: 'elicitation/create', params: { message: 'Sure?' } }),
    client({ id: 'q', result: { action: 'accept' } }),
  ];
  writeRecording(box, 'r.jsonl', [handshake(), request, question, response, called(2, 'list', {}, 'None.')]);
  const { api, running } = await startServe(['--from', 'r.jsonl'], { box });
  expect((await api.get('/presets')).map(({ tool }) => tool)).toEqual(['list']);
  expect(running.stderr).toContain('Left out answers of remove');
});
