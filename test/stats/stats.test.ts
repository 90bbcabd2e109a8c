import { appendFileSync } from 'node:fs';
import { beforeEach, describe, expect, test } from 'vitest';
import { estimateTokens } from '../../src/core/content/token-estimate.ts';
import { DEMO, initialize, lines, toolCall } from '../support/cli.ts';
import { inProcessSandbox } from '../support/in-process.ts';
import { called, client, exchange, handshake, said, server, writeRecording } from '../support/recording.ts';

let box: ReturnType<typeof inProcessSandbox>;
beforeEach(() => {
  box = inProcessSandbox();
});

const tool = (name, properties = {}, more = {}) => ({
  name,
  description: `Does ${name}.`,
  inputSchema: { type: 'object', properties, ...more },
});
const SEARCH = tool(
  'search',
  { q: { type: 'string' }, key: { type: 'string', pattern: '^k-' } },
  { required: ['q'] },
);
const listed = (...tools) => [handshake(), exchange('l', 'tools/list', {}, { tools })].flat();
const answered = (id, name, args, result) => exchange(id, 'tools/call', { name, arguments: args }, result);
const failed = (id, name, args) => answered(id, name, args, { ...said('No.'), isError: true });

let count = 0;
const file = (...launches) => writeRecording(box, `r${count++}.jsonl`, ...launches);
async function stats(...args) {
  const { stdout, code } = await box.run(['stats', '--json', ...args]);
  const report = JSON.parse(stdout);
  return { ...report, code, of: Object.fromEntries(report.tools?.map((each) => [each.name, each]) ?? []) };
}
const struggles = ({ tools }) =>
  tools
    .flatMap(({ name, examples }) =>
      examples.map(({ kind, subject, count }) => `${name} ${kind} ${subject} ${count}`),
    )
    .sort();

test('a real tap is found by name, and its definitions cost what ls says', async () => {
  const input = lines(
    initialize(),
    { method: 'notifications/initialized' },
    { id: 'l', method: 'tools/list' },
    toolCall(5, 'add', { a: 1, b: 2 }),
  );
  const tap = box.start(['watch', '--name', 'calc', '--', ...DEMO]);
  tap.child.stdin.write(input);
  await tap.end();
  const { estimatedTokens } = JSON.parse((await box.run(['ls', '--json', '--', ...DEMO])).stdout);
  const { stdout, code } = await box.start(['stats', '@calc', '--json']).done;
  const { totals, tools } = JSON.parse(stdout);
  expect([code, totals.definitionTokens, totals.unusedTools]).toEqual([0, estimatedTokens, 2]);
  expect(tools.find(({ name }) => name === 'add')).toMatchObject({
    server: 'calc',
    calls: 1,
    errors: 0,
    uncheckedCalls: 0,
  });
});

describe('tokens', () => {
  test('words cost about one each, and digits, ids and Chinese more than their length suggests', () => {
    expect(['', 'The quick brown fox.', '1234567890', '你好世界'].map(estimateTokens)).toEqual([0, 5, 4, 3]);
    expect(estimateTokens('1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed')).toBeGreaterThan(18);
  });

  test('only what a model reads is counted', async () => {
    const value = { rows: ['one', 'two', 'three'] };
    const text = JSON.stringify(value);
    const image = { type: 'image', mimeType: 'image/png', data: 'QUJD'.repeat(5000) };
    const { of, totals } = await stats(
      file([
        listed({ ...tool('refresh'), _meta: { ui: { visibility: ['app'] } } }, SEARCH),
        called(1, 'text', {}, text),
        answered(2, 'both', {}, { ...said(text), structuredContent: value, _meta: { note: text } }),
        answered(3, 'data', {}, { content: [], structuredContent: value }),
        answered(
          4,
          'embedded',
          {},
          { content: [{ type: 'resource', resource: { uri: 'a:b', text } }, image] },
        ),
        answered(5, 'image', {}, { content: [image], structuredContent: { content: [image] } }),
        called(6, 'refresh', { x: 1 }, text),
        called(7, 'refresh', { x: 1 }, text),
      ]),
    );
    for (const name of ['text', 'both', 'data', 'embedded'])
      expect(of[name].resultTokens).toBe(estimateTokens(text));
    expect([of.image.media, of.image.resultTokens < 30]).toEqual([1, true]);
    expect(of.refresh).toMatchObject({
      calls: 2,
      isAppOnly: true,
      definitionTokens: 0,
      resultTokens: 0,
      strugglingCalls: 0,
    });
    expect(totals.definitionTokens).toBe(of.search.definitionTokens);
  });

  test('pages are joined, a repeated listing counts once, and the newest stands', async () => {
    const page = (id, cursor, nextCursor, ...tools) =>
      exchange(id, 'tools/list', { cursor }, { tools, nextCursor });
    const whole = [handshake(), page(1, undefined, 'p', tool('a')), page(2, 'p', undefined, tool('b'))];
    const { totals, of } = await stats(file([listed(tool('old'))], whole, whole));
    expect([Object.keys(of), totals.definitionTokens]).toEqual([['a', 'b'], 2 * of.a.definitionTokens]);
    const partial = await stats(file([...whole.slice(0, 2), failed(3, 'b', {})]));
    expect([partial.servers[0].listing, partial.totals.definitionTokens, struggles(partial)]).toEqual([
      'partial',
      null,
      [],
    ]);
  });
});

test('each outcome counts once, and servers with one tool name stay apart', async () => {
  const opened = (command) => ({ kind: 'open', at: '2026-01-01T00:00:00Z', transport: 'stdio', command });
  const call = (id) =>
    client({ id, method: 'tools/call', params: { name: 'search', arguments: { q: `${id}` } } });
  const first = file([
    opened(['one']),
    listed(SEARCH),
    [
      { ...call(1), t: 1000 },
      { ...server({ id: 1, result: said('a') }), t: 1250 },
    ],
    [
      call(2),
      server({ id: 2, error: { code: -32603, message: 'Broken' } }),
      failed(3, 'search', { q: '3' }),
    ].flat(),
    [
      call(4),
      client({ method: 'notifications/cancelled', params: { requestId: 4 } }),
      server({ id: 4, result: said('late') }),
      call(5),
    ],
  ]);
  const { tools } = await stats(
    first,
    file([opened(['two']), listed(SEARCH), called(1, 'search', { q: 'a' }, 'b')]),
  );
  expect(tools).toMatchObject([
    { server: 's', calls: 5, errors: 2, cancelled: 1, unanswered: 1, latencyMs: { p50: 10, max: 250 } },
    { server: 's (2)', calls: 1, errors: 0 },
  ]);
});

test('input rounds and task polls are parts of one call, with its final answer', async () => {
  const ask = {
    resultType: 'input_required',
    requestState: 's1',
    inputRequests: { a: { method: 'elicitation/create' } },
  };
  const poll = (id, taskId, result) => exchange(id, 'tasks/get', { taskId }, { taskId, ...result });
  const path = file([
    listed(tool('ask'), tool('old'), tool('new')),
    answered(1, 'ask', {}, ask),
    exchange(
      2,
      'tools/call',
      { name: 'ask', requestState: 's1', inputResponses: { a: {} } },
      said('one two three'),
    ),
    exchange(3, 'tools/call', { name: 'old', task: {} }, { task: { taskId: 't1', status: 'working' } }),
    answered(4, 'new', {}, { resultType: 'task', taskId: 't2', status: 'working' }),
    poll(5, 't1', { status: 'working' }),
    poll(6, 't1', { status: 'completed' }),
    exchange(7, 'tasks/result', { taskId: 't1' }, said('one two')),
    poll(8, 't2', { status: 'completed', result: { ...said('refused'), isError: true } }),
  ]);
  const { of, totals } = await stats(path);
  expect(of).toMatchObject({
    ask: { calls: 1, resultTokens: 3, latencyMs: { max: 20 } },
    old: { calls: 1, errors: 0, resultTokens: 2, latencyMs: { max: 90 } },
    new: { calls: 1, errors: 1, resultTokens: 1 },
  });
  expect(totals.strugglingCalls).toBe(0);
  for (const filter of ['status:error', 'refused'])
    expect(Object.keys((await stats(path, '--filter', filter)).of)).toEqual(['new']);
});

describe('struggles', () => {
  test('each kind is found, with its place', async () => {
    const report = await stats(
      file([
        listed(SEARCH),
        failed(1, 'search', { q: 7 }),
        called(2, 'search', { q: '7' }, 'found at 10:00:01'),
        called(3, 'search', { q: '7' }, 'found at 10:00:02'),
        called(4, 'search', { q: 'a', limit: 5 }, 'found'),
        failed(5, 'serach', {}),
      ]),
    );
    expect(struggles(report)).toEqual([
      'search corrections /q 1',
      'search invalidArguments /q 1',
      'search inventedArguments /limit 1',
      'search repeats  1',
      'serach inventedTool search 1',
    ]);
    expect(report.of.search.examples[0]).toMatchObject({ line: 8, reason: 'must be string' });
  });

  test('sound use raises no alarm', async () => {
    const union = {
      name: 'union',
      inputSchema: {
        anyOf: [tool('', { a: {} }).inputSchema, { $ref: '#/$defs/b' }],
        $defs: { b: tool('', { b: {} }).inputSchema },
      },
    };
    const [bad, refusal] = failed(7, 'search', { q: 'x' });
    const [good, result] = called(8, 'search', { q: 'y' }, 'y');
    const again = called(9, 'search', { q: 'z' }, 'z');
    const tools = [
      SEARCH,
      union,
      tool('open', {}, { additionalProperties: true }),
      { name: 'free', inputSchema: { type: 'object' } },
    ];
    const report = await stats(
      file(
        [
          listed(...tools),
          called(1, 'search', { q: 'a', key: '[REDACTED:token:0123abcd]' }, 'a'),
          ['union', 'open', 'free', 'hidden'].flatMap((name) => called(name, name, { b: 1 }, 'a')),
          ['queued', 'running', 'done'].flatMap((status) => called(status, 'search', { q: 'job' }, status)),
          [bad, good, refusal, result],
        ],
        [listed(...tools), again],
        [listed(...tools), again],
      ),
    );
    expect(struggles(report)).toEqual([]);
    expect(report.totals.uncheckedCalls).toBe(1);
  });
});

test('a filter selects calls, and a tool whose calls it leaves out is not called unused', async () => {
  const path = file([
    listed(SEARCH, tool('idle'), tool('other')),
    called(1, 'search', { q: 'a' }, 'a'),
    failed(2, 'search', { q: 'b' }),
    called(3, 'other', {}, 'b').toSpliced(1, 0, { kind: 'stderr', text: 'Cache miss' }),
  ]);
  const rows = async (filter) =>
    (await stats(path, '--filter', filter)).tools.map(({ name, calls }) => `${name} ${calls}`).sort();
  expect(await rows('tool:search,idle')).toEqual(['idle 0', 'search 2']);
  expect(await rows('status:error')).toEqual(['search 1']);
  expect(await rows('-status:ok')).toEqual(['idle 0', 'search 1']);
  expect(await rows('cache')).toEqual(['other 1']);
  expect(await rows('server:nobody')).toEqual([]);
});

describe('budgets', () => {
  const calls = [called(1, 'search', { q: 'a' }, 'word '.repeat(2000)), failed(2, 'search', { q: 1 })];
  const [full, bare] = [
    () => file([listed(SEARCH, tool('idle')), ...calls]),
    () => file([handshake(), ...calls]),
  ];

  test.each([
    [
      full,
      'passed',
      [
        'definitionTokens<1k',
        'search:errors<=50%',
        '*:p95<1s',
        'unused-tools=1',
        's/idle:calls=0',
        'struggles<2',
      ],
    ],
    [
      full,
      'failed',
      [
        'definition-tokens<10',
        '*:max-result-tokens<1k',
        'error-rate<0.1',
        '*:calls>0',
        'invalid-arguments=0',
      ],
    ],
    [full, 'unchecked', ['idle:p95<1s', 'idle:errors=0', 'idle:result-tokens<5']],
    [
      bare,
      'unchecked',
      ['definition-tokens<1k', 'search:definition-tokens<1k', '*:calls>0', 'unused-tools=0', 'struggles=0'],
    ],
  ])('set %#', async (make, status, budgets) => {
    const report = await stats(make(), ...budgets.flatMap((each) => ['--budget', each]));
    expect(report.budgets.map((each) => `${each.budget} ${each.status}`)).toEqual(
      budgets.map((each) => `${each} ${status}`),
    );
    expect([report.code, report.ok]).toEqual(status === 'passed' ? [0, true] : [1, false]);
  });

  test('a definition that was not recorded is unknown', async () => {
    expect((await stats(bare())).of.search).toMatchObject({
      definitionTokens: null,
      isListed: null,
      uncheckedCalls: 2,
    });
  });

  test.each([
    ['serach:p95<1', 'Did you mean search?'],
    ['erors<1', 'Did you mean errors?'],
    ['5000', 'a measure, a comparison and a number'],
    ['p95<5%', 'not measured in %'],
  ])('%s is a usage error', async (budget, words) => {
    expect(await box.run(['stats', full(), '--budget', budget])).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(words),
    });
  });
});

test('the table has bars, fits 80 columns, and shows no secret and no control character', async () => {
  const secret = ['ghp', 'Zx8Kq2Lm9Rt4Vb7Nc1Hd6Wf3Jy5Ps0Ae8Ug2'].join('_');
  const path = file([
    listed(SEARCH, tool(`evil\u001b[2J${'x'.repeat(90)}`)),
    called(1, 'search', { q: 'a', [secret]: 1 }, 'word '.repeat(300)),
    failed(2, secret, {}),
  ]);
  appendFileSync(box.path(path), 'damaged\n');
  const { stdout } = await box.run(['stats', path], { env: { COLUMNS: '80' } });
  expect(stdout).toMatch(/search +1 +0 +10\.0 ms +\d+ +300 +▒+█{5,}\n/);
  expect(stdout).toMatch(/Never called \(1, costing \d+ tokens\)/);
  expect(stdout).toContain('counts may be too low');
  for (const hidden of [secret, '\u001b']) expect(stdout).not.toContain(hidden);
  expect(stdout.split('\n').filter((line) => line.length > 80)).toEqual([]);
});
