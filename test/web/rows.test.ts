import { appendFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { InlineRows } from '../../src/ui/web/viewer/data/inline-rows.ts';
import { HTTP, httpExchange, raw, SECRET, STDIO, save } from '../export/support.ts';
import { sandbox, until } from '../support/cli.ts';
import { called, client, exchange, handshake, said, server, writeRecording } from '../support/recording.ts';
import { echoed, opening, RECORDINGS } from '../switching/peer-files.ts';
import { briefly, startWeb } from './support.ts';

// The real one needs a page.
vi.mock('../../src/ui/web/api/request.ts', () => ({ RequestError: Error }));

const stderr = (text, more) => ({ kind: 'stderr', text, ...more });
const MODERN = { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' };
const line = (event) => `${JSON.stringify({ t: 9000, conn: 'a', ...event })}\n`;

const EVERY_KIND = [
  STDIO,
  stderr('starting'),
  stderr('ready'),
  handshake(),
  raw('server', 'a log line on stdout'),
  client({ id: 1, method: 'tools/call', params: { name: 'slow', _meta: { progressToken: 'p' } } }),
  server({ method: 'notifications/progress', params: { progressToken: 'p', progress: 1 } }),
  stderr('halfway'),
  server({ id: 1, result: said('完成 Straße') }),
  exchange(
    2,
    'tools/call',
    { name: 'ask', _meta: MODERN },
    { resultType: 'input_required', requestState: 's' },
  ),
  exchange(
    3,
    'tools/call',
    { name: 'ask', requestState: 's', _meta: MODERN },
    { ...said('no'), isError: true },
  ),
  exchange(4, 'tools/call', { name: 'job', _meta: MODERN }, { resultType: 'task', taskId: 't' }),
  exchange(5, 'tasks/get', { taskId: 't' }, { status: 'working' }),
  exchange(6, 'tasks/get', { taskId: 't' }, { status: 'completed', result: said('harvest') }),
  raw('client', '[{"id":7,"method":"ping"},{"id":8,"method":"prompts/list"}]'),
  raw('server', '[{"id":8,"error":{"code":-32601,"message":"No prompts"}},{"id":7,"result":{}}]'),
  client({ id: 9, method: 'tools/call', params: { name: 'crash' } }),
  stderr('TypeError: boom'),
  { kind: 'close', code: 1, by: 'server' },
];

describe('the rows of a recording', () => {
  test('nest what belongs to a call, and give all else a row', async () => {
    const box = sandbox();
    const web = await startWeb(box, save(box, EVERY_KIND));
    const rows = await web.rows();
    expect(rows.map(briefly)).toEqual([
      ...['open', 'stderr +1', 'initialize ok', 'notifications/initialized', 'noise', 'slow ok +2'],
      ...[
        'ask tool_error +2',
        'job ok +4',
        'ping ok',
        'prompts/list protocol_error',
        'crash unanswered +2',
        'close',
      ],
    ]);
    expect(rows.at(-1)).toMatchObject({
      isError: true,
      label: { en: expect.stringContaining('code 1'), zh: expect.any(String) },
    });
    const { steps } = await web.api(`rows/${rows[9].key}`);
    expect(steps.map(({ role, text }) => [role, text])).toEqual([
      ['request', '{"id":8,"method":"prompts/list"}'],
      ['answer', '{"id":8,"error":{"code":-32601,"message":"No prompts"}}'],
    ]);
    expect((await web.api(`rows/${rows[7].key}`)).steps.at(-1)).toMatchObject({ role: 'task', line: 22 });
    expect((await web.rows({ sort: 'duration' }))[0].tool).toBe('job');
  });

  test.each([
    ['stdio', EVERY_KIND],
    [
      'HTTP',
      [
        HTTP,
        httpExchange(1, {
          asked: [
            raw(
              'client',
              '[{"id":1,"method":"ping"},{"id":2,"method":"resources/read","params":{"uri":"a:<b>"}}]',
            ),
          ],
          status: 200,
          told: [
            server({ id: 2, error: { code: -32002, message: 'No\r\nsuch &amp; file' } }),
            server({ id: 1, result: {} }),
          ],
        }),
        httpExchange(2, {
          method: 'GET',
          status: 500,
          told: [{ kind: 'http', phase: 'body', text: '\n<p>' }],
        }),
        httpExchange(4, {
          asked: [raw('client', '[{"id":4,"method":"resources/read","params":{"uri":"a:alone"}}]')],
          status: 200,
          told: [raw('server', '[{"id":4,"error":{"code":-32002,"message":"A batch of one"}}]')],
        }),
        httpExchange(3, { asked: [client({ id: 3, method: 'ping' })] }),
        { kind: 'gap', reason: 'lost', events: 2 },
      ],
    ],
  ])('are the same in an exported page: %s', async (_, events) => {
    const box = sandbox();
    const web = await startWeb(box, save(box, events));
    const { stdout } = await box.run(['export', 'r.jsonl', '--format', 'html']);
    const exported = new InlineRows(JSON.parse(/id="mcptap-facts">(.*?)<\/script>/.exec(stdout)[1]), stdout);
    const rows = await web.rows({ all: true });
    expect(exported.count).toBe(rows.length);
    for (const { key } of rows) {
      const { row, peer, steps } = await web.api(`rows/${key}`);
      const number = Number(key.split('.')[1]);
      const inline = exported.detail(number);
      expect([inline.row, inline.steps]).toEqual([{ ...row, key: `call.${number}` }, steps]);
      expect(inline.peer).toMatchObject(peer);
    }
  });

  test('are selected by a filter as show selects them', async () => {
    const box = sandbox();
    const web = await startWeb(box, save(box, EVERY_KIND));
    for (const filter of [
      'status:failed',
      'STRASSE 完成',
      'halfway',
      'tool:* -harvest',
      'duration:>25ms',
      'status:-32601',
    ]) {
      const { steps } = (await box.run(['show', 'r.jsonl', '--json', '--filter', filter])).json;
      const shown = steps.filter(({ kind, id }) => kind === 'request' && ![3, 5, 6].includes(id));
      const calls = (await web.rows({ filter })).filter(({ kind }) => kind === 'call');
      expect(calls.length).toBeGreaterThan(0);
      expect(calls.map(({ tool, method }) => tool ?? method)).toEqual(
        shown.map(({ tool, method }) => tool ?? method),
      );
    }
    expect(await web.api('rows?filter=stauts:ok')).toMatchObject({
      status: 422,
      error: expect.stringContaining('stauts'),
    });
  });

  test('hold their HTTP, and list a bare exchange only if it failed or is asked for', async () => {
    const box = sandbox();
    const [request, response] = called(1, 'echo', {}, 'hi');
    const file = save(
      box,
      HTTP,
      httpExchange(1, {
        asked: [request],
        status: 200,
        told: [response],
        sent: { authorization: `Bearer ${SECRET}` },
      }),
      httpExchange(2, { method: 'GET', status: 405 }),
      httpExchange(3, { asked: [client({ id: 2, method: 'ping' })], status: 502 }),
      httpExchange(4, { method: 'DELETE', status: 500 }),
    );
    const web = await startWeb(box, file);
    const rows = await web.rows();
    expect(rows.map((row) => `${briefly(row)} ${row.httpStatus}`)).toEqual([
      'echo ok 200',
      'ping http_failure 502',
      'http 500',
    ]);
    expect(await web.rows({ all: '1' })).toHaveLength(5);
    const { steps } = await web.api(`rows/${rows[0].key}`);
    expect(steps.map(({ phase, role }) => phase ?? role)).toEqual([
      'request',
      'request',
      'response',
      'answer',
      'end',
    ]);
    expect(steps[0].text).toMatch(/^POST https:.*authorization: Bearer \[REDACTED:/s);
  });

  test('show no secret of a raw file, even one that is named only later', async () => {
    const box = sandbox();
    const key = ['MIIEvQIBADANBgkqhkiG9w0B', 'AQEFAASCBKcwggSjAgEAAoIB'].join('');
    const pem = [`-----BEGIN ${'PRIVATE'} KEY-----`, key, `-----END ${'PRIVATE'} KEY-----`].map((text) =>
      stderr(text),
    );
    const web = await startWeb(
      box,
      save(
        box,
        STDIO,
        pem,
        called(1, 'early', { note: SECRET }, SECRET),
        called(2, 'login', { password: SECRET }, 'ok'),
      ),
    );
    const rows = await web.rows();
    const all = JSON.stringify([rows, await Promise.all(rows.map(({ key }) => web.api(`rows/${key}`)))]);
    expect([all.includes(SECRET), all.includes(key), all.includes('[REDACTED:')]).toEqual([
      false,
      false,
      true,
    ]);
  });

  test.each([
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['a byte order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n\r\n')}`],
    ['no end to its last line', (text) => text.trimEnd()],
  ])('are the same with %s', async (_, saved) => {
    const box = sandbox();
    writeFileSync(box.path('other.jsonl'), saved(box.read(save(box, EVERY_KIND))));
    const web = await startWeb(box, 'r.jsonl', 'other.jsonl');
    const [plain, other] = await Promise.all(
      (await web.sessions()).map(async ({ id }) => {
        const details = await Promise.all(
          (await web.rows({ sessions: id })).map(({ key }) => web.api(`rows/${key}`)),
        );
        return details.map(({ row, steps }) => [briefly(row), steps.map(({ text }) => text)]);
      }),
    );
    expect([other.length, other]).toEqual([12, plain]);
  });

  test("are read from other tools' formats", async () => {
    const box = sandbox();
    const files = Object.values(RECORDINGS).map((save, number) => {
      writeFileSync(box.path(`${number}.json`), save([...opening(), ...echoed(5, { text: 'hoot' }, 'hoot')]));
      return `${number}.json`;
    });
    const web = await startWeb(box, ...files);
    const rows = await web.rows({ filter: 'server:owls hoot' });
    expect(rows.map(({ tool, status, preview }) => [tool, status, preview])).toEqual(
      files.map(() => ['echo', 'ok', '{"text":"hoot"}']),
    );
  });

  test('follow a file that grows, is replaced by redact, is damaged and is started afresh', async () => {
    const box = sandbox();
    const web = await startWeb(box, save(box, STDIO, called(1, 'login', { password: SECRET }, 'ok')));
    const shows = (...wanted) =>
      expect.poll(async () => (await web.rows()).map(briefly), { timeout: 30_000 }).toEqual(wanted);
    const [request, response] = called(2, 'later', {}, 'yes').map(line);
    await shows('open', 'login ok');
    appendFileSync(box.path('r.jsonl'), request + response.slice(0, 30));
    await until(async () => (await web.rows()).length === 3);
    appendFileSync(box.path('r.jsonl'), response.slice(30));
    await shows('open', 'login ok', 'later ok');
    expect((await box.run(['redact', 'r.jsonl', '-o', 'r.jsonl'])).code).toBe(0);
    appendFileSync(box.path('r.jsonl'), `junk\n${called(3, 'last', {}, '').map(line).join('')}`);
    await shows('open', 'login ok', 'later ok', 'last ok');
    expect((await web.sessions())[0].problem.message.en).toContain('Line 7');
    writeRecording(box, 'r.jsonl', handshake(), handshake(), handshake());
    await until(async () => (await web.rows({ filter: 'method:initialize' })).length === 3);
  });

  test('are what findings, stats and a comparison link to', async () => {
    const box = sandbox();
    const tools = [{ name: 'get', inputSchema: { type: 'object', required: ['id'] } }];
    const start = [handshake(), exchange(1, 'tools/list', {}, { tools })];
    const failed = (id) =>
      exchange(
        id,
        'tools/call',
        { name: 'get', arguments: {} },
        { content: [{ type: 'text' }], isError: true },
      );
    writeRecording(box, 'a.jsonl', [...start, called(2, 'get', { id: 1 }, '{"n":9007199254740993}')]);
    writeRecording(box, 'b.jsonl', [
      ...start,
      called(2, 'get', { id: 1 }, '{"n":9007199254740992}'),
      failed(3),
      failed(4),
    ]);
    const web = await startWeb(box, 'a.jsonl', 'b.jsonl');
    const [a, b] = (await web.sessions()).sort((x, y) => x.name.localeCompare(y.name)).map(({ id }) => id);
    const errors = (await web.rows({ filter: 'status:error' })).map(({ key }) => key);
    const { findings } = await until(async () =>
      [await web.api('findings')].find(({ running }) => running.length === 0),
    );
    const linked = findings
      .filter(({ rows }) => rows.join() === errors.join())
      .map(({ rule }) => rule.split('.')[0]);
    expect(new Set(linked)).toEqual(new Set(['triage', 'rpc']));
    const { stats } = await until(async () =>
      [await web.api(`stats?sessions=${b}`)].find(({ isRunning }) => !isRunning),
    );
    expect(stats.tools[0]).toMatchObject({
      calls: 3,
      errors: 2,
      examples: expect.arrayContaining([expect.objectContaining({ key: errors[0] })]),
    });
    expect(await web.api(`comparison?sessions=${a},${b}`)).toMatchObject({
      different: [
        { after: { key: `${b}.4` }, changes: [{ before: '9007199254740993', after: '9007199254740992' }] },
      ],
      onlyAfter: errors.map((key) => ({ key })),
    });
  });
});
