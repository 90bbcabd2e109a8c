import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox, until } from '../support/cli.ts';
import { scripted } from '../support/scripted.ts';

const TOOLS = [{ name: 'echo', inputSchema: { type: 'object', properties: { n: { type: 'number' } } } }];

/** `onCall` is the body of the tool, which knows its `count`, `args` and `id`. */
function server(box, onCall, prelude = '') {
  return scripted(
    box,
    `import { writeFileSync } from 'node:fs';
    let count = 0; ${prelude}
    serve({ 'tools/call': ({ arguments: args }, { id }) => { count++; ${onCall} } }, { tools: ${JSON.stringify(TOOLS)} });`,
  );
}

/** Answers only once it holds that many calls, and then all of them. */
const holding = (box, calls) =>
  server(
    box,
    `held.push(id); if (held.length === ${calls}) for (const id of held.splice(0)) send({ id, result: text('ok') });`,
    'const held = [];',
  );

test('makes 100 calls by default, with typed arguments, and prints percentiles and a histogram', async () => {
  const box = sandbox();
  const words = server(box, `console.error('called'); return { ...text('ok'), isError: args.n !== 2 };`);
  const { code, stdout, stderr } = await box.run([
    'bench',
    'echo',
    'n=2',
    '--threshold',
    'p95<60s',
    '--',
    ...words,
  ]);
  expect([code, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(/p50 +p95 +p99 +Max\necho +100 +0 .*█.*✓ p95<60s.*Passed/s);
});

test('counts each kind of error apart, and the warm-up apart from them', async () => {
  const box = sandbox();
  const secret = ['made', 'up', 'secret'].join('-');
  const words = server(
    box,
    `if (count === 4) return;
    if (count === 5 || count === 6) return void send({ id, error: { code: -32603, message: 'broke' } });
    return { ...text('no ' + process.env.API_TOKEN), isError: count % 3 === 1 };`,
  );
  const flags = ['--warmup', '3', '-n', '10', '--timeout', '2', '--env', `API_TOKEN=${secret}`, '--json'];
  const { code, json, stdout } = await box.run([
    'bench',
    'echo',
    ...flags,
    '--threshold',
    'errors<10%',
    '--',
    ...words,
  ]);
  expect(json).toMatchObject({
    ok: false,
    calls: 10,
    errors: 6,
    timeouts: 1,
    protocolErrors: 2,
    toolErrors: 3,
    warmup: { calls: 3, errors: 1 },
    thresholds: [{ threshold: 'errors<10%', ok: false, value: 60 }],
    tools: [
      { firstErrors: { protocolErrors: '-32603 broke', toolErrors: expect.stringContaining('REDACTED') } },
    ],
  });
  expect([code, stdout.includes(secret)]).toEqual([1, false]);
  expect(json.histogram.reduce((sum, { count }) => sum + count, 0)).toBe(5);
});

test('a run in which no call succeeds has not passed', async () => {
  const box = sandbox();
  const words = server(box, `return { ...text('\\x1b[2Jno'), isError: true };`);
  const { code, stdout } = await box.run([
    'bench',
    'echo',
    '-n',
    '3',
    '--threshold',
    'p95<200',
    '--',
    ...words,
  ]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/Tool errors: 3 .*\\u001b\[2Jno.*✗ p95<200 {2}no call succeeded/s);
});

test('--concurrency keeps that many in flight', async () => {
  const box = sandbox();
  const { json, stderr } = await box.run([
    'bench',
    'echo',
    '-c',
    '20',
    '-n',
    '60',
    '--json',
    '--',
    ...holding(box, 20),
  ]);
  expect([json.ok, json.calls, json.mostInFlight, stderr]).toEqual([true, 60, 20, '']);
});

test('--rate sends without waiting for answers, and times each call from its schedule', async () => {
  const box = sandbox();
  const flags = ['--rate', '100', '--duration', '0.3', '--json'];
  const { json } = await box.run(['bench', 'echo', ...flags, '--', ...holding(box, 30)]);
  expect(json).toMatchObject({ ok: true, calls: 30, mostInFlight: 30, dropped: 0 });
  // The first and the last were answered together, and were scheduled 290 ms apart.
  expect(json.latencyMs.max).toBeGreaterThan(289);
});

test.skipIf(process.platform === 'win32')(
  'a stall of mcptap itself counts as latency, and is owned up to',
  async () => {
    const box = sandbox();
    const stall = `process.kill(process.ppid, 'SIGSTOP'); setTimeout(() => process.kill(process.ppid, 'SIGCONT'), 400);`;
    const words = server(box, `if (count === 1) { ${stall} } return text('ok');`);
    const { json } = await box.run([
      'bench',
      'echo',
      '--rate',
      '100',
      '--duration',
      '1',
      '--json',
      '--',
      ...words,
    ]);
    expect(json.isBottleneck).toBe(true);
    expect(json.latencyMs.p90).toBeGreaterThan(200);
  },
);

test('sends past the limit in flight are dropped, and then a threshold has not been tested', async () => {
  const box = sandbox();
  const words = server(box, `return new Promise((done) => setTimeout(done, 500, text('ok')));`);
  const flags = ['--rate', '1000', '-n', '20', '-c', '2', '--threshold', 'p95<60s', '--json'];
  const { code, json } = await box.run(['bench', 'echo', ...flags, '--', ...words]);
  expect([code, json.calls + json.dropped, json.mostInFlight]).toEqual([1, 20, 2]);
  expect(json.problem).toContain('dropped');
});

test('a server that dies ends the run, and what was measured is printed', async () => {
  const box = sandbox();
  const words = server(
    box,
    `if (count === 6) { console.error('out of luck'); process.exit(3); } return text('ok');`,
  );
  const { code, json, stderr } = await box.run([
    'bench',
    'echo',
    '--duration',
    '600',
    '--json',
    '--',
    ...words,
  ]);
  expect(json).toMatchObject({ ok: false, calls: 6, transportErrors: 1, failure: { kind: 'unreachable' } });
  expect([code, stderr]).toEqual([4, expect.stringMatching(/code 3.*out of luck/s)]);
});

test('Ctrl-C prints what was measured', async () => {
  const box = sandbox();
  const words = server(box, `if (count <= 5) return text('ok'); writeFileSync('stalled', '');`);
  const running = box.start(['bench', 'echo', '--duration', '600', '--json', '--', ...words]);
  await until(() => existsSync(box.path('stalled')));
  expect(await running.stop()).toMatchObject({
    code: 130,
    json: { ok: false, calls: 5, errors: 0, cancelled: 1 },
  });
});

test.each([
  [['echo', '--threshold', 'p59x<1'], 'no measure named'],
  [['echo', '--threshold', 'ecko:p95<1'], 'Did you mean echo?'],
  [['echo', '--rate', '0'], 'positive number'],
  [['echo', '--from', 'a.mcp.yaml'], 'either a tool'],
  [['--from', 'a.mcp.yaml'], 'no such file'],
  [[], 'TOOL is missing'],
])('%j is refused before the server starts', async (args, words) => {
  expect(await sandbox().run(['bench', ...args, '--', 'no-such-program'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(words),
  });
});
