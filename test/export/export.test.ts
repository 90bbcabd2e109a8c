import { hash } from 'node:crypto';
import { existsSync, linkSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MCPTAP, quoted, sandbox } from '../support/cli.ts';
import { called, client, handshake, said, server } from '../support/recording.ts';
import { HTTP, httpExchange, raw, SECRET, STDIO, save } from './support.ts';

const NUMBERS = '[9007199254740993,1.50,1e400,-0]';

describe.each([['html'], ['har'], ['otlp', '--otlp-payloads']])('%s', (...format) => {
  test('masks a secret before the place that names it, and keeps every digit', async () => {
    const box = sandbox();
    const file = save(
      box,
      STDIO,
      called(1, 'early', { note: `see ${SECRET}` }, SECRET),
      { kind: 'stderr', text: `using ${SECRET}` },
      called(2, 'login', { password: SECRET }, 'ok'),
      raw(
        'client',
        `{"id":9007199254740995,"method":"tools/call","params":{"name":"n","arguments":{"n":${NUMBERS}}}}`,
      ),
      raw('server', '{"id":9007199254740995,"result":{"n":12345678901234567890123}}'),
    );
    const { stdout, code } = await box.run(['export', file, '--format', ...format]);
    expect(code).toBe(0);
    expect(stdout).not.toContain(SECRET);
    for (const kept of ['see [REDACTED:', NUMBERS, '9007199254740995', '12345678901234567890123'])
      expect(stdout).toContain(kept);
  });

  test('masks a secret inside a word, if a later line holds it alone after its placeholder', async () => {
    const box = sandbox();
    const secret = ['Qz7kLm92', 'xPw4Rt8vNb3Hs5'].join('');
    const file = save(
      box,
      STDIO,
      called(1, 'early', { text: `\u001b[1m${secret}\u001b[0m` }, 'ok'),
      called(2, 'login', { password: `[REDACTED:named:${hash('sha256', secret).slice(0, 8)}]` }, 'ok'),
      called(3, 'late', { text: `saw ${secret} again` }, 'ok'),
    );
    const { stdout } = await box.run(['export', file, '--format', ...format]);
    expect(stdout).toContain('[1m[REDACTED:');
    expect(stdout).not.toContain(secret);
  });

  test('masks a password early that only a later flag gives away, beside a known secret', async () => {
    const box = sandbox();
    const password = ['Vb7xR2', 'mQ9zL4dY8c'].join('');
    const file = save(
      box,
      STDIO,
      called(1, 'early', { text: `saw ${password}` }, 'ok'),
      called(2, 'enter', { password: SECRET }, 'ok'),
      called(3, 'late', { words: ['x', `-p${password}`], note: SECRET }, 'ok'),
    );
    const { stdout } = await box.run(['export', file, '--format', ...format]);
    expect(stdout).toContain('saw [REDACTED:');
    expect(stdout).not.toContain(password);
  });

  test('survives odd times, half a surrogate pair and deep nesting', async () => {
    const box = sandbox();
    const deep = `${'['.repeat(20_000)}${']'.repeat(20_000)}`;
    const file = save(
      box,
      { ...STDIO, at: 'never' },
      { ...client({ id: 1, method: 'tools/call', params: { name: '\ud800' } }), t: 1e300 },
      raw('server', `{"id":1,"result":${deep}}`, { t: -5 }),
    );
    const { stdout, stderr, code } = await box.run(['export', file, '--format', ...format]);
    expect(code).toBe(0);
    expect(stdout).toContain(deep);
    if (format[0] !== 'html')
      expect([typeof JSON.parse(stdout), stderr]).toEqual(['object', expect.stringContaining('1970')]);
  });
});

describe('the command', () => {
  test('takes the format from the file name, and keeps the file private', async () => {
    const box = sandbox();
    const { stdout, stderr } = await box.run(['export', save(box, STDIO), '-o', 'new folder/页.har']);
    expect([stdout, stderr]).toEqual(['', expect.stringContaining('Wrote new folder/页.har')]);
    expect(JSON.parse(box.read('new folder/页.har')).log.entries).toEqual([]);
    if (process.platform !== 'win32')
      expect(statSync(box.path('new folder/页.har')).mode & 0o777).toBe(0o600);
  });

  test('refuses bad input, and loses nothing', async () => {
    const box = sandbox();
    const file = save(box, STDIO, handshake());
    const before = box.read(file);
    linkSync(box.path(file), box.path('link.html'));
    writeFileSync(box.path('notes.txt'), 'hello\n');
    writeFileSync(box.path('old.html'), 'old');
    for (const [words, cause] of [
      [[file], '--format is missing'],
      [[file, '--format', 'pdf'], 'one of scenario, html, har, otlp'],
      [[file, '--format', 'har', '--otlp-payloads'], 'is for --format otlp'],
      [[file, '-o', 'link.html'], 'the recording itself'],
      [['notes.txt', '--format', 'html'], 'notes.txt is not'],
      [['absent.jsonl', '-o', 'old.html'], 'no such file'],
    ]) {
      const { code, stdout, stderr } = await box.run(['export', ...words]);
      expect([code, stdout, stderr]).toEqual([2, '', expect.stringContaining(cause)]);
    }
    expect([box.read(file), box.read('old.html')]).toEqual([before, 'old']);
    expect(readdirSync(box.folder).filter((name) => name.endsWith('.tmp'))).toEqual([]);
  });

  test.runIf(process.platform === 'linux')('reads UTF-16 from a pipe like the clean file', async () => {
    const box = sandbox();
    const file = save(box, STDIO, handshake(), called(1, 'echo', { text: '你好' }, 'é'));
    writeFileSync(box.path('saved'), `\ufeff${box.read(file).replaceAll('\n', '\r\n\r\n')}`, 'utf16le');
    const piped = box.launch(['sh', '-c', `cat saved | ${quoted(MCPTAP)} export /dev/stdin --format har`]);
    const clean = await box.run(['export', file, '--format', 'har']);
    expect(clean.json.log.entries).toHaveLength(3);
    expect((await piped.end()).stdout).toBe(clean.stdout);
  });

  test.runIf(existsSync('/dev/full'))('fails when standard output is a full disk', async () => {
    const box = sandbox();
    const line = `${quoted(MCPTAP)} export ${save(box, STDIO)} --format har > /dev/full`;
    const { code, stderr } = await box.launch(['sh', '-c', line]).end();
    expect([code, stderr]).toEqual([2, expect.stringContaining('the disk is full')]);
  });
});

describe('har', () => {
  async function entriesOf(...events) {
    const box = sandbox();
    return (await box.run(['export', save(box, events), '--format', 'har'])).json.log.entries;
  }

  test('gives each stdio call and each other frame an entry', async () => {
    const entries = await entriesOf(
      STDIO,
      called(1, 'a/b c', {}, 'hi'),
      client({ id: 2, method: 'ping' }),
      server({ id: 2, method: 'roots/list' }),
      client({ id: 2, error: { code: -32601, message: 'No' } }),
      server({ method: 'notifications/progress' }),
      server({ id: 9, result: {} }),
      { kind: 'frame', from: 'server', base64: '//4=' },
      { kind: 'close', code: 3 },
    );
    expect(entries.map(({ request, response, time }) => [request.url, response.status, time])).toEqual([
      ['stdio://server/tools/call/a%2Fb%20c', 200, 10],
      ['stdio://client/roots/list', 500, 10],
      ['stdio://client/notifications/progress', 202, 0],
      ['stdio://client/unexpected-response', 400, 0],
      ['stdio://client/noise', 400, 0],
      ['stdio://server/ping', 0, 60],
    ]);
    expect(entries[0]).toMatchObject({
      startedDateTime: '2026-01-01T00:00:00.010Z',
      timings: { send: 0, wait: 10, receive: 0 },
      response: { content: { text: JSON.stringify({ jsonrpc: '2.0', id: 1, result: said('hi') }) } },
    });
    expect(entries[4].request.postData).toMatchObject({ text: '//4=', _encoding: 'base64' });
    expect(entries[5].response._error).toBe('The server exited with code 3.');
  });

  test('puts HTTP exchanges together again', async () => {
    const ping = (id) => [client({ id, method: 'ping' })];
    const [streamed, refused, unreached] = await entriesOf(
      HTTP,
      httpExchange(1, {
        sent: { authorization: `Bearer ${SECRET}` },
        asked: ping(1),
        status: 200,
        headers: { 'content-type': 'text/event-stream' },
        told: [
          { kind: 'http', phase: 'sse', retry: 50 },
          raw('server', '{"id":1,\n"result":{}}', { eventId: 'e1' }),
        ],
      }),
      httpExchange(2, {
        asked: ping(2),
        status: 502,
        told: [{ kind: 'http', phase: 'body', text: '<h1>é</h1>' }],
      }),
      httpExchange(3, { asked: ping(3) }),
    );
    expect(streamed).toMatchObject({
      time: 50,
      timings: { wait: 20, receive: 30 },
      comment: 'ping',
      request: {
        url: HTTP.url,
        queryString: [{ name: 'v', value: '2' }],
        headers: [{ name: 'content-type' }, { value: expect.stringMatching(/^Bearer \[REDACTED:/) }],
        postData: { text: '{"jsonrpc":"2.0","id":1,"method":"ping"}' },
      },
      response: { content: { text: 'retry: 50\n\nid: e1\ndata: {"id":1,\ndata: "result":{}}\n\n' } },
    });
    expect(refused.response).toMatchObject({ status: 502, content: { text: '<h1>é</h1>', size: 11 } });
    expect(unreached.response).toMatchObject({ status: 0, _error: 'connect ECONNREFUSED' });
  });

  test('splits an endless stream, and loses none of it', async () => {
    const told = Array.from({ length: 12 }, (_, n) =>
      server({ method: `n/${n}`, params: { a: 'x '.repeat(2 ** 19) } }),
    );
    const headers = { 'content-type': 'text/event-stream' };
    const entries = await entriesOf(
      HTTP,
      httpExchange(1, { method: 'GET', status: 200, headers, told }).slice(0, -1),
    );
    expect(entries.map(({ response }) => response.content.text.match(/n\/\d+/g).length)).toEqual([8, 4]);
    expect(entries[1].comment).toContain('Continues an earlier entry');
  });
});
