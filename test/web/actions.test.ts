import { existsSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SECRET, STDIO, save } from '../export/support.ts';
import { DEMO, fromRoot, isRunning, quoted, sandbox, testServer, until } from '../support/cli.ts';
import { called, handshake } from '../support/recording.ts';
import { briefly, startWeb } from './support.ts';

/** A server that leaves its process id in a file, and answers with the very line that it got. */
function parrot(box) {
  const source = `import { writeFileSync } from 'node:fs';
import { serve, text } from ${JSON.stringify(fromRoot('test/servers/kit.mjs'))};
writeFileSync('started', String(process.pid));
serve({ 'tools/call': (_, __, line) => text(process.env.GREETING ?? line) });`;
  writeFileSync(box.path('parrot.mjs'), source);
  return [process.execPath, 'parrot.mjs'];
}

const answerText = ({ steps }) =>
  JSON.parse(steps.find(({ role }) => role === 'answer').text).result.content[0].text;

describe('the listener', () => {
  test('needs its token for all data, and refuses other hosts and origins', async () => {
    const box = sandbox();
    const [web, other] = [await startWeb(box), await startWeb(box)];
    const status = (path, headers) =>
      new Promise((resolve) =>
        get(web.origin + path, { headers }, (response) => resolve(response.resume().statusCode)),
      );
    const bearer = ({ url }) => ({ authorization: `Bearer ${url.split('#token=')[1]}` });
    expect(web.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{32}$/);
    expect([
      await status('/'),
      await status('/api/sessions'),
      await status('/api/sessions', bearer(other)),
      await status('/api/sessions', bearer(web)),
      await status('/api/sessions', { ...bearer(web), host: 'rebound.example' }),
      await status('/api/sessions', { ...bearer(web), origin: 'https://page.example' }),
    ]).toEqual([200, 401, 401, 200, 403, 403]);
    expect((await web.stop()).code).toBe(0);
  });

  test('does not start on a public address, or with a file that is no recording', async () => {
    const box = sandbox();
    writeFileSync(box.path('notes.txt'), 'hello\n');
    for (const [operands, cause] of [
      [['--listen', '0.0.0.0:0'], 'not a loopback address'],
      [['notes.txt'], 'notes.txt is not'],
      [['absent.jsonl'], 'no such file'],
    ])
      expect(await box.run(['web', '--no-browser', ...operands])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(cause),
      });
  });
});

describe('sending', () => {
  test("is never taken for a client's latest run, or for the server's newest recording", async () => {
    const box = sandbox();
    await box.run(['watch', '--name=db', '--', process.execPath, '-e', 'process.exit(3)']);
    const web = await startWeb(box);
    const [{ path }] = await web.sessions();
    await web.send({ server: quoted(parrot(box)), label: 'db', method: 'tools/call', name: 'a', text: '{}' });
    for (const operands of [[], ['@db']]) {
      const { code, json } = await box.run(['triage', '--json', ...operands]);
      expect([code, json.recordings.map((each) => each.path)]).toEqual([1, [path]]);
    }
    expect((await box.run(['recordings'])).stdout).toContain('sent from web');
    const later = await (await startWeb(box)).sessions();
    expect(later.filter(({ isDefault }) => isDefault).map((each) => each.path)).toEqual([path]);
  });

  test('starts nothing without a yes to that very command, and leaves nothing running', async () => {
    const box = sandbox();
    const web = await startWeb(box);
    const call = { server: quoted(parrot(box)), method: 'tools/call', name: 'echo', text: '{}' };
    const { consent } = await web.api('send', call);
    expect(consent).toMatchObject({ kind: 'command', address: expect.stringMatching(/ parrot\.mjs$/) });
    for (const wrong of [{ agreed: 'yes' }, { agreed: consent.id, server: `${call.server} --more` }]) {
      expect((await web.api('send', { ...call, ...wrong })).consent).toBeDefined();
      expect((await web.api('tools', { server: call.server, ...wrong })).consent).toBeDefined();
    }
    expect(existsSync(box.path('started'))).toBe(false);
    expect((await web.api('send', { ...call, agreed: consent.id })).key).toBeDefined();
    const pid = Number(box.read('started'));
    expect([(await web.api('send', call)).consent, Number(box.read('started'))]).toEqual([undefined, pid]);
    await web.stop();
    expect(isRunning(pid)).toBe(false);
  });

  test('sends exactly what was typed, and never a placeholder', async () => {
    const box = sandbox();
    const web = await startWeb(box);
    const call = { server: quoted(parrot(box)), method: 'tools/call', name: 'unlisted' };
    const placeholder = '[REDACTED:named:0a1b2c3d]';
    for (const masked of [
      { text: `{"key":"${placeholder}"}` },
      { text: `{"key":"${placeholder.replace('[', '\\u005b')}"}` },
      { server: `${call.server} --key '${placeholder}'` },
    ])
      expect(await web.api('send', { ...call, ...masked })).toMatchObject({
        status: 422,
        error: expect.stringContaining('nothing was sent'),
      });
    expect(existsSync(box.path('started'))).toBe(false);
    for (const text of [
      '{"n": 9007199254740993, "n": 1.50, "e": "\\u00e9"}',
      '[1, 2e400]',
      'null',
      '"words"',
    ])
      expect(answerText(await web.send({ ...call, text }))).toContain(`"arguments":${text}`);
    expect(
      JSON.stringify(await web.send({ ...call, text: JSON.stringify({ password: SECRET }) })),
    ).not.toContain(SECRET);
  });

  test("reaches a recorded server by its config entry, after a yes to the project's file", async () => {
    const box = sandbox();
    const [command, ...args] = parrot(box);
    const entry = { command, args, env: { GREETING: 'from the entry' } };
    writeFileSync(box.path('mcptap.json'), JSON.stringify({ servers: { parrot: entry } }));
    const web = await startWeb(
      box,
      save(box, { ...STDIO, command: [command, ...args] }, handshake(), called(1, 'echo', {}, '')),
    );
    const { key: origin } = (await web.rows()).at(-1);
    const [{ server }] = (await web.api('servers')).servers;
    const call = { server, method: 'tools/call', name: 'echo', origin };
    expect([server, (await web.api('send', call)).consent.kind]).toEqual(['@parrot', 'project']);
    const resent = await web.send(call);
    expect([answerText(resent), resent.row.resendOf]).toEqual(['from the entry', origin]);
    expect((await web.api(`rows/${origin}`)).resends).toEqual([resent.row.key]);
  });

  test('goes to a running session without a question, and shows the call once', async () => {
    const box = sandbox();
    onTestFinished(() => box.run(['session', 'stop', 'kept']));
    await box.run(['session', 'start', 'kept', '--', ...testServer('sdk2')]);
    await box.run(['call', '@kept', 'count']);
    const web = await startWeb(box);
    await web.rows();
    expect([await web.sessions(), (await web.api('servers')).servers]).toMatchObject([
      [{ kind: 'session' }],
      [{ server: '@kept' }],
    ]);
    const { key } = await web.api('send', {
      server: '@kept',
      method: 'tools/call',
      name: 'count',
      text: '{}',
    });
    expect(
      answerText(
        await until(async () => [await web.api(`rows/${key}`)].find(({ row }) => row.status === 'ok')),
      ),
    ).toBe('count 2');
    expect((await web.rows({ filter: 'tool:count' })).map(briefly)).toEqual(['count ok', 'count ok']);
    await box.run(['session', 'stop', 'kept']);
  });

  test('says why a server did not start', async () => {
    const web = await startWeb(sandbox());
    await expect(web.send({ server: 'no-such-program', method: 'ping' })).rejects.toThrow('no-such-program');
  });
});

test('a scenario holds just the selected calls of one server, and passes', async () => {
  const box = sandbox();
  const web = await startWeb(box, save(box, STDIO, handshake(), called(1, 'other', {}, '')));
  const [elsewhere] = await web.rows({ filter: 'tool:other' });
  const send = async (name, text) =>
    (await web.send({ server: quoted(DEMO), method: 'tools/call', name, text })).row.key;
  const keys = [
    await send('add', '{"a":1,"b":2}'),
    await send('echo', '{"text":"left out"}'),
    await send('boom', '{}'),
  ];
  const { name, text } = await web.api('scenario', { keys: [keys[2], keys[0]] });
  expect([name, text.match(/- call: \w+/g)]).toEqual([
    'mcptap-demo.mcp.yaml',
    ['- call: add', '- call: boom'],
  ]);
  writeFileSync(box.path(name), text);
  expect((await box.run(['test', name, '--yes'])).code).toBe(0);
  expect((await web.api('scenario', { keys: [keys[0], elsewhere.key] })).error).toContain('one server');
});
