import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DEMO, initialize, lines, sandbox, toolCall, until } from './support/cli.ts';
import { inProcessSandbox } from './support/in-process.ts';
import { called, client, HEADER, handshake, said, server, writeRecording } from './support/recording.ts';

function sample() {
  const box = inProcessSandbox();
  writeRecording(box, 'r.jsonl', [
    ...handshake(),
    called(1, 'add', { a: 'é' }, '3'),
    client(toolCall(2, 'boom')),
    server({ id: 2, method: 'ping' }),
    client({ id: 2, result: {} }),
    server({ id: 2, result: { ...said('no'), isError: true } }),
    server({ id: '1', result: {} }),
    client(toolCall(3, 'slow')),
    client({ method: 'notifications/cancelled', params: { requestId: 3 } }),
    client(toolCall(4, 'lost')),
    { kind: 'frame', from: 'server', text: 'oops' },
  ]);
  return box;
}

test('prints a summary, and each step as what it is', async () => {
  expect((await sample().run(['show', 'r.jsonl'])).stdout).toMatchInlineSnapshot(`
    "s 1, protocol 2025-11-25
    14 frames, 6 requests, 1 error, 1 notification, 1 cancelled, 1 unanswered, 1 orphan response, 1 line of noise

    Request          Calls  Errors      p50      p95      Max
    initialize           1       0  10.0 ms  10.0 ms  10.0 ms
    tools/call add       1       0  10.0 ms  10.0 ms  10.0 ms
    tools/call boom      1       1  30.0 ms  30.0 ms  30.0 ms
    ping                 1       0  10.0 ms  10.0 ms  10.0 ms
    tools/call slow      1       0        -        -        -
    tools/call lost      1       0        -        -        -
    unanswered: tools/call lost #4

      0.000 · opened
      0.010 → initialize #0  {"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"c","version":"1"}}
      0.020 ← initialize #0 10.0 ms  {"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}
      0.030 → notifications/initialized
      0.040 → tools/call add #1  {"a":"é"}
      0.050 ← tools/call add #1 10.0 ms  {"content":[{"type":"text","text":"3"}]}
      0.060 → tools/call boom #2
      0.070 ← ping #2
      0.080 → ping #2 10.0 ms
      0.090 ← tools/call boom #2 30.0 ms tool error  {"content":[{"type":"text","text":"no"}],"isError":true}
      0.100 ← orphan response #"1"
      0.110 → tools/call slow #3
      0.120 → cancelled tools/call slow #3  {"requestId":3}
      0.130 → tools/call lost #4
      0.140 ← not JSON  oops
    "
  `);
});

test.each([
  [
    ['--tool', 'boom'],
    ['request', 'response'],
  ],
  [
    ['--method', 'ping'],
    ['request', 'response'],
  ],
  [['--errors'], ['response', 'orphan', 'noise']],
  [
    ['--limit', '2'],
    ['open', 'request'],
  ],
  [
    ['--tail', '2'],
    ['request', 'noise'],
  ],
  [
    ['--tail', '9', '--tool', 'boom'],
    ['request', 'response'],
  ],
  [['--tail', '0'], []],
])('%j picks steps', async (flags, kinds) => {
  const { json } = await sample().run(['show', 'r.jsonl', '--json', ...flags]);
  expect(json.steps.map(({ kind }) => kind)).toEqual(kinds);
  expect(json.summary).toMatchObject({ requests: 6, errors: 1, unanswered: 1, cancelled: 1 });
});

test('--wire shows whole frames, and --step expands them', async () => {
  const box = sample();
  expect((await box.run(['show', 'r.jsonl', '--wire'])).stdout).toContain(
    '{"jsonrpc":"2.0","id":"1","result":{}}',
  );
  expect((await box.run(['show', 'r.jsonl', '--step'])).stdout).toMatch(/\n +"requestId": 3\n/);
});

test('--follow shows what is appended, once its line is whole', async () => {
  const box = sample();
  const running = box.start(['show', 'r.jsonl', '--follow']);
  await until(() => running.stdout.includes('oops'));
  appendFileSync(box.path('r.jsonl'), '{"t":500,"conn":"c0","kind":"stderr",');
  appendFileSync(box.path('r.jsonl'), '"text":"later"}\n');
  await until(() => running.stdout.includes('later'));
  expect(await running.stop()).toMatchObject({ code: 0, stderr: '' });
});

test('--tail shows the end of a long recording, and counts what came before', async () => {
  const box = inProcessSandbox();
  const calls = Array.from({ length: 3000 }, (_, index) => called(index + 1, 'add', {}, 'x'.repeat(200)));
  writeRecording(box, 'r.jsonl', calls);
  const all = (await box.run(['show', 'r.jsonl', '--json'])).json.steps;
  for (const count of [3, 2500]) {
    const { json } = await box.run(['show', 'r.jsonl', '--json', '--tail', `${count}`]);
    expect([json.steps, json.omitted]).toEqual([all.slice(-count), all.length - count]);
  }
  expect((await box.run(['show', 'r.jsonl', '--tail', '1'])).stdout).toMatch(
    /… 6000 earlier steps are left out\.\n.*← tools\/call add #3000 .*\n$/,
  );
  expect((await box.run(['show', 'r.jsonl', '--tail', '1', '--limit', '1'])).code).toBe(2);
});

test('--follow --tail starts with the last steps, and then leaves none out', async () => {
  const box = sample();
  const running = box.start(['show', 'r.jsonl', '--follow', '--tail', '1', '--json']);
  await until(() => running.stdout.includes('oops'));
  const logged = (text) => `{"t":500,"conn":"c0","kind":"stderr","text":"${text}"}\n`;
  appendFileSync(box.path('r.jsonl'), logged('one') + logged('two'));
  await until(() => running.stdout.includes('two'));
  const { stdout } = await running.stop();
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).text),
  ).toEqual(['oops', 'one', 'two']);
});

describe('reading', () => {
  const sorted = (line) => JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(line)).sort()));
  test.each([
    ['a BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['big-endian UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ['blank lines and no last line feed', (text) => `\n${text.replaceAll('\n', '\n \n').trimEnd()}`],
    ['sorted keys', (text) => text.replace(/.+/g, sorted)],
  ])('a file with %s is the same', async (_what, resave) => {
    const box = sample();
    writeFileSync(box.path('saved.jsonl'), resave(box.read('r.jsonl')));
    const [clean, saved] = await Promise.all(
      ['r.jsonl', 'saved.jsonl'].map((name) => box.run(['show', name, '--wire'])),
    );
    expect([saved.stdout, saved.stderr]).toEqual([clean.stdout, '']);
  });

  test('bad lines are reported by number, and a torn last one is survived', async () => {
    const box = sample();
    writeFileSync(
      box.path('r.jsonl'),
      `${box.read('r.jsonl').replace('\n', '\nrubbish\n')}{"t":9,"conn":"c0","kind":"frame","from":"client","json":{"a":{}`,
    );
    const { code, stderr, json } = await box.run(['show', 'r.jsonl', '--json']);
    expect([code, json.badLines, json.summary.frames]).toEqual([0, [2, 18], 14]);
    expect(stderr).toMatch(/line 2 is not a valid event[\s\S]*line 18, the last, is cut short/);
  });

  test.each([
    [HEADER.replace('1', '2'), 'newer than this mcptap'],
    ['{"name":"package"}', 'not an mcptap recording'],
    ['', 'is empty'],
  ])('%j is refused', async (text, expected) => {
    const box = inProcessSandbox();
    writeFileSync(box.path('r.jsonl'), text);
    expect(await box.run(['show', 'r.jsonl', '--json'])).toMatchObject({
      code: 2,
      json: { failure: { kind: 'input', message: expect.stringContaining(expected) } },
    });
  });
});

test('redact finds secrets, also before the place that names them, and loses no line', async () => {
  const box = inProcessSandbox();
  const secret = ['made', 'up', 'secret'].join('-');
  writeRecording(box, 'r.jsonl', [
    { kind: 'stderr', text: `saw ${secret}` },
    called(1, 'login', { password: secret }, 'ok'),
  ]);
  appendFileSync(box.path('r.jsonl'), `torn ${secret}`);
  const scan = await box.run(['redact', 'r.jsonl', '--scan', '--json']);
  expect([scan.code, scan.json.finds.map(({ line }) => line)]).toEqual([1, [3, 4, 6]]);
  expect(scan.stdout + scan.stderr).not.toContain(secret);

  expect((await box.run(['redact', 'r.jsonl', '-o', 'r.jsonl'])).code).toBe(0);
  expect(box.read('r.jsonl')).not.toContain(secret);
  expect([
    box.read('r.jsonl').trimEnd().split('\n').length,
    statSync(box.path('r.jsonl')).mode & 0o777,
  ]).toEqual([6, 0o600]);
  expect((await box.run(['redact', 'r.jsonl', '--scan'])).code).toBe(0);
});

test.each([1, 40])('--follow stops when the file is overwritten by one of %i calls', async (count) => {
  const box = inProcessSandbox();
  const calls = (length, name) =>
    Array.from({ length }, (_, index) => called(index + 1, name, {}, 'x')).flat();
  const following = box.start(['show', writeRecording(box, 'r.jsonl', calls(3, 'old')), '--follow']);
  await until(() => following.stdout.includes('old'));
  writeRecording(box, 'r.jsonl', calls(count, 'other'));
  expect(await following.done).toMatchObject({ code: 2, stderr: expect.stringContaining('started afresh') });
});

test('a launch that is appended to UTF-16 cut inside a character can be read', async () => {
  const box = inProcessSandbox();
  writeFileSync(box.path('r.jsonl'), Buffer.from(`\ufeff${HEADER}\n{"t":1,"co`, 'utf16le').subarray(0, -1));
  await box.run(['record', '-o', 'r.jsonl', '--', ...DEMO], { input: lines(initialize()) });
  const { json } = await box.run(['show', 'r.jsonl', '--json']);
  expect(json.steps.filter(({ kind }) => kind === 'response')).toHaveLength(1);
});

test('steps that outgrow the memory are the same from a scratch file and, without one, from a second reading', async () => {
  const box = sandbox();
  const calls = Array.from({ length: 100 }, (_, id) => called(id + 1, 'read', {}, `${id} é `.repeat(20_000)));
  writeRecording(box, 'r.jsonl', [...handshake(), ...calls]);
  const [kept, readAgain] = await Promise.all(
    [box.path('.'), box.path('missing')].map((folder) =>
      box.run(['show', 'r.jsonl', '--json'], { env: { TMPDIR: folder, TEMP: folder } }),
    ),
  );
  const { summary, steps } = JSON.parse(kept.stdout);
  expect(steps.filter(({ kind }) => kind === 'response')).toHaveLength(summary.requests);
  expect(kept.stdout.length).toBeGreaterThan(9e6);
  expect(readAgain.stdout === kept.stdout).toBe(true);
});
