import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { isRunning, MCPTAP, official, quoted, sandbox, testServer, until } from '../support/cli.ts';
import { sdk2OverHttp } from '../support/http-servers.ts';
import { connectSdk } from '../support/sdk-clients.ts';
import { answerOf, callDev, startSession, writeServer } from './support.ts';

const listed = async (box) => (await box.run(['session', 'list', '--json'])).json.sessions;

test('state lasts between commands, and the recording becomes a scenario that passes', async () => {
  const box = sandbox();
  const server = testServer('issue-tracker');
  const { recording } = await startSession(box, server);
  const { id } = (await callDev(box, 'create_issue', 'title=Login', '--json')).json.result.structuredContent;
  const got = await callDev(box, 'get_issue', `id=${id}`, '--json');
  expect(got.json.result.structuredContent).toMatchObject({ id, title: 'Login' });
  await box.run(['session', 'stop', 'dev']);

  await box.run(['export', recording, '--format', 'scenario', '-o', 'dev.mcp.yaml']);
  expect(box.read('dev.mcp.yaml')).toMatch(/call: create_issue[\s\S]*save:[\s\S]*call: get_issue/);
  expect((await box.run(['test', '--server', quoted(server)])).code).toBe(0);
});

test('every client command uses the one connection, and check uses a copy of the server', async () => {
  const box = sandbox();
  const server = writeServer(box);
  await box.run(['snapshot', '-o', 'alone.json', '--', ...server]);
  await startSession(box, server);
  writeFileSync(
    box.path('count.mcp.yaml'),
    'format: mcptap-scenario\nversion: 1\nsteps: [{ call: count }]\n',
  );
  for (const args of [
    ['ls', '@dev', '--trace'],
    ['request', '@dev', 'ping', '--timeout', '20'],
    ['lint', '@dev'],
    ['health', '@dev'],
    ['diff', 'alone.json', '@dev', '--fail-on', 'info'],
    ['test', '--server', '@dev'],
  ])
    expect([args, (await box.run(args)).code]).toEqual([args, 0]);
  expect((await box.run(['check', '@dev'])).stderr).toContain('not the session itself');
  expect([await answerOf(box, 'count'), await answerOf(box, 'setUp')]).toEqual([
    '2',
    'notifications/initialized',
  ]);
});

test('commands at the same time get their own answers and progress', async () => {
  const box = sandbox();
  await startSession(box, writeServer(box));
  const labels = ['a', 'b', 'c'];
  const runs = await Promise.all(
    labels.map((label) => box.run(['call', '@dev', 'slow', `label=${label}`, '--json'])),
  );
  const progress = ({ json }) =>
    json.frames.filter(({ kind, from }) => kind === 'notification' && from === 'server');
  expect(runs.map(({ json }) => json.result.content[0].text)).toEqual(labels);
  expect(runs.map((run) => progress(run).map(({ message }) => message.params))).toEqual(
    labels.map((message) => [{ progressToken: 'mcptap', progress: 1, message }]),
  );
});

test('each command answers the requests of its own call, and one that leaves cancels it', async () => {
  const box = sandbox();
  await startSession(box, writeServer(box));
  expect(await answerOf(box, 'ask', '--elicit', '{"name":"Ann"}')).toContain('Ann');
  expect(await answerOf(box, 'ask')).toContain('decline');
  const hanging = box.start(['call', '@dev', 'hang']);
  await until(() => hanging.stderr.includes('hanging'));
  await hanging.stop('SIGKILL');
  await until(async () => (await answerOf(box, 'setUp')).includes('notifications/cancelled'));
  expect((await callDev(box, 'hang', '--timeout', '0.2')).code).toBe(3);
  expect(await answerOf(box, 'count')).toBe('1');
});

test("a command's roots reach the server, and stay", async () => {
  const box = sandbox();
  for (const name of ['first', 'second']) mkdirSync(box.path(name));
  await startSession(box, official('filesystem', box.path('first')));
  expect(await answerOf(box, 'list_allowed_directories')).toContain(realpathSync(box.path('first')));
  await callDev(box, 'list_allowed_directories', '--root', 'second');
  await until(async () => (await answerOf(box, 'list_allowed_directories')).includes('second'));
});

test.each(['crash', 'crashLater'])('%s is reported to every command until a restart', async (tool) => {
  const box = sandbox();
  await startSession(box, writeServer(box));
  await callDev(box, 'count');
  const first = await callDev(box, tool);
  if (tool === 'crash') expect([first.code, first.stderr]).toEqual([4, expect.stringContaining('code 7')]);
  await until(async () => (await listed(box))[0].status === 'crashed');
  const { code, json } = await callDev(box, 'count', '--json');
  expect([code, json.failure.message]).toEqual([4, expect.stringContaining('exited with code 7')]);
  expect(json.failure.details).toContain('stderr: the disk is full');
  expect(await listed(box)).toMatchObject([{ name: 'dev', exitCode: 7 }]);
  expect((await box.run(['session', 'restart', 'dev'])).stdout).toContain('Its state is new');
  expect(await answerOf(box, 'count')).toBe('1');
});

test('--watch restarts on a change and says so, and outlasts a build that does not start', async () => {
  const box = sandbox();
  await startSession(box, writeServer(box), '--watch', 'src');
  const restarts = (count) => until(async () => (await listed(box))[0].restarts >= count);
  writeServer(box, { version: 'two' });
  await restarts(1);
  const { stdout, stderr } = await callDev(box, 'version');
  expect([stdout, stderr]).toEqual(['two\n', expect.stringMatching(/server\.mjs changed.*state is new/)]);
  expect((await callDev(box, 'version')).stderr).toBe('');

  writeServer(box, { before: 'const = 1;' });
  await restarts(2);
  const broken = await callDev(box, 'version');
  expect([broken.code, broken.stderr]).toEqual([
    4,
    expect.stringMatching(/did not start again[\s\S]*SyntaxError/),
  ]);
  writeServer(box, { version: 'three' });
  await restarts(3);
  expect(await answerOf(box, 'version')).toBe('three');
});

test('a restart fails the call that is under way', async () => {
  const box = sandbox();
  await startSession(box, writeServer(box));
  const hanging = box.start(['call', '@dev', 'hang']);
  await until(() => hanging.stderr.includes('hanging'));
  await box.run(['session', 'restart', 'dev']);
  expect(await hanging.done).toMatchObject({ code: 4, stderr: expect.stringContaining('restarted before') });
});

test.each([
  ['stop', (box) => box.run(['session', 'stop', 'dev'])],
  ['kill -9', (_, pid) => process.kill(pid, 'SIGKILL')],
  ['the loss of its state folder', (box) => rmSync(box.path('state'), { recursive: true })],
])('%s leaves no process, and the name can be used again', async (_, end) => {
  const box = sandbox();
  const server = writeServer(box, { before: 'setInterval(() => {}, 1000);' });
  const { pid } = await startSession(box, server);
  const serverPid = Number(await answerOf(box, 'pid'));
  await end(box, pid);
  await until(() => !isRunning(pid) && !isRunning(serverPid));
  await startSession(box, server);
  expect(readdirSync(box.path('state/sessions')).length).toBe(2);
});

test('an idle session ends, and the next command says so instead of starting a configured server', async () => {
  const box = sandbox();
  const [command, ...args] = writeServer(box);
  writeFileSync(box.path('mcptap.json'), JSON.stringify({ servers: { dev: { command, args } } }));
  const { pid } = await startSession(box, '@dev', '--idle', '0.3', '--yes');
  await until(() => !isRunning(pid));
  expect(await listed(box)).toEqual([{ name: 'dev', status: 'ended', idleSeconds: 0.3 }]);
  expect(await callDev(box, 'count')).toMatchObject({
    code: 4,
    stderr: expect.stringContaining('ended after 0.3 s'),
  });
  expect(await listed(box)).toEqual([]);
});

test("a session from another folder does not hide a project's own server", async () => {
  const box = sandbox();
  await startSession(box, writeServer(box));
  const [command, ...args] = testServer('issue-tracker');
  writeFileSync(box.path('mcptap.json'), JSON.stringify({ servers: { dev: { command, args } } }));
  expect((await box.run(['ls', '@dev', '--yes'])).stdout).toContain('create_issue');
});

test('only its owner reaches it, and its secrets are kept nowhere', async () => {
  const box = sandbox();
  const secret = ['k7Qz', 'p0Lm9', 'Xw3vR8tY'].join('');
  const { recording } = await startSession(box, writeServer(box), '--env', `VAULT=${secret}`);
  const file = box.read('state/sessions/dev.json');
  const { socket } = JSON.parse(file);
  const modes = [box.path('state/sessions'), box.path('state/sessions/dev.json'), socket].map(
    (path) => statSync(path).mode & 0o777,
  );
  expect(modes).toEqual([0o700, 0o600, 0o600]);
  const stranger = connect(socket);
  const heard = [];
  stranger.on('data', (chunk) => heard.push(chunk)).write('C{"token":"guess","action":"describe"}\n');
  await once(stranger, 'close');
  expect(heard).toEqual([]);

  const { stderr } = await callDev(box, 'secret', '--trace');
  const kept = await until(() => /.*using.*/.exec(box.read(recording.slice(box.folder.length)))?.[0]);
  expect(file + stderr + kept).not.toContain(secret);
});

test('a state folder with a long path still has a socket, which goes with the session', async () => {
  const box = sandbox();
  box.env.MCPTAP_HOME = box.path('deep'.repeat(30));
  await startSession(box, writeServer(box));
  const { socket } = JSON.parse(box.read(`${'deep'.repeat(30)}/sessions/dev.json`));
  expect(await answerOf(box, 'count')).toBe('1');
  await box.run(['session', 'stop', 'dev']);
  expect(existsSync(socket)).toBe(false);
});

test('a URL can be a session, in which input rounds work', async () => {
  const box = sandbox();
  const server = await sdk2OverHttp(box);
  await startSession(box, server.url);
  const answers = ['--elicit', '{"n":2}', '--elicit', '{"ok":true}'];
  expect(await answerOf(box, 'book', 'city=Oslo', ...answers)).toBe('booked Oslo, nights=2');
  await server.stop('SIGKILL');
  expect((await callDev(box, 'count')).code).toBe(4);
});

test('a real client joins a session through watch', async () => {
  const box = sandbox();
  await startSession(box, writeServer(box));
  await callDev(box, 'count');
  const { call } = await connectSdk(1, box, [...MCPTAP, 'watch', '--no-record', '@dev']);
  expect((await call('count')).content[0].text).toBe('2');
});

test('mistakes are named, and leave no session', async () => {
  const box = sandbox();
  const server = quoted(writeServer(box));
  const failure = async (...args) => {
    const { code, stderr } = await box.run(['session', ...args]);
    return `${code} ${stderr}`;
  };
  expect(await failure('start', 'dev', 'node missing.js')).toMatch(
    /^4 [\s\S]*exited with code 1[\s\S]*Cannot find module/,
  );
  expect(await failure('start', 'dev', server, '--watch', 'scr')).toMatch(/^2 .*scr cannot be watched/);
  expect(await failure('start', '../dev', server)).toMatch(/^2 .*cannot be a session's name/);
  expect(await failure('stpo', 'dev')).toMatch(/^2 .*Did you mean stop/);
  expect(await failure('stop', 'dev')).toMatch(/^2 .*no session named dev/);
  expect(await listed(box)).toEqual([]);

  await startSession(box, server);
  expect(await failure('start', 'dev', server)).toMatch(/^2 .*already running/);
  expect((await callDev(box, 'count', '--protocol-version', '2024-11-05')).stderr).toContain(
    'speaks 2025-11-25',
  );
  expect(await answerOf(box, 'count')).toBe('1');
});
