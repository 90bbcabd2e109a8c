import { chmodSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withoutTap, withTap } from '../../src/features/client-configs/attach/rewrite.ts';
import { saveConfig } from '../../src/features/client-configs/attach/save.ts';
import { initialize, MCPTAP } from '../support/cli.ts';
import { CURSOR, DESKTOP, machineWith, picky, sampleMachine, servers } from './support.ts';

const TAP = ['C:\\Program Files\\node.exe', '/opt/mcptap/dist/cli.js', 'watch', '--'];
const [CODEX, GOOSE, CONTINUE] = [
  'home/.codex/config.toml',
  'home/.config/goose/config.yaml',
  'home/.continue/config.yaml',
];

/** Attaches, checks that the entry means what it did, and detaches, which must give the same bytes. */
async function roundTrip(box, name) {
  const { entry } = (await box.scan()).named[name];
  const bytes = readFileSync(entry.file.path);
  await saveConfig(entry.file, await withTap(entry, entry.file, TAP));
  const attached = (await box.scan()).named[name].entry;
  expect(attached.definition).toEqual({ ...entry.definition, tap: TAP });
  await saveConfig(attached.file, await withoutTap(attached, entry.file));
  expect(readFileSync(entry.file.path, 'latin1')).toBe(bytes.toString('latin1'));
}

test('every stdio server of the sample comes back byte for byte', async () => {
  const box = sampleMachine();
  const local = (await box.scan()).entries.filter(({ definition }) => definition.transport === 'stdio');
  expect(local.length).toBeGreaterThan(30);
  for (const { name } of local) await roundTrip(box, name);
});

test.each([
  [CURSOR, '{"mcpServers":{"a":{"command":"x"}}}'],
  [CURSOR, '{"mcpServers": {"a": {\r\n\t"command": "\\u0078", // why\r\n\t"env": {}\r\n}}}'],
  [CURSOR, '{"mcpServers":{"a":{"args":[ /* none */ ],"command":"x"}}}'],
  [CURSOR, '{"mcpServers":{"a":{"command":"x","args":null}}}'],
  [CURSOR, '{"mcpServers":{"a":{"command":"old"},"a":{"command":"x","args":[1.50]}}}'],
  [CURSOR, Buffer.from('\ufeff{"mcpServers":{"a":{"command":"é"}}}', 'utf16le')],
  [CURSOR, Buffer.from('\ufeff{"mcpServers":{"a":{"command":"é"}}}', 'utf16le').swap16()],
  [CURSOR, '\ufeff{"mcpServers":{"a":{"command":"é\ufffd"}}}'],
  ['home/.openclaw/openclaw.json', "{mcp:{servers:{a:{command:'x',},},},}"],
  ['project/opencode.json', '{"mcp":{"a":{"type":"local","command":["x"]}}}'],
  [CODEX, "when = 1979-05-27 07:32:00.5\n[[other]]\nx = 1\n[ mcp_servers . 'a' ]\n  command = 'C:\\x' # why"],
  [CODEX, 'mcp_servers.a.command = """x"""\r\nmcp_servers.a.env.A = "b"\r\n'],
  [CODEX, 'mcp_servers = { a = { command = "x" } }'],
  [GOOSE, 'extensions:\n  a:\n    cmd: x # why\n    type: stdio\n'],
  [GOOSE, 'extensions:\n  a:\n    args:\n    cmd: x\n'],
  [GOOSE, 'extensions:\n  a:\n    args: # none\n    cmd: x\n'],
  [GOOSE, 'extensions:\n  a:\n    cmd: >-\n      x\n    args: []\n'],
  [GOOSE, 'extensions: {a: {cmd: x}}'],
  [GOOSE, 'common: &common [p, 3.10]\nextensions:\n  a:\n    cmd: x\n    args: *common\n'],
  [GOOSE, 'common: &common {args: [p]}\nextensions:\n  a:\n    <<: *common\n    cmd: x\n'],
  [CONTINUE, `mcpServers:\r\n- command: \${{ secrets.BIN }}/x\r\n  name: a\r\n`],
  [
    CONTINUE,
    'mcpServers:\n  - name: a\n    command: x\n    args:\n      # first\n      - "p" # why\n      - 007',
  ],
])('%s comes back byte for byte: %j', (path, text) => roundTrip(machineWith({ [path]: text }), 'a'));

test('the attached entry runs the server and records; twice is once; detach restores all', async () => {
  const text = servers({ app: picky(), other: picky() });
  const box = machineWith({ 'dotfiles/mcp.json': text });
  mkdirSync(box.path('home/.cursor'));
  symlinkSync(box.path('dotfiles/mcp.json'), box.path(CURSOR));
  chmodSync(box.path(CURSOR), 0o640);
  expect((await box.run(['attach', 'app'], {}, 'y\n')).code).toBe(2);
  expect((await box.run(['attach', 'app', '--dry-run', '--yes'])).stdout).toMatch(
    /^\+ .* watch --name=app -- /m,
  );
  expect(box.read(CURSOR)).toBe(text);

  const { backup } = (await box.run(['attach', 'app', '--yes', '--json'])).json;
  const attached = box.read(CURSOR);
  expect([readFileSync(backup, 'utf8'), statSync(backup).mode & 0o777]).toEqual([text, 0o600]);
  expect((await box.run(['attach', 'app', '--yes'])).stdout).toContain('already attached');
  expect(box.read(CURSOR)).toBe(attached);
  const { command, args } = JSON.parse(attached).mcpServers.app;
  expect([command, args[0]]).toEqual(MCPTAP);
  const client = box.launch([command, ...args]);
  client.send(initialize());
  expect((await client.end()).messages[0].id).toBe('init');
  expect((await box.run(['show'])).stdout).toContain('initialize');

  for (const step of ['attach other', 'detach app', 'detach other', 'detach other'])
    expect((await box.run([...step.split(' '), '--yes'])).code).toBe(0);
  expect(box.read(CURSOR)).toBe(text);
  expect([lstatSync(box.path(CURSOR)).isSymbolicLink(), statSync(box.path(CURSOR)).mode & 0o777]).toEqual([
    true,
    0o640,
  ]);
});

test('detach keeps the edits made since, also when the client has rewritten the file', async () => {
  const box = machineWith({ [DESKTOP]: servers({ a: { command: 'x', args: ['1'] }, b: { command: 'y' } }) });
  for (const name of ['a', 'b']) await box.run(['attach', name, '--yes']);
  const { a, b } = JSON.parse(box.read(DESKTOP)).mcpServers;
  box.write(
    DESKTOP,
    servers({
      a: { ...a, args: [...a.args, '2'] },
      b: { args: b.args, command: b.command },
      c: { command: 'z' },
    }),
  );
  for (const name of ['a', 'b']) await box.run(['detach', name, '--yes']);
  expect(box.read(DESKTOP)).toBe(
    servers({ a: { command: 'x', args: ['1', '2'] }, b: { command: 'y' }, c: { command: 'z' } }),
  );
});

test('attach renews a tap that has moved', async () => {
  const box = machineWith({
    [CURSOR]: servers({ a: { command: '/gone/node', args: [...TAP.slice(1), 'node'] } }),
  });
  expect((await box.scan()).named.a.availability).toBe('blocked');
  await box.run(['attach', 'a', '--yes']);
  expect((await box.scan()).named.a.entry.definition).toMatchObject({
    tap: [...MCPTAP, 'watch', '--name=a', '--'],
    words: ['node'],
  });
});

test.each([
  [['/opt/mcptap'], true],
  [['/opt/mcptap-linux-x64'], true],
  [['C:\\Tools\\MCPTAP (1).EXE'], true],
  [['/usr/bin/node', '/opt/mcptap/dist/cli.js'], true],
  [['/opt/mcptap/cargo'], false],
  [['/opt/mcptapir'], false],
])('%j before watch is a tap: %s', async (self, isTap) => {
  const [command, ...args] = [...self, 'watch', '--', 'server', '1'];
  const box = machineWith({ [CURSOR]: servers({ a: { command, args } }) });
  await box.run(['detach', 'a', '--yes']);
  expect(JSON.parse(box.read(CURSOR)).mcpServers.a).toEqual(
    isTap ? { command: 'server', args: ['1'] } : { command, args },
  );
});

test('nothing is written for a remote server, a shared anchor or a file that changed meanwhile', async () => {
  const yaml = 'extensions:\n  a: {cmd: x, args: &shared [p]}\n  b: {cmd: y, args: *shared}\n';
  const box = machineWith({
    [GOOSE]: yaml,
    [CURSOR]: servers({ far: { url: 'https://a.invalid' }, near: picky() }),
  });
  for (const name of ['a', 'far']) expect((await box.run(['attach', name, '--yes'])).code).toBe(2);
  expect(box.read(GOOSE)).toBe(yaml);
  const { entry } = (await box.scan()).named.near;
  box.write(CURSOR, '{}');
  await expect(saveConfig(entry.file, await withTap(entry, entry.file, TAP))).rejects.toThrow(
    'changed meanwhile',
  );
});
