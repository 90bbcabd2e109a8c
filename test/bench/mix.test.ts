import { existsSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/cli.ts';
import { called, exchange, handshake, writeRecording } from '../support/recording.ts';
import { scripted } from '../support/scripted.ts';

const SECRET = ['made', 'up', 'secret'].join('-');

/** Keeps things under generated ids, answers out of order, and logs each call. */
const STORE = `
  import { appendFileSync } from 'node:fs';
  const things = new Map();
  const asked = new Map();
  const failed = { ...text('No such thing'), isError: true };
  let count = 0;
  const tools = {
    create() {
      const id = crypto.randomUUID();
      things.set(id, 0);
      return text(JSON.stringify({ id }));
    },
    get: ({ id }) => (things.has(id) ? text('found') : failed),
    poll: ({ id }) => text(things.set(id, things.get(id) + 1).get(id) < 3 ? 'working' : 'done'),
    remove: ({ id }) => (things.delete(id) ? text('removed') : failed),
    login: () => text('welcome'),
    confirm: ({ word }) => new Promise((done) => {
      const id = 'ask' + ++count;
      asked.set(id, ({ content }) => done(content?.word === word ? text('ok') : failed));
      send({ id, method: 'elicitation/create', params: { message: word, requestedSchema: { type: 'object' } } });
    }),
  };
  serve({
    response: (_, { id, result }) => asked.get(id)(result),
    async 'tools/call'({ name, arguments: args }) {
      appendFileSync('calls.log', JSON.stringify({ name, ...args }) + '\\n');
      await new Promise((done) => setTimeout(done, ++count % 3));
      return tools[name](args);
    },
  });`;

const ref = (name) => `"\${${name}}"`;
const CREATE = '{ call: create, save: { id: /json/id } }';
const using = (tool, more = '') => `{ call: ${tool}, args: { id: ${ref('id')} }, ${more} }`;

function setUp(yaml) {
  const box = sandbox();
  if (yaml) writeFileSync(box.path('mix'), `format: mcptap-scenario\nversion: 1\n${yaml}\n`);
  const bench = (...flags) =>
    box.run(['bench', '--from', 'mix', '--json', ...flags, '--', ...scripted(box, STORE)]);
  const received = (name) =>
    (existsSync(box.path('calls.log')) ? box.read('calls.log').trim().split('\n') : [])
      .map((line) => JSON.parse(line))
      .filter((call) => call.name === name);
  return { box, bench, received };
}

test.each([[['-c', '7']], [['--rate', '2000']]])(
  'with %j, each round has its own ids, and is cleaned up',
  async (load) => {
    const { bench, received } = setUp(
      `steps: [${CREATE}, ${using('get')}, { call: get, args: { id: x }, expect: { /isError: true } }]\ncleanup: [${using('remove')}]`,
    );
    const { code, json } = await bench('--allow-tool-calls', '-n', '301', '--warmup', '5', ...load);
    expect([code, json.calls, json.errors]).toEqual([0, 301, 0]);
    expect(json.tools.map(({ name }) => name)).toEqual(['create', 'get', 'remove']);
    expect(new Set(received('remove').map(({ id }) => id)).size).toBe(received('create').length);
  },
);

test('calls only the tools that are allowed, and no step that needs another', async () => {
  const { bench, received } = setUp(
    `steps: [${CREATE}, ${using('get')}, { call: login }, { request: tools/call, args: { name: remove } }, { request: ping }]`,
  );
  expect(await bench()).toMatchObject({ code: 2, stderr: expect.stringContaining('--allow-tool') });
  const { json, stderr } = await bench('--allow-tool', 'get', '--allow-tool', 'login', '-n', '4');
  expect(json.tools).toMatchObject([
    { name: 'login', calls: 2 },
    { name: 'ping', calls: 2 },
  ]);
  expect(stderr).toMatch(/create, remove: it calls a tool.*get: it needs id/s);
  expect(['create', 'get', 'remove'].flatMap(received)).toEqual([]);
});

test('a step whose value was not saved is skipped, and its tool has not passed', async () => {
  const { bench } = setUp(`steps: [{ call: create, save: { id: /json/nope } }, ${using('get')}]`);
  expect(await bench('--allow-tool-calls', '-n', '3')).toMatchObject({
    code: 1,
    json: { problem: 'No call of get succeeded.', tools: [{ calls: 3 }, { calls: 0, skipped: 2 }] },
  });
});

test('a step that waits is repeated until its expect holds', async () => {
  const { bench } = setUp(
    `steps: [${CREATE}, ${using('poll', 'wait: 60, every: 0.01, expect: { /text: done }')}]`,
  );
  expect((await bench('--allow-tool-calls', '-n', '8')).json.tools).toMatchObject([
    { calls: 2 },
    { calls: 6 },
  ]);
});

test('each request for input gets the answer of its own step', async () => {
  const confirm = (word) =>
    `{ call: confirm, args: { word: ${word} }, answers: [{ elicit: { word: ${word} }, asked: { message: ${word} } }] }`;
  const { bench } = setUp(`steps: [${confirm('red')}, ${confirm('blue')}]`);
  expect((await bench('--allow-tool-calls', '-c', '5')).json).toMatchObject({ calls: 100, errors: 0 });
});

test("a scenario's secret must be given", async () => {
  const { bench, received } = setUp(`secrets: [key]\nsteps: [{ call: login, args: { key: ${ref('key')} } }]`);
  expect(await bench('--allow-tool-calls')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('MCPTAP_VAR_key'),
  });
  await bench('--allow-tool-calls', '-n', '1', '--var', `key=${SECRET}`);
  expect(received('login')).toEqual([{ name: 'login', key: SECRET }]);
});

test('a recording has its ids followed and its errors expected, and its placeholders are never sent', async () => {
  const { box, bench, received } = setUp();
  const id = '0b9f6c1e-52a7-4d3b-9c08-7e41f2a6d5b3';
  writeRecording(box, 'raw.jsonl', [
    ...handshake(),
    called(1, 'login', { password: SECRET }, 'welcome'),
    called(2, 'create', {}, JSON.stringify({ id })),
    called(3, 'get', { id }, 'found'),
    exchange(
      4,
      'tools/call',
      { name: 'get', arguments: { id: 'nope' } },
      { content: [{ type: 'text', text: 'No such thing' }], isError: true },
    ),
  ]);
  await box.run(['redact', 'raw.jsonl', '-o', 'mix']);
  const { code, json, stderr } = await bench('--allow-tool-calls', '-c', '3');
  expect([code, json.errors, json.tools.map(({ name }) => name)]).toEqual([0, 0, ['create', 'get']]);
  expect([received('login'), stderr]).toEqual([[], expect.stringContaining('MCPTAP_VAR_password')]);
  await bench('--allow-tool', 'login', '-n', '1', '--var', `password=${SECRET}`);
  expect(received('login')).toEqual([{ name: 'login', password: SECRET }]);
});
