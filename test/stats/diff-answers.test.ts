import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { beforeEach, expect, test } from 'vitest';
import { MCPTAP, testServer } from '../support/cli.ts';
import { inProcessSandbox } from '../support/in-process.ts';
import { called, client, exchange, handshake, said, server, writeRecording } from '../support/recording.ts';

let box: ReturnType<typeof inProcessSandbox>;
beforeEach(() => {
  box = inProcessSandbox();
});

const [U1, U2] = ['1b9d6bcd', '9f8a7b6c'].map((head) => `${head}-bbfd-4b2d-9b5d-ab8dfbbd4bed`);
let count = 0;
const file = (...launches) =>
  writeRecording(box, `r${count++}.jsonl`, ...launches.map((each) => [handshake(), ...each]));

async function diff(...args) {
  const { stdout, code } = await box.run(['diff', '--answers', '--json', ...args]);
  const verdict = JSON.parse(stdout);
  const found = verdict.findings.map(({ severity, rule, subject, pointer = '' }) =>
    `${severity} ${rule.slice(8)} ${subject} ${pointer}`.trim(),
  );
  return { ...verdict, code, found };
}

async function recordTracker(env) {
  const path = box.path(`t${count++}.jsonl`);
  const [command, ...args] = [...MCPTAP, 'record', '-o', path, '--', ...testServer('issue-tracker')];
  const agent = new Client({ name: 'agent', version: '1' });
  await agent.connect(
    new StdioClientTransport({ command, args, env: { ...box.env, ...env }, stderr: 'ignore' }),
  );
  const call = async (name, values) => (await agent.callTool({ name, arguments: values })).content[0].text;
  const idIn = (text) => (text.startsWith('{') ? JSON.parse(text).id : Number(/\d+/.exec(text)));
  const ids = [
    idIn(await call('create_issue', { title: 'A' })),
    idIn(await call('create_issue', { title: 'A' })),
  ];
  await call('rename_issue', { id: ids[1], title: 'B' });
  for (const id of ids) await call('get_issue', { id });
  await call('delete_issue', { id: ids[0] });
  await call('get_issue', { id: ids[0] });
  await agent.close();
  return path;
}

test.each([
  [{ IDS: 'uuid' }, '/structuredContent/title'],
  [{ IDS: 'number', STYLE: 'text' }, '/content/0/text'],
])('with %j, a second run fails no gate, and a planted fault is found alone', async (env, pointer) => {
  const [first, second, broken] = await Promise.all(
    [{}, { FIRST_NUMBER: '2' }, { BUG: 'no-rename' }].map((more) => recordTracker({ ...env, ...more })),
  );
  const steady = ['--fail-on', 'info', '--ignore-rule', 'answers.slower'];
  expect(await diff(first, second, ...steady)).toMatchObject({
    code: 0,
    found: [],
    calls: { paired: 7, changed: 0 },
  });
  expect(await diff(second, broken, ...steady)).toMatchObject({
    code: 1,
    found: [`error value-changed get_issue ${pointer}`],
  });
});

test('repeats pair in order, other calls in any order, and the rest are named', async () => {
  const before = file([
    called(1, 'next', {}, 'a'),
    called(2, 'get', { a: 1, b: 2 }, 'x'),
    called(3, 'next', {}, 'b'),
    called(4, 'get', { id: 1 }, 'y'),
  ]);
  const after = file([
    called(1, 'get', { b: 2, a: 1 }, 'x'),
    called(2, 'next', undefined, 'a'),
    called(3, 'next', {}, 'c'),
    called(4, 'get', { id: 2 }, 'z'),
  ]);
  const { found, findings } = await diff(before, after);
  expect(found).toEqual([
    'error value-changed next /content/0/text',
    'warning only-old get',
    'info only-new get',
  ]);
  expect(findings[0].evidence).toBe('next {}\n- "b"\n+ "c"');
});

test('changed outcomes are graded, and a slowdown needs both 100 ms and twice the time', async () => {
  const request = (name) => client({ id: name, method: 'tools/call', params: { name } });
  const ok = (name, ms = 1) => [
    { ...request(name), t: 0 },
    { ...server({ id: name, result: said('ok') }), t: ms },
  ];
  const error = (name, message = 'No') => [request(name), server({ id: name, error: { code: -1, message } })];
  const before = file([
    ok('broken'),
    error('fixed'),
    error('worded'),
    ok('slow', 100),
    ok('tiny', 1),
    ok('long', 500),
    ok('lost'),
  ]);
  const after = file([
    error('broken'),
    ok('fixed'),
    error('worded', 'Never'),
    ok('slow', 200),
    ok('tiny', 100),
    ok('long', 999),
    [request('lost')],
  ]);
  expect((await diff(before, after)).found).toEqual([
    'error now-error broken',
    'error no-answer lost',
    'warning outcome-changed fixed',
    'warning value-changed worded /message',
    'warning slower slow',
  ]);
});

test('a call that differs in what its client made up is paired, and can only warn until that is ignored', async () => {
  const run = (key, status) => file([called(1, 'pay', { key }, JSON.stringify({ key, status }))]);
  expect(await diff(run(U1, 'paid'), run(U2, 'paid'))).toMatchObject({ code: 0, found: [] });
  const files = [run(U1, 'paid'), run(U2, 'open')];
  expect(await diff(...files)).toMatchObject({
    code: 0,
    found: ['warning value-changed pay /content/0/text/status'],
  });
  expect((await diff(...files, '--ignore', '/arguments/key')).found).toEqual([
    'error value-changed pay /content/0/text/status',
  ]);
  expect((await diff(...files, '--ignore', '/json/status')).found).toEqual([]);
});

test('an id of plain words is followed, because both clients send it back', async () => {
  const run = (id) =>
    file([called(1, 'spawn', {}, JSON.stringify({ id })), called(2, 'stop', { id }, `Stopped ${id}.`)]);
  expect(await diff(run('brave-otter'), run('calm-heron'))).toMatchObject({
    found: [],
    calls: { paired: 2 },
  });
});

test('a task compares by its result, and a stale launch is left out', async () => {
  const task = [
    exchange(1, 'tools/call', { name: 'work', task: {} }, { task: { taskId: U1, status: 'working' } }),
    exchange(2, 'tasks/result', { taskId: U1 }, said('new')),
  ];
  const twice = file([called(1, 'work', {}, 'stale')], [called(1, 'work', {}, 'new')]);
  expect(await diff(twice, file(task))).toMatchObject({ found: [], calls: { paired: 1 } });
});

test('a comparison of nothing has not passed', async () => {
  expect(await diff(file([]), file([]))).toMatchObject({
    code: 1,
    found: ['error nothing-compared recording'],
  });
});

test('one change in many calls is one finding, in every format, without secrets', async () => {
  const secret = ['ghp', 'Zx8Kq2Lm9Rt4Vb7Nc1Hd6Wf3Jy5Ps0Ae8Ug2'].join('_');
  const run = (text) =>
    file([1, 2, 3].map((n) => called(n, 'get', { n, token: secret }, `${text} ${secret}`)));
  const files = [run('old'), run('new')];
  for (const format of ['text', 'markdown', 'sarif', 'junit', 'github']) {
    const { code, stdout } = await box.run(['diff', '--answers', ...files, '--format', format]);
    expect([code, /Calls that have one\W+3/.test(stdout), stdout.includes(secret)]).toEqual([1, true, false]);
  }
});

test.each([
  [['--answers', 'a.jsonl'], 'needs two recordings'],
  [['--answers', 'a.jsonl', 'b.jsonl', '--update'], '--update is about contracts'],
  [['--answers', 'a.jsonl', 'b.jsonl'], 'a.jsonl'],
  [['a.jsonl', 'b.jsonl', '--ignore', '/a'], '--ignore needs --answers'],
])('diff %j is refused', async (args, words) => {
  expect(await box.run(['diff', ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
});
