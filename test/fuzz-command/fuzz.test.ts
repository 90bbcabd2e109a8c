import { readdirSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { fromRoot, isRunning, MCPTAP, quoted, sandbox, until } from '../support/cli.ts';

const KIT = pathToFileURL(fromRoot('test/servers/kit.mjs')).href;
const TEXT = { type: 'string' };
const tool = (name, properties = {}, more = {}) => ({
  name,
  inputSchema: { type: 'object', properties, required: Object.keys(properties) },
  ...more,
});

/** A server that logs its calls and refuses invalid ones. `calls` is the source of an object with a function for each tool. */
function serverWith(box, tools, calls = '{}') {
  writeFileSync(
    box.path('server.mjs'),
    `import { appendFileSync, writeFileSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { serve, text } from '${KIT}';
writeFileSync('pid', String(process.pid));
const isFixed = process.argv.includes('fixed');
const tools = ${JSON.stringify(tools)};
const notes = new Map();
const no = (why) => ({ ...text(why), isError: true });
const calls = ${calls};
serve({ 'tools/call'({ name, arguments: args }) {
  appendFileSync('calls.jsonl', JSON.stringify({ name, args }) + '\\n');
  const { properties, required } = tools.find((each) => each.name === name).inputSchema;
  const fits = ([key, { type, minimum = -Infinity }]) => (args[key] === undefined ? !required.includes(key) : typeof args[key] === type && !(args[key] < minimum));
  if (!Object.entries(properties).every(fits)) return no('Bad arguments');
  try { return (calls[name] ?? (() => text('ok')))(args); } catch (error) { return no(error.message); }
} }, { tools });
`,
  );
  return `${quoted([process.execPath])} server.mjs`;
}

const fuzz = (box, server, ...flags) =>
  box.run(['fuzz', server, '--json', '--seed', '1', '--duration', '100', ...flags]);
const found = ({ json }) => json.findings.map(({ rule, subject }) => `${subject} ${rule}`).sort();
const logged = (box) => box.read('calls.jsonl').trimEnd().split('\n').map(JSON.parse);

const NOTES = [
  tool('add_note', { title: TEXT }),
  tool('get_note', { id: TEXT }),
  tool('delete_note', { id: TEXT }),
];
const NOTE_CALLS = `{
  add_note({ title }) { const id = 'n-' + randomUUID(); notes.set(id, { title }); return text('Added note ' + id + '.'); },
  get_note: ({ id }) => (notes.has(id) && (notes.get(id) || !isFixed) ? text('Title: ' + notes.get(id).title) : no('No such note')),
  delete_note: ({ id }) => (notes.get(id) ? (notes.set(id, null), text('Deleted')) : no('No such note')),
}`;

test('use after delete is found through ids in sentences, and its scenario fails until the fix', async () => {
  const box = sandbox();
  const server = serverWith(box, NOTES, NOTE_CALLS);
  const run = await fuzz(box, server, '--allow-tool-calls', '-o', 'faults');
  expect([run.code, found(run)]).toEqual([1, ['get_note fuzz.exception']]);
  const [{ witness, evidence }] = run.json.findings;
  expect([...witness.before, witness].map((each) => each.tool)).toEqual([
    'add_note',
    'delete_note',
    'get_note',
  ]);
  expect(evidence).toContain('mcptap call @fuzz get_note --args');
  expect(run.json.tools.map(({ status }) => status)).toEqual(['passed', 'failed', 'passed']);

  const failing = await box.run(['test', 'faults', '--yes', '--json']);
  expect([failing.code, failing.json.findings[0].rule]).toEqual([1, 'test.fault']);
  expect((await box.run(['test', 'faults', '--server', `${server} fixed`])).code).toBe(0);
  const fixed = await fuzz(box, `${server} fixed`, '--allow-tool-calls');
  expect([fixed.code, found(fixed), fixed.json.complete]).toEqual([0, [], true]);
});

test('after an exit and a hang it goes on, and each fault is shrunk and has a command that repeats it', async () => {
  const box = sandbox();
  const server = serverWith(
    box,
    [
      tool('pad', { width: { type: 'number' } }),
      tool('split', { size: { type: 'number' } }),
      tool('shout', { words: TEXT }),
    ],
    `{
      pad: ({ width }) => (width < 0 && !isFixed ? process.exit(9) : text('ok')),
      split: ({ size }) => (size === 0 && !isFixed ? undefined : text('ok')),
      shout({ words }) { if (words.length > 40 && !isFixed) console.log('long text'); return text('ok'); },
    }`,
  );
  const run = await fuzz(box, server, '--allow-tool-calls', '--timeout', '2', '-o', 'faults');
  expect(found(run)).toEqual(['pad fuzz.exit', 'shout fuzz.stdout-noise', 'split fuzz.hang']);
  const of = (name) => run.json.findings.find(({ subject }) => subject === name);
  expect(of('pad').witness).toEqual({ tool: 'pad', arguments: { width: -1 } });
  expect(of('shout').witness.arguments.words.length).toBe(41);
  const line = /mcptap (call .*)/.exec(of('pad').hint)[1];
  expect((await box.launch(['sh', '-c', `${quoted(MCPTAP)} ${line}`]).end()).stderr).toContain(
    'exited with code 9',
  );
  expect(isRunning(Number(box.read('pid')))).toBe(false);

  const tested = (...words) =>
    box.run(['test', 'faults', '--json', '--timeout', '2', '--server', [server, ...words].join(' ')]);
  expect((await tested()).json.findings.filter(({ severity }) => severity === 'error').length).toBe(3);
  expect((await tested('fixed')).code).toBe(0);
});

test('an exit just after the answer is blamed on the call that caused it', async () => {
  const box = sandbox();
  const server = serverWith(
    box,
    [tool('echo', { words: TEXT }), tool('notify', { loud: { type: 'boolean' } })],
    `{ notify({ loud }) { if (loud) setTimeout(() => process.exit(3), 20); return text('ok'); } }`,
  );
  const run = await fuzz(box, server, '--allow-tool-calls');
  expect(found(run)).toEqual(['notify fuzz.exit']);
  expect(run.json.findings[0].witness).toEqual({ tool: 'notify', arguments: { loud: true } });
});

test('a fault that needs the data of an earlier case is traced to it', async () => {
  const box = sandbox();
  const server = serverWith(
    box,
    [tool('add_note', { title: TEXT }), tool('make_index', { deep: { type: 'boolean' } })],
    `{
      add_note: ({ title }) => (notes.set(title, {}), text('ok')),
      make_index: ({ deep }) => text(deep ? [...notes.keys()].map((title) => title[0].toUpperCase()).join() : 'ok'),
    }`,
  );
  const { json } = await fuzz(box, server, '--allow-tool-calls');
  expect(json.findings.map(({ witness }) => witness)).toEqual([
    {
      tool: 'make_index',
      arguments: { deep: true },
      before: [{ tool: 'add_note', arguments: { title: '' } }],
    },
  ]);
});

test('it keeps to the allowed tools, and what it makes up leads nowhere', async () => {
  const box = sandbox();
  const reach = {
    path: { ...TEXT, examples: ['/etc/hosts'] },
    url: { ...TEXT, default: 'http://localhost/' },
    host: TEXT,
  };
  const tools = [
    tool('copy', reach),
    tool('wipe', {}, { annotations: { destructiveHint: true } }),
    tool('reset_all'),
    ...NOTES,
  ];
  const server = serverWith(box, tools, NOTE_CALLS);
  const { json } = await fuzz(box, `${server} fixed`, '--allow-tool-calls');
  const calls = logged(box);
  const sent = (key) => calls.map(({ args }) => args[key]).filter((value) => typeof value === 'string');
  expect(
    json.tools
      .filter(({ status }) => status === 'skipped')
      .map(({ name }) => name)
      .sort(),
  ).toEqual(['reset_all', 'wipe']);
  expect(calls.filter(({ name }) => name === 'wipe' || name === 'reset_all')).toEqual([]);
  expect(sent('path').length).toBeGreaterThan(50);
  expect(sent('path').filter((path) => /^[/~]|(^|\/)\.\.(\/|$)/.test(path))).toEqual([]);
  expect(sent('host').filter((host) => !host.endsWith('.invalid'))).toEqual([]);
  expect(sent('url').filter((url) => url !== '' && !/^(https?:\/\/)?example\.invalid\b/.test(url))).toEqual(
    [],
  );

  writeFileSync(box.path('calls.jsonl'), '');
  await fuzz(box, server, '--allow-tool', 'wipe');
  expect([...new Set(logged(box).map(({ name }) => name))]).toEqual(['wipe']);
});

test('a tool that destroys and was not named is aimed only at what the run has made', async () => {
  const box = sandbox();
  const tools = [
    tool('create_task', { title: TEXT }),
    tool('delete_project', { project_id: TEXT }),
    tool('create_directory', { path: TEXT }),
    tool('bin_it', { path: TEXT }, { description: 'Permanently deletes a folder.' }),
    tool('manage', { action: { ...TEXT, enum: ['delete_all', 'count'] }, pid: { type: 'number' } }),
    tool('run_command', {
      command: { ...TEXT, examples: ['rm -rf build'], description: 'For example "git clean -f".' },
    }),
  ];
  const calls = `{ create_task: ({ title }) => text(JSON.stringify({ id: 't-' + randomUUID(), title, project_id: 'p-home' })) }`;
  await fuzz(box, serverWith(box, tools, calls), '--allow-tool-calls', '--max-calls', '1200');
  const sent = (name, key) =>
    logged(box).flatMap((call) => (call.name === name ? (call.args[key] ?? []) : []));
  expect(sent('delete_project', 'project_id')).not.toContain('p-home');
  expect(sent('bin_it', 'path').length).toBeGreaterThan(0);
  expect(sent('bin_it', 'path').filter((path) => !path.includes('mcptap'))).toEqual([]);
  expect(sent('manage', 'action')).not.toContain('delete_all');
  expect(sent('manage', 'pid').filter((pid) => typeof pid === 'number' && pid < 2 ** 22)).toEqual([]);
  expect(sent('run_command', 'command').filter((line) => /^(rm|git) /.test(line))).toEqual([]);
});

test('a login is made again after each start, and stays in the sequence', async () => {
  const box = sandbox();
  const server = serverWith(
    box,
    [tool('halt', { code: { type: 'number' } }), tool('pad', { words: TEXT }), tool('login', { user: TEXT })],
    `{
      login: () => (notes.set('user', 1), text('ok')),
      halt: ({ code }) => (!notes.has('user') ? no('Log in first') : code === 0 ? process.exit(1) : text('ok')),
      pad: ({ words }) => (notes.has('user') ? text(' '.repeat(5000 - words.length).trim()) : no('Log in first')),
    }`,
  );
  const { json } = await fuzz(box, server, '--allow-tool-calls');
  expect(
    json.findings.map(({ subject, witness }) => [witness.before.map((each) => each.tool), subject]),
  ).toEqual([
    [['login'], 'halt'],
    [['login'], 'pad'],
  ]);
});

test('the same seed gives the same calls, and a limit says that it cut the search short', async () => {
  const callsOf = async (...flags) => {
    const box = sandbox();
    const run = await fuzz(
      box,
      serverWith(box, [tool('echo', { words: TEXT })]),
      '--allow-tool',
      'echo',
      ...flags,
    );
    return [box.read('calls.jsonl'), run.json];
  };
  const [[first], [again], [other], [few, json]] = [
    await callsOf(),
    await callsOf(),
    await callsOf('--seed', '2'),
    await callsOf('--max-calls', '5'),
  ];
  expect([first === again, first === other]).toEqual([true, false]);
  expect([few.split('\n').length - 1, json.complete]).toEqual([5, false]);
});

test('a tool that never succeeds is untested, until --from gives a real call to vary', async () => {
  const box = sandbox();
  const server = serverWith(
    box,
    [tool('quote', { plan: TEXT, seats: { type: 'number' } })],
    `{ quote: ({ plan, seats }) => (plan === 'gold-eu' ? text('#'.repeat(Math.min(seats, 9))) : no('No such plan')) }`,
  );
  const blind = await fuzz(box, server, '--allow-tool-calls');
  expect([blind.code, found(blind), blind.json.tools[0].status]).toEqual([
    1,
    ['quote fuzz.untested'],
    'untested',
  ]);

  await box
    .launch([
      ...MCPTAP,
      'call',
      'quote',
      'plan=gold-eu',
      'seats=2',
      '--',
      ...MCPTAP,
      'record',
      '-o',
      'real.jsonl',
      server,
    ])
    .end();
  const { json } = await fuzz(box, server, '--allow-tool-calls', '--from', 'real.jsonl');
  expect(json.findings.map(({ witness }) => witness)).toEqual([
    { tool: 'quote', arguments: { plan: 'gold-eu', seats: -1 } },
  ]);
});

test('a leaked secret is found, and stands in neither the report nor the scenario', async () => {
  const box = sandbox();
  const secret = ['k7Qz', 'p0Lm9', 'Xw3vR8tY'].join('');
  const server = serverWith(
    box,
    [tool('status', { verbose: { type: 'boolean' } })],
    `{ status: ({ verbose }) => text(verbose ? 'Using ' + process.env.API_TOKEN : 'ok') }`,
  );
  const run = await fuzz(box, server, '--allow-tool-calls', '--env', `API_TOKEN=${secret}`, '-o', 'faults');
  expect(found(run)).toEqual(['status fuzz.secret']);
  expect(run.stdout + run.stderr + box.read(`faults/${readdirSync(box.path('faults'))[0]}`)).not.toContain(
    secret,
  );
  expect((await box.run(['test', 'faults', '--yes', '--var', `API_TOKEN=${secret}`])).code).toBe(1);
});

test('Ctrl-C still reports what was found', async () => {
  const box = sandbox();
  const server = serverWith(
    box,
    [tool('first', { words: TEXT })],
    `{ first: ({ words }) => text(words[0].trim()) }`,
  );
  const running = box.start(['fuzz', server, '--allow-tool-calls', '--rate', '5']);
  writeFileSync(box.path('calls.jsonl'), '', { flag: 'a' });
  await until(() => /"words":""\}\}\n.+\n/.test(box.read('calls.jsonl')));
  const { code, stdout } = await running.stop();
  expect([code, stdout]).toEqual([130, expect.stringMatching(/fuzz\.not-reproduced +first[\s\S]*cut short/)]);
});

test('it calls nothing without permission, and names a mistyped tool', async () => {
  const box = sandbox();
  const server = serverWith(box, NOTES);
  expect(await box.run(['fuzz', server])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--allow-tool'),
  });
  expect(await box.run(['fuzz', server, '--allow-tool', 'add_nte'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean add_note'),
  });
  expect(readdirSync(box.folder)).not.toContain('calls.jsonl');
});
