import {
  ask,
  askNew,
  client,
  fails,
  hello,
  http,
  inSession,
  live,
  modernHttp,
  NO_SUCH,
  notice,
  open,
  routed,
  STREAM,
  server,
  session,
  shake,
  tell,
  text,
  URL,
  wait,
  withArgument,
} from './traffic.ts';

export const PING = client({ id: 1, method: 'ping', params: { _meta: { progressToken: 'p' } } });
export const pong = (eventId) => server({ id: 1, result: {} }, { eventId });
export const streamed = (...events) => inSession({ type: STREAM }, PING, events);
export const listened = (headers, ...events) => inSession({ method: 'GET', type: STREAM, headers }, events);
export const primed = (id) => ({ sse: { id } });
export const oldTransport = (...events) => [
  open('http'),
  http({ status: 404 }, hello()[0]),
  http({ method: 'GET', type: STREAM, isOpen: true }, events),
];
export const ENDPOINT = { sse: { event: 'endpoint', data: '/messages?s=1' } };

const MISMATCH = fails(-32020);
const listTools = (outcome = { tools: [] }) => askNew('tools/list', {}, outcome);
const headed = (isServed, headers, method, params) =>
  routed({ headers, status: isServed ? 200 : 400 }, askNew(method, params, isServed ? text() : MISMATCH));
export const mirroring = (type) =>
  routed({}, listTools({ tools: [withArgument({ type, 'x-mcp-header': 'A' })] }));
const mirrored = (isServed, header, a) =>
  modernHttp(
    mirroring(typeof a === 'number' ? 'integer' : 'string'),
    headed(isServed, { 'mcp-param-a': header }, 'tools/call', { name: 't', arguments: { a } }),
  );
const modernOnly = (...events) => [
  open('http'),
  http({ status: 400 }, ask('initialize', {}, fails(-32022))),
  modernHttp(events),
];

const METADATA = 'http://127.0.0.1:1/.well-known/oauth-protected-resource';
const ISSUER = 'https://login.example';
const challenged = (challenge, { status = 401, headers, offer } = {}) => [
  open('http'),
  http({ status, headers, answer: { 'www-authenticate': `Bearer ${challenge}` } }, hello({ offer })[0]),
];
const described = (resource = URL) => [
  challenged(''),
  http({ method: 'GET', url: METADATA, body: { resource, authorization_servers: [ISSUER] } }),
];

export const HTTP_CASES = {
  'http.content-type': (x) =>
    session(inSession({ type: x('application/json; charset=utf-8', 'text/plain') }, PING, pong())),
  'http.accepted-202': (x) => session(inSession({ status: x(202, 200) }, tell('odd'))),
  'http.stream-has-response': (x) => session(streamed(x(pong(), []))),
  'http.stream-ends': (x) => session(streamed(pong(), wait(x(10, 5000)))),
  'http.stream-related': (x) =>
    session(streamed(notice('progress', { progressToken: x('p', 'q'), progress: 1 }), pong())),
  'http.get': (x) => session(inSession({ method: 'GET', type: 'text/plain', status: x(405, 200) })),
  'http.get-no-responses': (x) => session(listened({}, x(notice('odd'), pong()))),
  'http.no-broadcast': (x) => session(streamed(pong()), listened({}, x([], pong()))),
  'http.event-id-unique': (x) => session(streamed(pong('1')), streamed(pong(x('2', '1')))),
  'http.resume-own-stream': (x) =>
    session(
      streamed(primed('a0'), pong('a1')),
      streamed(pong('b1')),
      listened({ 'last-event-id': 'a0' }, pong(x('a1', 'b1'))),
    ),
  'http.priming-event': (x) => session(streamed(x(primed('0'), []), pong('1'))),
  'http.retry-before-close': (x) => session(streamed(primed('0'), x({ sse: { retry: 10 } }, []))),
  'sse.endpoint-event': (x) => oldTransport(x(ENDPOINT, { sse: { event: 'hello', data: '/' } })),
  'sse.message-events': (x) =>
    oldTransport(ENDPOINT, x(notice('odd'), { sse: { event: 'rpc', data: '{"jsonrpc":"2.0"}' } })),
  'http.origin': (x) =>
    session(inSession({ headers: { origin: `http://${NO_SUCH}.example` }, status: x(403, 200) }, PING)),
  'http.session-charset': (x) => shake(x('a-b', 'a b')),
  'http.session-unique': (x) => [shake('session-1'), shake(x('e1f3-77ab', 'session-2'))],
  'http.session-missing': (x) => session(http({ status: x(400, 500) }, PING)),
  'http.session-ended': (x) =>
    session(inSession({ method: 'DELETE' }), inSession({ status: x(404, 400) }, PING)),
  'http.version-invalid': (x) =>
    session(inSession({ headers: { 'mcp-protocol-version': '1999-01-01' }, status: x(400, 200) }, PING)),
  'http.version-absent': (x) =>
    session(http({ headers: { 'mcp-session-id': 'abc' }, status: x(200, 400) }, PING)),
  'http.headers-required': (x) =>
    modernHttp(headed(x(false, true), { 'mcp-method': undefined }, 'tools/list')),
  'http.headers-match': (x) =>
    modernHttp(headed(x(false, true), { 'mcp-method': 'TOOLS/LIST' }, 'tools/list')),
  'http.header-name-case': (x) =>
    modernHttp(headed(x(true, false), { 'mcp-method': undefined, 'MCP-METHOD': 'tools/list' }, 'tools/list')),
  'http.name-decoded': (x) =>
    modernHttp(headed(x(true, false), { 'mcp-name': '=?base64?cA==?=' }, 'prompts/get', { name: 'p' })),
  'http.param-validated': (x) => mirrored(x(false, true), 'other', 'p'),
  'http.param-accepted': (x) => mirrored(x(true, false), '=?base64?cA==?=', 'p'),
  'http.param-numeric': (x) => mirrored(x(true, false), '42.0', 42),
  'http.status-400': (x) => modernHttp(routed({ status: x(400, 200) }, listTools(fails(-32021)))),
  'http.status-404': (x) => modernHttp(routed({ status: x(404, 200) }, listTools(fails(-32601)))),
  'http.get-delete-405': (x) => modernOnly(http({ method: 'GET', status: x(405, 404) })),
  'http.no-session': (x) => modernOnly(routed({ answer: x({}, { 'mcp-session-id': 'abc' }) }, listTools())),
  'http.no-buffering': (x) =>
    modernHttp(routed({ type: STREAM, answer: x({ 'x-accel-buffering': 'no' }, {}) }, listTools())),
  'auth.401': (x) => challenged('', { status: x(401, 200), headers: { authorization: `Bearer ${NO_SUCH}` } }),
  'auth.metadata-findable': (x) =>
    challenged(x(`resource_metadata="${METADATA}"`, ''), { offer: '2025-06-18' }),
  'auth.metadata-content': (x) => described(x(URL, 'https://other.example')),
  'auth.issuer-metadata': (x) => [
    described(),
    http({
      method: 'GET',
      url: `${ISSUER}/.well-known/oauth-authorization-server`,
      body: { issuer: x(ISSUER, `${ISSUER}/`), code_challenge_methods_supported: ['S256'] },
    }),
  ],
  'auth.scope-hint': (x) => challenged(x('scope="read"', '')),
  'auth.insufficient-scope': (x) =>
    challenged(`error="insufficient_scope", scope="a", resource_metadata="${METADATA}"`, {
      status: x(403, 401),
    }),
  'auth.audience': (x) => [
    live({ foreignToken: 'theirs' }),
    challenged('', { status: x(401, 200), headers: { authorization: 'Bearer theirs' } }),
  ],
  'auth.no-offline-scope': (x) =>
    modernHttp(
      routed(
        {
          status: 401,
          answer: { 'www-authenticate': `Bearer scope="read ${x('write', 'offline_access')}"` },
        },
        listTools()[0],
      ),
    ),
};
