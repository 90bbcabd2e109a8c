import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DEMO, MCPTAP, quoted, sandbox } from './support/cli.ts';
import { scripted } from './support/scripted.ts';

function noting(box) {
  const server = scripted(
    box,
    `import { appendFileSync } from 'node:fs';
    appendFileSync(${JSON.stringify(box.path('launches'))}, JSON.stringify([process.pid, process.cwd(), process.env.MARK]) + '\\n');
    serve();`,
  );
  const launches = () =>
    existsSync(box.path('launches')) ? box.read('launches').trim().split('\n').map(JSON.parse) : [];
  return { server, launches };
}

test('ls launches its server once, as the flags say', async () => {
  const box = sandbox();
  const { server, launches } = noting(box);
  mkdirSync(box.path('sub'));
  for (const line of [
    [quoted(server)],
    ['--json', '--', ...server],
    [quoted(server), '--cwd', 'sub', '--env', 'MARK=1'],
  ])
    expect((await box.run(['ls', ...line])).code).toBe(0);
  expect(launches().map(([, cwd, mark]) => [cwd.endsWith('sub'), mark])).toEqual([
    [false, null],
    [false, null],
    [true, '1'],
  ]);
});

test('a line that is refused, or asks for help, launches nothing', async () => {
  const box = sandbox();
  const { server, launches } = noting(box);
  for (const more of [['--help'], ['--nope'], ['tool', 'extra'], ['--', 'extra']])
    await box.run(['ls', quoted(server), ...more]);
  await box.run(['ls', quoted(server)]);
  expect(launches()).toHaveLength(1);
  writeFileSync(box.path('mcptap.json'), '{');
  expect((await box.run(['ls', 'touch ran'])).code).toBe(2);
  expect(existsSync(box.path('ran'))).toBe(false);
});

test.each([
  ['--help', 0, ''],
  ['ls true', 2, 'The current folder no longer exists'],
])('in a deleted folder, %s exits %i', async (line, code, cause) => {
  const script = `mkdir gone && cd gone && rmdir ../gone && exec ${quoted(MCPTAP)} ${line}`;
  expect(await sandbox().launch(['sh', '-c', script]).done).toMatchObject({
    code,
    stderr: expect.stringContaining(cause),
  });
});

test.each([
  [['--', 'node server.js'], 'Leave out the quotes'],
  [['./'], 'is a folder'],
])('ls %j names the slip', async (line, cause) => {
  expect(await sandbox().run(['ls', ...line])).toMatchObject({
    code: 4,
    stderr: expect.stringContaining(cause),
  });
});

test('a proxy loads the encoding library only when it has a file to read', async () => {
  const box = sandbox();
  writeFileSync(
    box.path('spy.cjs'),
    `process.on('exit', () => console.error(Object.keys(require.cache).join()));`,
  );
  const loadsIt = async (...args) =>
    (await box.run(args, { env: { NODE_OPTIONS: '--require ./spy.cjs' } })).stderr.includes(
      'encoding-sniffer',
    );
  const record = ['record', '-o', 'r.jsonl', '--', ...DEMO];
  expect([await loadsIt('--help'), await loadsIt(...record), await loadsIt(...record)]).toEqual([
    false,
    false,
    true,
  ]);
});
