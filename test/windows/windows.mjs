// Runs on Node for Windows, by `npm run test:windows`. Vitest's native parts are those of the host, so this is node:test.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readdirSync } from 'node:fs';
import { describe, test } from 'node:test';
import { promisify } from 'node:util';
import { DESKTOP_CONFIG, mainJob, record, serveDashboard, tapAClient } from '../install/main-job.mjs';
import { CHANGING, keepASession, reloadUnderAClient } from '../install/restarts.mjs';
import { call, newUser } from '../install/user.mjs';
import { fromRoot, isRunning, until } from '../support/plain.mjs';

assert.equal(process.platform, 'win32');

const MCPTAP = [process.execPath, fromRoot('dist/cli.js')];
const DEMO = [...MCPTAP, 'demo', '--serve'];
const STUBBORN = [process.execPath, fromRoot('test/windows/stubborn-server.mjs')];
const CRASHING = [process.execPath, fromRoot('test/windows/crashing-server.mjs')];
const userOf = (t) => newUser(MCPTAP, (end) => t.after(end));

/** Installs a command as npm does, with a shell script beside the .cmd file, and gives the variables that find it. */
function shim(user, name, words) {
  user.write(`my tools/${name}`, '#!/bin/sh\nexit 1\n');
  user.write(`my tools/${name}.cmd`, `@${words.map((word) => `"${word}"`).join(' ')} %*\r\n`);
  return { PATH: user.path('my tools') };
}

describe('on Windows', { concurrency: 2, timeout: 540_000 }, () => {
  test('the main job, with attach and detach in %APPDATA%, run and the viewer', (t) => mainJob(userOf(t)));

  test('the single executable is built, taps a client and serves its pages', async (t) => {
    const user = userOf(t);
    // conda-forge does not install Node's licence, and this executable is thrown away.
    user.write('LICENSE', 'Node.js is licensed for use as follows.');
    const flags = ['--out', user.path(), '--node-license', user.path('LICENSE')];
    await promisify(execFile)(process.execPath, ['scripts/build-binary.mjs', ...flags], {
      cwd: fromRoot(''),
    });
    const binaryUser = user.using([user.path('mcptap.exe')]);
    await tapAClient(binaryUser);
    await serveDashboard(binaryUser);
  });

  test('the tour runs, and removes the folder that its servers ran in', async (t) => {
    const user = userOf(t);
    mkdirSync(user.path('temp'));
    const printed = await user.run(['demo'], { env: { TEMP: user.path('temp'), TMP: user.path('temp') } });
    assert.match(printed, /postgres:\/\/ada:\[REDACTED:.*Next, try your own server/s);
    assert.doesNotMatch(readdirSync(user.path('temp')).join(), /mcptap/);
  });

  test('a .cmd shim works behind the tap, although a client passes on neither COMSPEC nor PATHEXT', async (t) => {
    const user = userOf(t);
    const env = shim(user, 'demo', MCPTAP);
    const entry = { command: 'demo', args: ['demo', '--serve'], env };
    user.write(DESKTOP_CONFIG, JSON.stringify({ mcpServers: { demo: entry } }));
    assert.equal((await user.json(['discover'])).servers[0].availability, 'ready');
    await user.run(['attach', 'demo', '--yes']);
    const client = await user.connect(JSON.parse(user.read(DESKTOP_CONFIG)).mcpServers.demo);
    assert.equal(await call(client, 'echo', { text: 'hi' }), 'hi');
    const printed = await user.run(['watch', '--print-config', 'demo'], { env });
    assert.equal(JSON.parse(printed).mcpServers.demo.args.at(-1), user.path('my tools', 'demo.cmd'));
  });

  test('a session keeps its server behind a named pipe', async (t) => {
    const user = userOf(t);
    assert.match(
      await keepASession(user, ['server'], shim(user, 'server', CHANGING)),
      /^\\\\\.\\pipe\\mcptap-/,
    );
  });

  test('watch --reload restarts a server under its client', (t) => {
    const user = userOf(t);
    return reloadUnderAClient(user, ['server'], shim(user, 'server', CHANGING));
  });

  test("an entry's Path replaces the PATH that it inherits", async (t) => {
    const user = userOf(t);
    const { PATH } = shim(user, 'demo', DEMO);
    user.write(
      DESKTOP_CONFIG,
      JSON.stringify({ mcpServers: { demo: { command: 'demo', env: { Path: PATH } } } }),
    );
    assert.deepEqual((await user.json(['preflight', '@demo'])).findings, []);
  });

  test("run passes awkward arguments through a .cmd shim, and gives the command's exit code", async (t) => {
    const user = userOf(t);
    await record(user);
    user.write('print.cjs', 'console.log(JSON.stringify(process.argv.slice(2))); process.exit(7);');
    const env = shim(user, 'tests', [process.execPath, 'print.cjs']);
    const args = ['a b', 'a&b|c', 'say "hi"', 'C:\\folder\\', 'ä 用'];
    const printed = await user.run(['run', '--mock', 'a=r.jsonl', '--', 'tests', ...args], { env, code: 7 });
    assert.deepEqual(JSON.parse(printed), args);
  });

  test('a server that will not exit is ended with its whole tree, from a .cmd shim down', async (t) => {
    const user = userOf(t);
    const { result } = await user.json(['call', 'stubborn', 'pids'], {
      env: shim(user, 'stubborn', STUBBORN),
    });
    const pids = JSON.parse(result.content[0].text);
    assert.equal(pids.length, 2);
    await until(() => !pids.some(isRunning));
  });

  test('a file that another program has open is replaced once that lets go, and otherwise left alone', async (t) => {
    const user = userOf(t);
    user.write('c.json', 'old');
    const reader = openSync(user.path('c.json'), 'r');
    const snapshot = ['snapshot', '-o', 'c.json', '--', ...DEMO];
    const { code, stderr } = await user.start(snapshot).done;
    assert.deepEqual([code, /has it open/.test(stderr), user.read('c.json')], [2, true, 'old']);
    const replacing = user.run(snapshot);
    await until(() => readdirSync(user.path()).some((name) => name.endsWith('.tmp')));
    closeSync(reader);
    await replacing;
    assert.match(user.read('c.json'), /mcptap-demo/);
  });

  test('output to NUL makes no file', async (t) => {
    const user = userOf(t);
    await user.run(['snapshot', '-o', 'NUL', '--', ...DEMO]);
    await user.run(['record', '-o', 'nul', '--', ...DEMO]);
    assert.deepEqual(
      readdirSync(user.path()).filter((name) => /nul/i.test(name)),
      [],
    );
  });

  test('leaving the terminal UI of a tap lets the tap end by itself', async (t) => {
    const user = userOf(t);
    const tap = user.start(['watch', '--tui', '--script', 'q', '--listen', '0', '--', ...DEMO]);
    const { code, stderr } = await tap.done;
    assert.equal(code, 0, stderr);
  });

  test('fuzz finds a crash, and saves it as a scenario that fails', async (t) => {
    const user = userOf(t);
    const flags = ['--allow-tool', 'math:root?', '--seed', '1', '--max-calls', '30', '-o', 'faults'];
    const { findings } = await user.json(['fuzz', ...flags, '--', ...CRASHING], { code: 1 });
    assert.ok(findings.find(({ rule }) => rule === 'fuzz.exit').witness.arguments.n < 0);
    await user.run(['test', 'faults', '--yes'], { code: 1 });
  });

  test('bench puts load on a server', async (t) => {
    const load = ['echo', 'text=hi', '--rate', '20', '--duration', '1'];
    const { ok, calls, errors } = await userOf(t).json(['bench', ...load, '--', ...DEMO]);
    assert.deepEqual([ok, calls > 0, errors], [true, true, 0]);
  });

  test('a tap serves HTTP, and its recording can be read but not replaced while it runs', async (t) => {
    const user = userOf(t);
    const tap = user.start(['record', '--listen', '0', '-o', 'r.jsonl', '--', ...DEMO]);
    const [, url] = await until(() => /Listening on (\S+)/.exec(tap.stderr));
    assert.equal((await user.json(['call', url, 'echo', 'text=hi'])).result.content[0].text, 'hi');
    assert.match(await user.run(['show', 'r.jsonl']), /tools\/call echo/);
    const { failure } = await user.json(['redact', 'r.jsonl', '-o', 'r.jsonl'], { code: 2 });
    assert.match(failure.message, /is recording to r\.jsonl/);
    tap.child.kill();
    await tap.done;
    await user.run(['redact', 'r.jsonl', '-o', 'r.jsonl']);
  });
});
