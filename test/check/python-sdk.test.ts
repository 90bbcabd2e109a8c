import { expect, test } from 'vitest';
import {
  ask,
  client,
  close,
  examine,
  fails,
  inSession,
  legacy,
  NO_SUCH,
  notice,
  server,
  session,
  text,
} from './traffic.ts';

const NOT_CHANGING = { listChanged: false };
const LOW_LEVEL = { experimental: {}, tools: NOT_CHANGING };
const HIGH_LEVEL = { ...LOW_LEVEL, prompts: NOT_CHANGING, resources: NOT_CHANGING };
const INVALID = { error: { code: -32602, message: 'Invalid request parameters', data: '' } };

const log = (logger) => notice('message', { level: 'error', data: 'x', logger });
const raised = (message) => ({ error: { code: 0, message } });
const structured = (structuredContent) =>
  ask('tools/call', { name: 't' }, { ...text('2'), structuredContent });
const refused = (id, status) =>
  session(inSession({ status }, client({ id: 1, method: 'ping' }), server({ id, ...fails(-32600) })));
const high = (...events) => legacy({ caps: HIGH_LEVEL }, events);

async function grades(rule, events, isStrict = false) {
  const { findings } = await examine(events, isStrict);
  return findings
    .filter((each) => each.rule === rule)
    .map(({ severity, sdk = 'own' }) => `${severity} ${sdk}`);
}

test.each([
  [
    'rpc.unknown-method',
    legacy({}, ask(NO_SUCH, {}, INVALID)),
    high(ask(NO_SUCH, {}, fails(-32602))),
    'error',
  ],
  ['rpc.id-echo', refused('server-error', 400), refused('other', 400), 'error'],
  ['rpc.id-echo', refused('server-error', 404), refused('server-error', 200), 'error'],
  ['log.declared', legacy({}, log('mcp.server.exception_handler')), legacy({}, log('app')), 'error'],
  ['log.declared', high(log('app')), legacy({ caps: LOW_LEVEL }, log('app')), 'error'],
  ['tools.structured-text', high(structured({ result: 2 })), high(structured({ sum: 2 })), 'warning'],
  [
    'prompts.unknown',
    high(ask('prompts/get', { name: NO_SUCH }, raised('Unknown prompt: no-such'))),
    high(ask('prompts/get', { name: NO_SUCH }, raised('division by zero'))),
    'warning',
  ],
])("%s tells the SDK's doing from the author's", async (rule, bySdk, byAuthor, severity) => {
  expect(await grades(rule, bySdk)).toEqual(['warning Python SDK']);
  expect(await grades(rule, bySdk, true)).toEqual(['error Python SDK']);
  expect(await grades(rule, byAuthor)).toEqual([`${severity} own`]);
});

test("the wrong code for an invalid request over HTTP is the SDK's only in its own form of refusal", async () => {
  const invalid = (id) => [
    session(inSession({ status: 400 }, client('{"id":1,"method":"ping"}'), server({ id, ...fails(-32602) }))),
    close(),
  ];
  expect(await grades('rpc.invalid-request', invalid('server-error'))).toEqual(['info Python SDK']);
  expect(await grades('rpc.invalid-request', invalid(null))).toEqual(['info own']);
});

test("a deviation that other SDKs share is Python's only on a connection that shows that SDK", async () => {
  const unknownTool = ask('tools/call', { name: NO_SUCH }, { ...text(), isError: true });
  const plain = (...more) => legacy({ caps: { tools: {} } }, unknownTool, more);
  expect(await grades('tools.unknown-tool', [plain(), high()])).toEqual(['warning own']);
  expect(await grades('tools.unknown-tool', plain(ask(NO_SUCH, {}, INVALID)))).toEqual([
    'warning Python SDK',
  ]);
});
