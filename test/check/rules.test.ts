import { expect, test } from 'vitest';
import { english } from '../../src/core/base/text.ts';
import { CHECKS } from '../../src/features/check/checks.ts';
import { CLIENT_CASES } from './client-cases.ts';
import { EXTENSION_CASES } from './extension-cases.ts';
import { HTTP_CASES } from './http-cases.ts';
import { INTERACTION_CASES } from './interaction-cases.ts';
import { PROTOCOL_CASES } from './protocol-cases.ts';
import {
  ask,
  askNew,
  client,
  close,
  examine,
  fails,
  hello,
  IO,
  inSession,
  legacy,
  modern,
  modernHttp,
  NO_SUCH,
  notice,
  open,
  routed,
  server,
  TOOL_ERROR,
  text,
  withArgument,
} from './traffic.ts';

const SERVER_CASES = { ...PROTOCOL_CASES, ...INTERACTION_CASES, ...HTTP_CASES, ...EXTENSION_CASES };
const CASES = { ...SERVER_CASES, ...CLIENT_CASES };

const statusOf = async (id, events) =>
  (await examine(events)).outcomes.find(({ rule }) => rule.id === id).status;
const severitiesOf = async (id, events, isStrict) =>
  (await examine(events, isStrict)).findings
    .filter(({ rule }) => rule === id)
    .map(({ severity }) => severity);

test('every rule has a case', () => {
  expect(CHECKS.map(({ id }) => id).sort()).toEqual(Object.keys(CASES).sort());
  expect([SERVER_CASES, CLIENT_CASES].map((cases) => Object.keys(cases).length)).toEqual([176, 34]);
});

test.each(Object.entries(CASES))('%s passes a good peer and fails a broken one', async (id, conversation) => {
  const [good, broken] = [conversation((value) => value), conversation((_good, value) => value)];
  expect([await statusOf(id, good), await statusOf(id, broken)]).toEqual(['passed', 'failed']);
});

test.each(Object.entries(CASES))(
  '%s says what it saw, in a sentence of its own',
  async (id, conversation) => {
    const { findings, outcomes } = await examine(conversation((_good, value) => value));
    const title = english(outcomes.find(({ rule }) => rule.id === id).rule.title);
    const messages = findings.filter(({ rule }) => rule === id).map(({ message }) => english(message));
    expect(messages).not.toEqual([]);
    for (const message of messages) {
      expect(message).toMatch(/^\S+( \S+){2,}$/);
      expect(message).not.toContain(title);
      expect(message).not.toMatch(/undefined|\[object |NaN/);
    }
  },
);

test('without traffic, no rule has passed', async () => {
  const { outcomes } = await examine([open()]);
  expect(outcomes.filter(({ status, reason }) => status !== 'skipped' || !reason)).toEqual([]);
});

test.each([
  ['2025-06-18', fails(-32602), []],
  ['2025-06-18', TOOL_ERROR, []],
  ['2025-06-18', text(), ['error']],
  ['2025-11-25', fails(-32602), ['info']],
  ['2025-11-25', TOOL_ERROR, []],
  ['2025-11-25', fails(-32000), ['warning']],
])('a missing tool argument in %s, answered with %j, is %j', async (offer, outcome, severities) => {
  const listing = ask('tools/list', {}, { tools: [withArgument({})] });
  const { findings } = await examine(
    legacy({ offer, caps: { tools: {} } }, listing, ask('tools/call', { name: 't' }, outcome)),
  );
  expect(findings.map(({ severity }) => severity)).toEqual(severities);
});

test('only the very deviation of an SDK is a warning that --strict makes an error', async () => {
  const unknownTool = (outcome) => legacy({}, ask('tools/call', { name: NO_SUCH }, outcome));
  expect(await severitiesOf('tools.unknown-tool', unknownTool(TOOL_ERROR), false)).toEqual(['warning']);
  expect(await severitiesOf('tools.unknown-tool', unknownTool(TOOL_ERROR), true)).toEqual(['error']);
  expect(await severitiesOf('tools.unknown-tool', unknownTool(text()), true)).toEqual(['warning']);
});

test.each([
  ['mcp-protocol-version', 'warning'],
  ['mcp-method', 'error'],
])('serving a request without %s is %s, since an SDK does only the first', async (name, severity) => {
  const events = modernHttp(
    routed({ headers: { [name]: undefined } }, askNew('tools/list', {}, { tools: [] })),
  );
  expect(await severitiesOf('http.headers-required', events, false)).toEqual([severity]);
  expect(await severitiesOf('http.headers-required', events, true)).toEqual(['error']);
});

test.each([
  [-32603, 'warning'],
  [-32602, 'error'],
])('error %i for an unknown revision in a later request is %s', async (code, severity) => {
  const future = { _meta: { [`${IO}protocolVersion`]: '2099-01-01' } };
  const events = modern(
    {},
    askNew('prompts/list', {}, { prompts: [] }),
    askNew('tools/list', future, fails(code)),
  );
  expect(await severitiesOf('modern.version-every-request', events, false)).toEqual([severity]);
});

test('error -32600 for a valid request does not pass for the refusal of an invalid one', async () => {
  const disliked = () => ask('prompts/get', { name: 'p' }, fails(-32600));
  const events = legacy({}, disliked(), client('{"id":"x","method":"ping"}'), disliked(), close());
  expect(await statusOf('rpc.invalid-request', events)).toBe('failed');
});

test.each(
  Object.entries({
    'a legacy server that refuses the era probe': [
      open(),
      askNew('server/discover', {}, fails(-32601)),
      hello(),
    ],
    'a second initialize': legacy({}, hello()),
    'a cancelled request without an answer': legacy(
      {},
      client({ id: 1, method: 'ping' }),
      client({ method: 'notifications/cancelled', params: { requestId: 1 } }),
      ask('ping'),
      close(),
    ),
    'a recording that is cut off': legacy({}, client({ id: 1, method: 'ping' })),
    'a response whose request fell into a gap': legacy(
      {},
      { kind: 'gap', reason: 'lost' },
      server({ id: 1, result: {} }),
    ),
    'a session that began before the recording': [
      open('http'),
      inSession({}, ask('tools/list', {}, { tools: [] })),
    ],
    'a refused ping in 2026': modern({}, askNew('ping', {}, fails(-32601))),
    'an unknown notification': legacy({}, notice('odd')),
  }),
)('%s is no violation', async (_name, events) => {
  expect((await examine(events)).findings).toEqual([]);
});
