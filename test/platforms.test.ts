// Windows behaviour. Elsewhere, stand-ins take the place of its programs and show what they would be given.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test, vi } from 'vitest';
import { privatePipe } from '../src/app/test-mock/pipe.ts';
import { statePath } from '../src/core/trace/state-path.ts';
import { withVariables } from '../src/net/transport/server-address.ts';
import { findProgram } from '../src/net/transport/stdio/find-program.ts';
import { ProcessGroup } from '../src/net/transport/stdio/process-group.ts';
import { DEMO, isRunning, MCPTAP, quoted, sandbox, until } from './support/cli.ts';
import { scripted } from './support/scripted.ts';

const isWindows = process.platform === 'win32';

test.each([
  ['win32', { LOCALAPPDATA: 'local' }, 'local/mcptap'],
  ['win32', {}, 'home/AppData/Local/mcptap'],
  ['darwin', {}, 'home/Library/Application Support/mcptap'],
  ['linux', { XDG_STATE_HOME: 'xdg' }, 'home/.local/state/mcptap'],
])('the state folder on %s with %j', (platform, env, path) => {
  expect(statePath({ platform, env: { HOME: 'home', ...env }, cwd: '.' })).toBe(join(path));
});

test('on Windows alone, a given variable replaces its other spellings', () => {
  const [inherited, given] = [{ PATH: 'old', HOME: 'h' }, { Path: 'new' }];
  expect(withVariables(inherited, given, 'win32')).toEqual({ HOME: 'h', Path: 'new' });
  expect(withVariables(inherited, given, 'linux')).toEqual({ PATH: 'old', HOME: 'h', Path: 'new' });
});

test("a .cmd shim is found before npm's shell script of the same name", () => {
  const box = sandbox();
  for (const name of ['npx', 'npx.cmd']) writeFileSync(box.path(name), '');
  const env = { Path: [box.path('none'), box.folder].join(delimiter), PATHEXT: '.exe;.cmd' };
  expect(findProgram({ command: ['npx'], env, cwd: '/' })).toBe(box.path('npx.cmd'));
});

test("a test's mock is on a named pipe on Windows", () => {
  const [one, other] = [privatePipe('win32').path, privatePipe('win32').path];
  expect(one).toMatch(/^\\\\\.\\pipe\\mcptap-[\w-]+$/);
  expect(other).not.toBe(one);
});

test('a server that will not exit is ended with what it started', async () => {
  const box = sandbox();
  const command = scripted(
    box,
    `import { spawn } from 'node:child_process';
    const child = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 100000)'], { stdio: 'ignore' });
    serve({ 'tools/call': () => text([process.pid, child.pid].join()) });`,
  );
  const { json } = await box.run(['call', 'echo', '--json', '--', ...command]);
  const pids = json.result.content[0].text.split(',').map(Number);
  expect(pids).toHaveLength(2);
  await until(() => !pids.some(isRunning));
});

describe.skipIf(isWindows)('as if on Windows', () => {
  function standIn(box, name, then = '') {
    const log = box.path(`${name}.log`);
    const script = `#!/bin/sh\nprintf '%s\\n' "$@" > ${quoted([log])}.new && /bin/mv ${quoted([log])}.new ${quoted([log])}\n${then}\n`;
    writeFileSync(box.path(name), script, { mode: 0o755 });
    return async () =>
      (await until(() => existsSync(log) && readFileSync(log, 'utf8'))).trimEnd().split('\n');
  }

  // Wine's taskkill has no /t, so test/windows reaches only what follows its failure.
  test("a process tree is ended by the system's taskkill, which is waited for, and no signal is sent", async () => {
    const box = sandbox();
    mkdirSync(box.path('System32'));
    const given = standIn(box, 'System32/taskkill.exe');
    const kill = vi.fn(() => {
      throw new Error('ESRCH');
    });
    const group = new ProcessGroup(4321, { platform: 'win32', env: { SystemRoot: box.folder }, kill });
    group.signal('SIGTERM');
    await group.sweep(0);
    expect(kill.mock.calls).toEqual([[4321, 0]]);
    expect(await given()).toEqual(['/pid', '4321', '/t', '/f']);
  });

  test('a .cmd shim runs through cmd.exe, with its arguments quoted', async () => {
    const box = sandbox();
    const given = standIn(box, 'cmd.exe', `exec ${quoted(DEMO)}`);
    writeFileSync(box.path('tool.cmd'), '');
    writeFileSync(box.path('windows.mjs'), "Object.defineProperty(process, 'platform', { value: 'win32' });");
    const [node, cli] = MCPTAP;
    const preload = ['--import', pathToFileURL(box.path('windows.mjs')).href];
    const env = { PATH: box.folder, PATHEXT: '.cmd', comspec: box.path('cmd.exe') };
    const run = await box
      .launch([node, ...preload, cli, 'ls', '--json', '--', 'tool', 'a&b c'], { env })
      .end();
    expect(run.json.server.name).toBe('mcptap-demo');
    expect((await given()).slice(-2)).toEqual(['/c', `""${box.path('tool.cmd')}" "a&b c""`]);
  });
});
