import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { initialize, isRunning, MCPTAP, sandbox, testServer, toolCall, until } from '../support/cli.ts';
import { connectSdk } from '../support/sdk-clients.ts';
import { writeServer } from './support.ts';

const CHANGED = 'notifications/tools/list_changed';
const textOf = (response) => response.result?.content[0].text ?? response.error.message;

/** `watch --reload src` with the test as its client. */
function reloading(box, server, ...flags) {
  const proxy = box.start(['watch', '--reload', 'src', ...flags, '--', ...server]);
  let id = 0;
  const responseTo = (id) => until(() => proxy.messages.find((each) => each.id === id && !each.method));
  return Object.assign(proxy, {
    responseTo,
    async open() {
      proxy.send(initialize({ elicitation: {} }));
      const response = await responseTo('init');
      proxy.send({ method: 'notifications/initialized' });
      return response.result;
    },
    async call(name) {
      proxy.send(toolCall(++id, name));
      return textOf(await responseTo(id));
    },
    said: (text, count = 1) => until(() => proxy.stderr.split(text).length > count),
  });
}

test("a new server gets the client's handshake and settings, and the client and the person hear of the change", async () => {
  const box = sandbox();
  const proxy = reloading(box, writeServer(box, { tools: ['old_report'] }), '--record', 'src/run.jsonl');
  expect((await proxy.open()).capabilities).toEqual({ tools: { listChanged: true } });
  proxy.send(
    { id: 'level', method: 'logging/setLevel', params: { level: 'debug' } },
    { id: 'uri', method: 'resources/subscribe', params: { uri: 'note://1' } },
  );
  const oldPid = Number(await proxy.call('pid'));
  writeServer(box, { version: 'two' });
  await proxy.said('The contract has changed');

  expect(await proxy.call('version')).toBe('two');
  expect(await proxy.call('setUp')).toBe('notifications/initialized debug note://1');
  expect(proxy.stderr).toMatch(/drift\.tool-removed +old_report/);
  expect(proxy.messages.map(({ id, method }) => id ?? method)).toEqual([
    'init',
    'level',
    'uri',
    1,
    CHANGED,
    2,
    3,
  ]);
  const newPid = Number(await proxy.call('pid'));
  expect((await proxy.end()).code).toBe(0);
  expect([oldPid, newPid].map(isRunning)).toEqual([false, false]);
  expect((await box.run(['show', 'src/run.jsonl', '--json'])).json.summary).toMatchObject({ connections: 2 });
});

test('a request in flight fails clearly, and new ones wait for the new server', async () => {
  const box = sandbox();
  const proxy = reloading(box, writeServer(box));
  await proxy.open();
  proxy.send(toolCall('flying', 'hang'));
  await proxy.said('hanging');
  const gate = `while (!(await import('node:fs')).existsSync('go')) await new Promise((done) => setTimeout(done, 20));`;
  writeServer(box, { version: 'two', before: gate });
  expect(textOf(await proxy.responseTo('flying'))).toMatch(/^mcptap: The server was restarted/);
  proxy.send(
    toolCall('held', 'version'),
    toolCall('dropped', 'count'),
    { method: 'notifications/cancelled', params: { requestId: 'dropped' } },
    { id: 'ping', method: 'ping' },
  );
  expect((await proxy.responseTo('ping')).result).toEqual({});
  writeFileSync(box.path('go'), '');
  expect(textOf(await proxy.responseTo('held'))).toBe('two');
  expect(await proxy.call('count')).toBe('1');
});

test("an old server's question is withdrawn, and its late answer never reaches the new server", async () => {
  const box = sandbox();
  const proxy = reloading(box, writeServer(box));
  await proxy.open();
  const questions = (count) =>
    until(() => proxy.messages.filter(({ method }) => method === 'elicitation/create').at(count - 1));
  proxy.send(toolCall('first', 'ask'));
  const old = await questions(1);
  writeServer(box, { version: 'two' });
  await proxy.said('Reloaded');
  expect(proxy.messages.find(({ method }) => method === 'notifications/cancelled').params.requestId).toBe(
    old.id,
  );
  proxy.send(toolCall('second', 'ask'));
  const fresh = await questions(2);
  proxy.send({ id: old.id, result: { action: 'cancel' } }, { id: fresh.id, result: { action: 'accept' } });
  expect(textOf(await proxy.responseTo('second'))).toBe('[0,{"action":"accept"}]');
});

test('a crash and a build that does not start are shown, and the next save is tried', async () => {
  const box = sandbox();
  const proxy = reloading(box, writeServer(box));
  await proxy.open();
  expect(await proxy.call('crash')).toMatch(/exited with code 7[\s\S]*the disk is full/);
  writeServer(box, { before: 'const = 1;' });
  await proxy.said('exited with code 1');
  expect(await proxy.call('version')).toMatch(/is down[\s\S]*SyntaxError/);
  writeServer(box, { version: 'mended' });
  await proxy.said('Reloaded');
  expect(await proxy.call('version')).toBe('mended');
});

test('a handshake waits for a first build that starts', async () => {
  const box = sandbox();
  const proxy = reloading(box, writeServer(box, { before: 'const = 1;' }));
  const opening = proxy.open();
  await proxy.said('exited with code 1');
  writeServer(box);
  await opening;
  expect(await proxy.call('version')).toBe('one');
});

test('a folder that a build deletes and makes again is still watched', async () => {
  const box = sandbox();
  const proxy = reloading(box, writeServer(box));
  await proxy.open();
  rmSync(box.path('src'), { recursive: true });
  await proxy.said('exited with code 1');
  writeServer(box, { version: 'two' });
  await proxy.said('Reloaded');
  expect(await proxy.call('version')).toBe('two');
});

test('a server that writes into the watched folder as it starts is not restarted for ever', async () => {
  const box = sandbox();
  const before = `writeFileSync('src/state.json', String(Date.now())); await new Promise((done) => setTimeout(done, 300));`;
  const proxy = reloading(box, writeServer(box, { before }));
  await proxy.open();
  await proxy.said('seems to write src/state.json');
  expect(await proxy.call('version')).toBe('one');
});

test.each([
  [1, 'stdio'],
  [2, 'stdio'],
  [2, 'http'],
])('the official client %i stays connected over %s', async (sdk, transport) => {
  const box = sandbox();
  writeFileSync(box.path('settings.yaml'), 'a: 1\n');
  const args = ['watch', '--reload', 'settings.yaml', '--no-record'];
  const server = ['--', ...testServer('sdk2')];
  const target =
    transport === 'http'
      ? (await box.serve([...args, '--listen', '0', ...server])).url
      : [...MCPTAP, ...args, ...server];
  const { client, call, notifications } = await connectSdk(sdk, box, target);
  if (sdk === 2) await client.listen({ toolsListChanged: true });
  await call('count');
  appendFileSync(box.path('settings.yaml'), 'b: 2\n');
  await until(() => notifications.includes(CHANGED));
  expect((await call('count')).content[0].text).toBe('count 1');
});

test('a URL and a missing path are refused, and a config entry gets the full path', async () => {
  const box = sandbox();
  const server = writeServer(box);
  const url = await box.run(['watch', '--reload', 'src', 'http://127.0.0.1:9/mcp']);
  const typo = await box.run(['watch', '--reload', 'scr', '--', ...server]);
  expect([url.code, url.stderr]).toEqual([
    2,
    expect.stringContaining('Only a server that this command starts'),
  ]);
  expect([typo.code, typo.stderr]).toEqual([2, expect.stringContaining('scr cannot be watched')]);
  const { json } = await box.run(['watch', '--print-config', '--reload', 'src', '--', ...server]);
  expect(json.mcpServers.server.args.join(' ')).toMatch(/--reload \/\S+\/src /);
});
