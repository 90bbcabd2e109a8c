import { appendFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { MCPTAP, until } from '../support/cli.ts';
import { inProcessSandbox } from '../support/in-process.ts';
import { called, client, exchange, handshake, said, server, writeRecording } from '../support/recording.ts';

const call = (id, name, params = {}) =>
  client({ id, method: 'tools/call', params: { name, arguments: {}, ...params } });
const progress = (progressToken, message) =>
  server({ method: 'notifications/progress', params: { progressToken, progress: 1, message } });
/** Marks the events that belong to one call. */
const of = (owner, ...events) => events.flat().map((event) => ({ ...event, owner }));

const STDIO = [
  of(
    'setup',
    handshake(),
    exchange(1, 'tools/list', {}, { tools: [{ name: 'add', inputSchema: { type: 'object' } }] }),
  ),
  of('slow', call(2, 'slow', { _meta: { progressToken: 7 } })),
  of('add', call('2', 'add', { _meta: { progressToken: '7' } }), progress('7', 'carrying')),
  of('slow', progress(7, 'Halfway')),
  of('add', server({ id: '2', result: said('x'.repeat(5000)) })),
  of('slow', { ...server({ id: 2, result: said('ПРИВЕТ') }), t: 900 }),
  of('ask', call(3, 'ask'), server({ id: 2, method: 'elicitation/create', params: { message: 'Who?' } })),
  of('ask', client({ id: 2, result: { action: 'accept' } }), { kind: 'stderr', text: 'no such user' }),
  of('ask', server({ id: 3, result: { ...said('No.'), isError: true } })),
  of(
    'round',
    call(4, 'round'),
    server({ id: 4, result: { resultType: 'input_required', requestState: 's' } }),
  ),
  of(
    'task',
    call(5, 'task', { task: {} }),
    server({ method: 'notifications/tasks/status', params: { taskId: 't', status: 'working' } }),
    server({ id: 5, result: { task: { taskId: 't', status: 'working' } } }),
  ),
  of(
    'round',
    call(6, 'round', { requestState: 's' }),
    server({ id: 6, error: { code: -32602, message: 'Bad' } }),
  ),
  of('task', server({ method: 'notifications/tasks/status', params: { taskId: 't', status: 'completed' } })),
  of('task', exchange(7, 'tasks/get', { taskId: 't' }, { taskId: 't', status: 'completed' })),
  of('task', exchange(8, 'tasks/result', { taskId: 't' }, said('harvest'))),
  of('notice', server({ method: 'notifications/tools/list_changed' })),
  of('dropped', call(9, 'dropped'), client({ method: 'notifications/cancelled', params: { requestId: 9 } })),
  of('dropped', server({ id: 9, result: said('late') })),
  of('hung', call(10, 'hung')),
].flat();

const http = (exchange, phase, rest) => ({ kind: 'http', exchange, phase, headers: {}, ...rest });
const post = (exchange) => http(exchange, 'request', { method: 'POST', url: 'http://localhost/mcp' });
const HTTP = [
  of('a', post(1)),
  of('b', post(2), { ...call(1, 'b'), exchange: 2 }),
  of('a', { ...call(1, 'a'), exchange: 1 }, http(1, 'response', { status: 200 })),
  of(
    'b',
    http(2, 'response', { status: 502 }),
    http(2, 'body', { from: 'server', text: 'Bad gateway' }),
    http(2, 'end'),
  ),
  of('a', { ...server({ method: 'notifications/message', params: { data: 'working' } }), exchange: 1 }),
  of('a', { ...server({ id: 1, result: said('done') }), exchange: 1 }, http(1, 'end')),
].flat();

/** The header and the open event come first. */
const linesOf = (events, owners) =>
  events.flatMap(({ owner }, index) => (owners.includes(owner) ? index + 3 : []));
const shownLines = ({ json }) => json.steps.map(({ line }) => line);

describe('show', () => {
  test.each([
    ['tool:slow', ['slow']],
    ['привет', ['slow']],
    ['halfway', ['slow']],
    ['duration:>500ms', ['slow']],
    ['size:>4KB', ['add']],
    ['"such user"', ['ask']],
    ['status:error', ['ask', 'round']],
    ['tool:round status:ok', []],
    ['status:-32602', ['round']],
    ['harvest status:ok', ['task']],
    ['tool:* -harvest -status:error -tool:slow,add', ['dropped', 'hung']],
    ['status:cancelled', ['dropped']],
    ['status:unanswered', ['hung']],
    ['method:notifications/tools/*', ['notice']],
    ['server:s method:initialize,tools/list,notifications/initialized', ['setup']],
    ['-server:s', []],
  ])('%s selects all the steps of %j', async (filter, owners) => {
    const box = inProcessSandbox();
    const result = await box.run([
      'show',
      writeRecording(box, 'a.jsonl', STDIO),
      '--json',
      '--filter',
      filter,
    ]);
    expect(shownLines(result)).toEqual(linesOf(STDIO, owners));
  });

  test.each([
    ['tool:a', 'a'],
    ['status:502', 'b'],
    ['gateway', 'b'],
  ])('%s takes the HTTP of %s along', async (filter, owner) => {
    const box = inProcessSandbox();
    const result = await box.run([
      'show',
      writeRecording(box, 'a.jsonl', HTTP),
      '--json',
      '--filter',
      filter,
    ]);
    expect(shownLines(result)).toEqual(linesOf(HTTP, [owner]));
  });

  test('a call that ends thousands of calls later keeps its place, and a pipe gives the same', async () => {
    const box = inProcessSandbox();
    const many = Array.from({ length: 2500 }, (_, id) => called(id, 'add', {}, id === 9 ? 'needle' : ''));
    const name = writeRecording(box, 'a.jsonl', [
      call('x', 'slow'),
      ...many,
      server({ id: 'x', result: said('needle') }),
    ]);
    const args = ['--json', '--filter', 'needle'];
    expect(shownLines(await box.run(['show', name, ...args]))).toEqual([3, 22, 23, 5004]);
    const script = `cat ${name} | "$0" "$1" show /dev/stdin ${args.join(' ')}`;
    expect(shownLines(await box.launch(['sh', '-c', script, ...MCPTAP]).done)).toEqual([3, 22, 23, 5004]);
  });

  test('a followed call appears whole once it is known to match', async () => {
    const box = inProcessSandbox();
    const name = writeRecording(box, 'a.jsonl', [call(1, 'a'), call(2, 'b'), call(3, 'c')]);
    const follow = (filter) => box.start(['show', name, '-f', '--json', '--filter', filter]);
    const [byTool, byStatus] = [follow('tool:a'), follow('status:failed')];
    await until(() => byTool.messages.length === 1);
    for (const answer of [
      { id: 1, result: {} },
      { id: 2, error: { code: 1 } },
    ])
      appendFileSync(box.path(name), `${JSON.stringify({ t: 50, conn: 'c0', ...server(answer) })}\n`);
    await until(() => byTool.messages.length === 2 && byStatus.messages.length === 2);
    expect((await byTool.stop()).messages.map(({ line }) => line)).toEqual([3, 6]);
    expect((await byStatus.stop()).messages.map(({ line }) => line)).toEqual([4, 7, 5]);
  });

  test('a mistake is pointed at, in columns', async () => {
    const { code, stderr } = await inProcessSandbox().run(['show', '--filter', '東京 stauts:ok']);
    expect([code, stderr.split('\n').slice(1, 3)]).toEqual([2, ['  東京 stauts:ok', '       ^^^^^^']]);
  });

  test('a filter cannot be used to guess a secret', async () => {
    const box = inProcessSandbox();
    const secret = ['made', 'up', 'value', '93k2x'].join('-');
    const name = writeRecording(box, 'a.jsonl', called(1, 'login', { password: secret }, 'ok'));
    const count = async (...flags) =>
      (await box.run(['show', name, '--json', '--filter', '93k2x', ...flags])).json.steps.length;
    expect([await count(), await count('--no-redact')]).toEqual([0, 2]);
  });
});

test.each([
  ['halfway', ['slow']],
  ['status:error', ['ask', 'round']],
  ['"such user"', ['ask']],
  ['harvest', ['task']],
])('stats counts the same calls for %s', async (filter, tools) => {
  const box = inProcessSandbox();
  const { json } = await box.run([
    'stats',
    writeRecording(box, 'a.jsonl', STDIO),
    '--json',
    '--filter',
    filter,
  ]);
  expect(json.tools.map(({ name, calls }) => `${name} ${calls}`).sort()).toEqual(
    tools.map((name) => `${name} 1`),
  );
});

describe('export', () => {
  const exported = (events, format, filter) => {
    const box = inProcessSandbox();
    return box.run([
      'export',
      writeRecording(box, 'a.jsonl', events),
      '--format',
      format,
      '--filter',
      filter,
    ]);
  };

  test('HAR holds the selected exchanges, and of a batch the selected messages', async () => {
    const { json } = await exported(HTTP, 'har', '-tool:a');
    expect(json.log.entries.map(({ response }) => response.status)).toEqual([502]);
    const batch = (...events) => ({ ...events[0], json: events.map(({ json }) => json) });
    const answers = [1, 2].map((id) => server({ id, result: said(`answer ${id}`) }));
    const { stdout } = await exported(
      [batch(call(1, 'a'), call(2, 'b')), batch(...answers)],
      'har',
      'tool:b',
    );
    expect(stdout.match(/answer \d/g)).toEqual(['answer 2']);
  });

  test('a span is the same as without a filter', async () => {
    const spansOf = async (filter) =>
      (await exported(STDIO, 'otlp', filter)).json.resourceSpans[0].scopeSpans[0].spans;
    const all = await spansOf('');
    expect(await spansOf('tool:slow')).toEqual([all.find(({ name }) => name === 'tools/call slow')]);
  });

  test('a scenario keeps its contract, and needs a call that matches', async () => {
    const { steps, contract } = parse((await exported(STDIO, 'scenario', 'tool:slow,task')).stdout);
    expect([steps.map((step) => step.call), contract.tools.length]).toEqual([['slow', 'task'], 1]);
    expect(await exported(STDIO, 'scenario', 'tool:none')).toMatchObject({ code: 2, stdout: '' });
  });

  test('a page holds nothing of the other calls', async () => {
    const { stdout } = await exported(STDIO, 'html', 'tool:task');
    expect([stdout.includes('harvest'), stdout.includes('Halfway')]).toEqual([true, false]);
  });
});
