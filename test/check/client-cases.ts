import { ENDPOINT, listened, mirroring, oldTransport, PING, pong, primed, streamed } from './http-cases.ts';
import { ANSWERS, BY_URL, callNew, DEMAND, form, polled, started, TASKS } from './interaction-cases.ts';
import {
  ask,
  asked,
  askNew,
  client,
  close,
  discover,
  fails,
  hello,
  http,
  IN_SESSION,
  IO,
  inSession,
  legacy,
  MODERN,
  modern,
  modernHttp,
  open,
  routed,
  server,
  session,
  tell,
  tool,
  wait,
} from './traffic.ts';

const TOKEN = { authorization: 'Bearer made-up' };
const tracked = (id, progressToken) => client({ id, method: 'odd', params: { _meta: { progressToken } } });

export const CLIENT_CASES = {
  'client.envelope': (x) => legacy({}, ask('tools/call', { name: 't', arguments: x({}, '{}') })),
  'client.request-id': (x) => legacy({}, ask('ping', {}, {}, 1), ask('ping', {}, {}, x(2, 1))),
  'client.answers': (x) => legacy({}, asked('ping').slice(0, x(2, 1)), ask('ping'), close()),
  'client.no-batch': (x) =>
    legacy({ offer: x('2025-03-26', '2025-06-18') }, client([{ id: 1, method: 'ping' }])),
  'client.no-responses': (x) => modern({}, x([], client({ id: 1, result: {} }))),
  'client.cursor': (x) =>
    legacy(
      {},
      ask('tools/list', {}, { tools: [], nextCursor: 'n' }),
      ask('tools/list', { cursor: x('n', 'm') }),
    ),
  'client.progress-token': (x) =>
    legacy({}, tracked(1, 'p'), x(server({ id: 1, result: {} }), []), tracked(2, 'p')),
  'client.cancel-target': (x) => legacy({}, PING, tell('cancelled', { requestId: x(1, 2) })),
  'client.shutdown': (x) => legacy({}, close(x({}, { code: undefined, signal: 'SIGTERM' }))),
  'client.init-first': (x) => [open(), ask(x('ping', 'tools/list')), hello()],
  'client.initialized': (x) => [open(), hello(), x(tell('initialized'), []), ask('tools/list')],
  'client.waits': (x) => [open(), hello().slice(0, x(2, 1)), ask('tools/list')],
  'client.capabilities': (x) => legacy({ caps: { tools: {} } }, ask(x('tools/list', 'prompts/list'))),
  'client.meta': (x) => modern({}, x(askNew, ask)('tools/list')),
  'client.info': (x) =>
    modern({}, askNew('tools/list', { _meta: x({}, { [`${IO}clientInfo`]: undefined }) })),
  'client.version-retry': (x) =>
    modern({}, askNew('odd', {}, fails(-32022, { supported: [x(MODERN, '2027-01-01')] })), askNew('odd')),
  'client.probe': (x) => [open(), x(discover(), []), askNew('tools/list')],
  'client.mrtr-state': (x) =>
    modern({}, callNew({}, DEMAND), callNew({ inputResponses: ANSWERS, requestState: x('s', undefined) })),
  'client.mrtr-retry': (x) =>
    modern({}, callNew({}, DEMAND, 1), callNew({ inputResponses: ANSWERS, requestState: 's' }, {}, x(2, 1))),
  'client.roots': (x) => legacy({}, asked('roots/list', {}, { roots: [{ uri: x('file:///a', '/a') }] })),
  'client.elicit-answer': (x) =>
    legacy({}, asked('elicitation/create', form(), { action: 'accept', content: { a: x('1', 1) } })),
  'client.elicit-mode': (x) =>
    legacy(
      { declares: { elicitation: {} } },
      asked('elicitation/create', BY_URL, x(fails(-32602), { action: 'accept' })),
    ),
  'client.task-mode': (x) =>
    legacy(
      TASKS,
      ask('tools/list', {}, { tools: [tool({ execution: { taskSupport: x('optional', 'forbidden') } })] }),
      started(),
    ),
  'client.task-polling': (x) =>
    legacy(TASKS, started(), polled({ pollInterval: 500 }), wait(x(500, 5)), polled()),
  'client.accept': (x) =>
    session(inSession({ headers: x({}, { accept: 'application/json' }) }, PING, pong())),
  'client.session': (x) => session(x(inSession, http)({}, PING, pong())),
  'client.session-delete': (x) => session(x(inSession({ method: 'DELETE' }), []), close()),
  'client.version-header': (x) =>
    session(http({ headers: x(IN_SESSION, { 'mcp-session-id': 'abc' }) }, PING, pong())),
  'client.resume': (x) =>
    session(streamed(primed('0'), primed('1')), listened({ 'last-event-id': x('1', '0') })),
  'client.retry-delay': (x) =>
    session(
      streamed(primed('0'), { sse: { retry: 500 } }),
      wait(x(500, 5)),
      listened({ 'last-event-id': '0' }),
    ),
  'client.routing-headers': (x) =>
    modernHttp(routed({ headers: x({}, { 'mcp-name': undefined }) }, callNew())),
  'client.param-headers': (x) =>
    modernHttp(
      mirroring('string'),
      routed({ headers: x({ 'mcp-param-a': 'b' }, {}) }, callNew({ arguments: { a: 'b' } })),
    ),
  'client.sse-endpoint': (x) => [
    oldTransport(ENDPOINT),
    http({ url: `http://127.0.0.1:1/${x('messages?s=1', 'messages')}`, status: 202 }, PING),
  ],
  'client.bearer': (x) =>
    session(inSession({ headers: TOKEN }, PING, pong()), inSession({ headers: x(TOKEN, {}) }, tell('odd'))),
};
