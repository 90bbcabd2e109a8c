import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  DEMO,
  initialize,
  isRunning,
  lines,
  MCPTAP,
  official,
  quoted,
  sandbox,
  testServer,
  toolCall,
  until,
} from '../support/cli.ts';
import { called, handshake, writeRecording } from '../support/recording.ts';
import { scripted } from '../support/scripted.ts';
import { describeInTmux, inTerminal, mcptap } from './tmux.ts';

const SECRET = ['ghp', 'a1B2'.repeat(9)].join('_');

/** Its one tool never answers. It notes its own process id and its parent's, and each cancellation. */
const stalling = (box) =>
  scripted(
    box,
    `import { writeFileSync } from 'node:fs';
    writeFileSync('pids', process.pid + ' ' + process.ppid);
    serve({ 'tools/call': () => console.error('working with ${SECRET}'), 'notifications/cancelled': () => writeFileSync('cancelled', '') });`,
  );
const pids = (box) => box.read('pids').split(' ').map(Number);

describeInTmux('as a client', () => {
  test('calls a tool, is resized, and quits with its last frame kept', async () => {
    const box = sandbox();
    const terminal = inTerminal(box, mcptap('tui', '--', ...official('everything')), 140, 30);
    await terminal.sees(/▸echo.*\n\n tab pane/s);
    expect(terminal.modes()).toBe('0 1 0');
    terminal.press('Enter');
    terminal.type('你好 \\u001b[2J');
    terminal.press('Enter');
    await terminal.sees('✓ echo: Echo: 你好 \\u001b[2J');
    terminal.resize(60, 20);
    const narrow = await terminal.sees(/^ ● .*\n┏━ Tools ━{50}┓\n.*q quit\n\n$/s);
    expect(narrow.match(/Timeline/g)).toHaveLength(1);
    terminal.press('q');
    expect(await terminal.restored()).toBe(0);
    await terminal.sees(/✓ echo: Echo: 你好.*\n.*q quit\n\$/);
    expect(terminal.capture('-S', '-')).toMatch(/^earlier output$/m);
  });

  test('R starts the server again, and cuts off the call that is under way', async () => {
    const box = sandbox();
    const terminal = inTerminal(box, mcptap('tui', '--script', 'enter', '--', ...stalling(box)));
    await terminal.sees('Calling echo');
    const [old] = pids(box);
    terminal.press('R');
    await terminal.sees('The server was restarted');
    expect([isRunning(old), isRunning(pids(box)[0])]).toEqual([false, true]);
    terminal.press('q');
    expect(await terminal.restored()).toBe(0);
  });

  test('stays alive during a slow call, and cancels it on the way out', async () => {
    const box = sandbox();
    const terminal = inTerminal(box, mcptap('tui', '--script', 'enter', '--', ...stalling(box)));
    expect(await terminal.sees(/stderr {2}working with.*Calling echo/s)).not.toContain(SECRET.slice(0, 12));
    terminal.press('?');
    await terminal.sees(/move between panes.*Calling echo/s);
    terminal.press('C-c');
    expect(await terminal.restored()).toBe(130);
    expect([existsSync(box.path('cancelled')), isRunning(pids(box)[0])]).toEqual([true, false]);
  });

  test.each([
    ['SIGTERM', 143],
    ['SIGHUP', 129],
    ['SIGQUIT', 131],
  ])('gives the terminal back on %s', async (signal, code) => {
    const box = sandbox();
    const terminal = inTerminal(box, mcptap('tui', '--', ...stalling(box)));
    await terminal.sees('▸echo');
    process.kill(pids(box)[1], signal);
    expect(await terminal.restored()).toBe(code);
  });

  test('answers the rounds of a 2026 server in place', async () => {
    const script = 'j,j,enter,Oslo,enter,3,enter,true,enter,q';
    const terminal = inTerminal(sandbox(), mcptap('tui', '--script', script, '--', ...testServer('sdk2')));
    expect(await terminal.restored()).toBe(0);
    await terminal.sees('✓ book: booked Oslo, nights=3');
  });

  test('sends nothing for a question that the server cancels, and outlives the server', async () => {
    const box = sandbox();
    const server = scripted(
      box,
      `const ask = (id) => send({ id, method: 'elicitation/create', params: { message: 'Question ' + id } });
      serve({
        'tools/call': () => {
          ask('one'); ask('two');
          send({ method: 'notifications/cancelled', params: { requestId: 'one' } });
        },
        response: (_, { id, result }) => process.exit(id === 'two' && result.action === 'decline' ? 3 : 9),
      });`,
    );
    const terminal = inTerminal(box, mcptap('tui', '--script', 'enter', '--', ...server));
    await terminal.sees('Escape closes this box');
    terminal.press('r', 'q', 'Enter');
    await terminal.sees('┃ Question two');
    terminal.press('C-d');
    await terminal.sees(/closed without an answer.*✗ The server exited with code 3/s);
    terminal.press('q');
    expect(await terminal.restored()).toBe(0);
  });

  test('call drops a question that the server cancels, and shows the next', async () => {
    const box = sandbox();
    const server = scripted(
      box,
      `import { existsSync } from 'node:fs';
      const ask = (id) => send({ id, method: 'elicitation/create', params: { message: 'Question ' + id } });
      let callId;
      serve({
        'tools/call': (_, { id }) => {
          callId = id;
          ask('one'); ask('two');
          const wait = setInterval(() => {
            if (!existsSync('seen')) return;
            clearInterval(wait);
            send({ method: 'notifications/cancelled', params: { requestId: 'one' } });
          }, 20);
        },
        response: (_, { id, result }) => send({ id: callId, result: text(id + ': ' + result.action) }),
      });`,
    );
    const terminal = inTerminal(box, mcptap('call', '--no-wire', quoted(server), 'echo'));
    await terminal.sees('Question one');
    writeFileSync(box.path('seen'), '');
    await terminal.sees(/no longer waits.*Question two/s);
    terminal.press('d', 'Enter');
    await terminal.sees('two: decline');
  });

  test.each([
    [mcptap('tui', 'no-such-program'), 4, 'no-such-program'],
    [`TERM=dumb ${mcptap('tui', 'node server.js')}`, 2, "mcptap ls 'node server.js'"],
    [`echo '{}' >a.jsonl; ${mcptap('tui', 'a.jsonl')}`, 2, 'not an mcptap recording'],
    [mcptap('watch', '--tui', 'node', 'server.js'), 2, 'Standard input is the wire'],
  ])('refuses %# without drawing', async (line, code, cause) => {
    const terminal = inTerminal(sandbox(), line, 200);
    expect(await terminal.restored()).toBe(code);
    expect(await terminal.sees(cause)).not.toContain('Timeline');
  });
});

describeInTmux('watching', () => {
  test('a recording is redacted, its bad lines are named, and it is followed', async () => {
    const box = sandbox();
    const name = writeRecording(box, 'a.jsonl', [handshake(), called(1, 'login', {}, SECRET)]);
    appendFileSync(box.path(name), 'torn\n');
    const terminal = inTerminal(box, mcptap('tui', name, '--script', 'k,enter'));
    expect(await terminal.sees('"text": "')).not.toContain(SECRET);
    appendFileSync(box.path(name), '{"t":99,"conn":"c0","kind":"stderr","text":"appended"}\n');
    terminal.press('Enter');
    await terminal.sees(/line 8 is not a valid event.*appended/s);
  });

  test('a recording of 100,000 frames is read to its end, and filtered', async () => {
    const box = sandbox();
    const calls = Array.from({ length: 50_000 }, (_, id) => called(id, 'add', { a: id }, `sum ${id}.`));
    const name = writeRecording(box, 'a.jsonl', calls);
    writeFileSync(box.path(name), box.read(name).trimEnd());
    const terminal = inTerminal(box, mcptap('tui', name, '--script', '/sum 49999.,enter,q'));
    expect(await terminal.restored()).toBe(0);
    await terminal.sees(/ 2\/2 .*#49999.*100000 frames/s);
  });

  test('alone, it finds each tap that starts, wherever that records, and sees it killed', async () => {
    const box = sandbox();
    const terminal = inTerminal(box, mcptap('tui'));
    await terminal.sees('No tap has run yet');
    const first = box.start(['watch', '--', ...DEMO]);
    first.send(initialize(), toolCall(1, 'echo', { text: 'first tap' }));
    await terminal.sees(/1 running.*● mcptap-demo.*first tap/s);
    await first.stop('SIGKILL');
    await terminal.sees(/0 running.*○ mcptap-demo/s);
    const second = box.start(['record', '-o', 'own.jsonl', '--', ...DEMO]);
    second.send(initialize(), toolCall(1, 'echo', { text: 'second tap' }));
    await terminal.sees(/1 running.*second tap/s);
    await second.end();
    await terminal.sees('0 running');
    terminal.press('j');
    await terminal.sees('first tap');
    terminal.press('q');
    expect(await terminal.restored()).toBe(0);
    expect(readdirSync(box.path('state/running'))).toEqual([]);
  });

  test('watch --tui draws beside an untouched wire, which outlasts the view', async () => {
    const box = sandbox();
    const [early, late] = [
      lines(initialize(), toolCall(1, 'echo', { text: SECRET })),
      lines(toolCall(2, 'boom')),
    ];
    writeFileSync(box.path('early'), early);
    writeFileSync(box.path('late'), late);
    const client = '(cat early; until [ -e go ]; do sleep 0.1; done; cat late)';
    const terminal = inTerminal(box, `${client} | ${mcptap('watch', '--tui', '--', ...DEMO)} >wire`, 140);
    expect(await terminal.sees(/Recording to.*← tools\/call echo/s)).not.toContain(SECRET);
    terminal.resize(70, 24);
    await terminal.sees(/^╭─ Tools ─{60}╮$/m);
    terminal.press('q');
    await terminal.sees('The view is closed');
    writeFileSync(box.path('go'), '');
    expect(await terminal.restored()).toBe(0);
    const direct = box.launch(DEMO);
    direct.child.stdin.write(early + late);
    expect(box.read('wire')).toBe((await direct.end()).stdout);
  });

  test('watch --tui leaves the terminal to the shell once its client has gone', async () => {
    const box = sandbox();
    const [node, ...args] = [
      ...MCPTAP,
      'watch',
      '--tui',
      '--',
      ...scripted(box, `serve().on('close', () => setTimeout(() => console.error('bye'), 300));`),
    ];
    writeFileSync(
      box.path('client.cjs'),
      `const proxy = require('node:child_process').spawn(${JSON.stringify(node)}, ${JSON.stringify(args)});
      require('node:fs').writeFileSync('pid', String(proxy.pid));
      proxy.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\\n');
      proxy.stdout.once('data', () => setTimeout(process.exit, 200));`,
    );
    const terminal = inTerminal(box, `${quoted([node, 'client.cjs'])}; echo back in "the" shell`);
    await terminal.sees('back in the shell');
    await until(() => !isRunning(Number(box.read('pid'))));
    expect(terminal.capture()).toContain('back in the shell');
    expect(terminal.capture()).not.toContain('Timeline');
  });

  test('watch --tui without a controlling terminal starts nothing', () => {
    const box = sandbox();
    const [node, ...args] = [...MCPTAP, 'watch', '--tui', '--', ...stalling(box)];
    const { status, stderr } = spawnSync(node, args, {
      cwd: box.folder,
      env: box.env,
      detached: true,
      encoding: 'utf8',
    });
    expect([status, existsSync(box.path('pids'))]).toEqual([2, false]);
    expect(stderr).toMatch(/mcptap tui in another terminal.*mcptap ls -- /);
  });

  test('watch --tui --listen shows its address, and q stops it', async () => {
    const box = sandbox();
    const terminal = inTerminal(box, mcptap('watch', '--tui', '--listen', '0', quoted(DEMO)));
    const [, url] = /! .*Listening on (\S+)/.exec(await terminal.sees(/! .*Listening on/));
    await box.run(['call', url, 'add', 'a=1', 'b=2']);
    await terminal.sees(/Timeline.*\n. add .* ms █/);
    terminal.press('q');
    expect(await terminal.restored()).toBe(0);
  });
});
