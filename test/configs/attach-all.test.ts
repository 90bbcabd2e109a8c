import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { MCPTAP } from '../support/cli.ts';
import { CURSOR, DESKTOP, machineWith, sampleMachine, servers } from './support.ts';

const GOOSE = 'home/.config/goose/config.yaml';
const statuses = ({ json }) => Object.fromEntries(json.entries.map(({ name, status }) => [name, status]));

test('every server of the sample is attached under its name, and all files come back byte for byte', async () => {
  const box = sampleMachine();
  const { entries } = await box.scan();
  const contents = () => entries.map(({ file }) => readFileSync(file.path, 'latin1'));
  const before = contents();
  expect((await box.run(['attach', '--all'])).code).toBe(2);
  expect((await box.run(['attach', '--all', '--dry-run', '--yes'])).code).toBe(0);
  expect(contents()).toEqual(before);

  const { code, json } = await box.run(['attach', '--all', '--yes', '--json']);
  expect([code, json.entries.length]).toEqual([0, entries.length]);
  const after = (await box.scan()).entries;
  expect(after.map(({ definition }) => definition.words)).toEqual(
    entries.map(({ definition }) => definition.words),
  );
  for (const { name, definition, whyOff } of after)
    expect(definition.tap.includes(`--name=${name}`), name).toBe(definition.transport === 'stdio' && !whyOff);
  const again = await box.run(['attach', '--all', '--json']);
  expect(new Set(Object.values(statuses(again)))).toEqual(new Set(['unchanged', 'skipped']));
  expect((await box.run(['detach', '--all', '--yes'])).code).toBe(0);
  expect(contents()).toEqual(before);
});

test('an entry or a file that fails is reported and left as it was, and the others are written', async () => {
  const desktop = servers({ one: { command: 'x' }, two: { command: 'y' } });
  const box = machineWith({
    [GOOSE]: 'extensions:\n  a: {cmd: x, args: &shared [p]}\n  b: {cmd: y, args: *shared}\n',
    [DESKTOP]: desktop,
    [CURSOR]: servers({ far: { url: 'https://a.invalid' }, line: { command: 'node server.js' } }),
    'home/.codex/config.toml': '[mcp_servers',
  });
  // A file where the second entry's backup needs its folder fails the config after its first backup.
  const { backup } = (await box.run(['attach', 'two', '--yes', '--json'])).json;
  box.write(DESKTOP, desktop);
  rmSync(dirname(backup), { recursive: true });
  writeFileSync(dirname(backup), '');

  const result = await box.run(['attach', '--all', '--yes', '--json']);
  expect([result.code, result.json.ok, result.json.problems.length]).toEqual([2, false, 1]);
  expect(statuses(result)).toEqual({
    one: 'failed',
    two: 'failed',
    far: 'skipped',
    line: 'changed',
    a: 'failed',
    b: 'changed',
  });
  expect(box.read(DESKTOP)).toBe(desktop);
  expect(statuses(await box.run(['detach', '--all', '--client', 'cursor', '--yes', '--json']))).toEqual({
    line: 'changed',
  });
  expect(JSON.parse(box.read(CURSOR)).mcpServers.line).toEqual({ command: 'node server.js' });
  expect((await box.run(['attach', 'one', '--all'])).stderr).toContain('either a NAME or --all');
});

test('a tap without a name gets one', async () => {
  const [command, script] = MCPTAP;
  const box = machineWith({ [CURSOR]: servers({ a: { command, args: [script, 'watch', '--', 'x'] } }) });
  await box.run(['attach', '--all', '--yes']);
  expect(JSON.parse(box.read(CURSOR)).mcpServers.a.args).toEqual([script, 'watch', '--name=a', '--', 'x']);
});
