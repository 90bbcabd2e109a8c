import { appendFileSync, mkdirSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DEMO, initialize, lines, until } from '../support/cli.ts';
import { inProcessSandbox } from '../support/in-process.ts';
import { called, HEADER, handshake, writeRecording } from '../support/recording.ts';

/** A recording in the state folder, of one second from `minute` on. */
function recorded(box, file, minute, opened, events, clientName = 'codex-mcp-client') {
  const at = new Date(Date.UTC(2026, 0, 1, 9, minute));
  const all = [{ kind: 'open', at, transport: 'stdio', ...opened }, ...events];
  const text = all.map((event, t) => JSON.stringify({ t, conn: 'c', ...event })).join('\n');
  const path = box.path(`state/recordings/${file}.jsonl`);
  mkdirSync(box.path('state/recordings'), { recursive: true });
  writeFileSync(path, `${HEADER}\n${text.replace('"name":"c"', `"name":"${clientName}"`)}\n`);
  utimesSync(path, at, new Date(+at + 1000));
  return path;
}
const healthy = (text) => [
  ...handshake(),
  ...called(1, 'echo', {}, text),
  { kind: 'close', code: 0, by: 'client' },
];
const crash = [...handshake(), { kind: 'close', code: 1, by: 'server' }];

test('a name is the entry, the server itself or its command, and may be narrowed by client', async () => {
  const box = inProcessSandbox();
  recorded(box, 'a', 0, { name: 'Files' }, healthy('first'), 'cursor-vscode');
  recorded(box, 'b', 5, { name: 'Files' }, healthy('second'));
  recorded(box, 'c', 9, { command: ['node', '/srv/weather.js'] }, healthy('third'));
  const expected = { '@files': 'second', '@cursor:files': 'first', '@s': 'third', '@weather': 'third' };
  for (const [name, text] of Object.entries(expected))
    expect((await box.run(['show', name])).stdout).toContain(text);
  expect((await box.run(['export', '@files', '--format', 'har'])).stdout).toContain('second');
  expect(await box.run(['show', '@fils'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean @Files?'),
  });
});

test('triage reads each launch of a restarted server, and tells of a client that ran beside', async () => {
  const box = inProcessSandbox();
  const paths = [crash, healthy('')].map((events, minute) =>
    recorded(box, `db${minute}`, minute, { name: 'db', parent: 5 }, events),
  );
  const other = recorded(box, 'other', 0, { name: 'web', parent: 6 }, healthy(''), 'cursor');
  for (const operands of [[], ['@db'], paths]) {
    const { code, json } = await box.run(['triage', ...operands, '--json']);
    expect([code, json.recordings.map(({ path }) => path)]).toEqual([1, paths]);
  }
  expect((await box.run(['triage'])).stderr).toContain('another client ran @web');
  expect(Object.keys((await box.run(['triage', other, '--json'])).json)).not.toContain('recordings');
});

test('several files are one JSON value, whose steps say whose they are', async () => {
  const box = inProcessSandbox();
  const files = ['a', 'b'].map((name) => writeRecording(box, `${name}.jsonl`, called(1, name, {}, '')));
  const { json } = await box.run(['show', ...files, './a.jsonl', '--json', '--filter', 'tool:*']);
  expect(json.steps.map(({ file, server, tool }) => [file, server, tool].join())).toEqual(
    ['a', 'a', 'b', 'b'].map((name) => `${name}.jsonl,${name},${name}`),
  );
  expect([json.summary.requests, json.recordings.map(({ summary }) => summary.requests)]).toEqual([
    2,
    [1, 1],
  ]);
  expect((await box.run(['show', ...files])).stdout).toMatch(/^== a: a.jsonl$.*^== b: b.jsonl$/ms);
  expect((await box.run(['show', ...files, 'gone.jsonl', '--json'])).json.failure.kind).toBe('input');
  const following = box.start(['show', ...files, '--follow']);
  await until(() =>
    ['a', 'b'].every((name) => new RegExp(`^${name} .*← tools/call ${name}`, 'm').test(following.stdout)),
  );
  expect((await following.stop()).code).toBe(0);
});

test('the list shows a running tap, and reads neither a damaged file nor the middle of a huge one', async () => {
  const box = inProcessSandbox();
  expect((await box.run(['recordings', '--json'])).json).toEqual({ recordings: [] });
  const tap = box.start(['watch', '--name', 'live\x1b[2J', '--', ...DEMO]);
  tap.child.stdin.write(lines(initialize()));
  await until(() => tap.messages.length > 0);
  const huge = recorded(box, 'huge', 0, { name: 'big' }, handshake());
  truncateSync(huge, 2 ** 33);
  appendFileSync(huge, `\n${JSON.stringify({ t: 9, conn: 'c', kind: 'close', code: 3 })}\n`);
  writeFileSync(box.path('state/recordings/junk.jsonl'), 'junk');
  const { recordings } = (await box.run(['recordings', '--json'])).json;
  expect(Object.fromEntries(recordings.map(({ server, state }) => [server, state]))).toEqual({
    'live\x1b[2J': 'running',
    big: 'failed',
    junk: 'unknown',
  });
  expect((await box.run(['recordings'])).stdout).toMatch(/@live\\u001b\[2J +test .* running/);
  await tap.end();
});
