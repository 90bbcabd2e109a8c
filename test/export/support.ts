import { writeFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { HEADER } from '../support/recording.ts';
import { serveOnLoopback } from '../support/tls.ts';

export const SECRET = ['made', 'up', 'value', '7f3a9c1e5b'].join('-');
export const AT = '2026-01-01T00:00:00.000Z';
export const STDIO = { kind: 'open', at: AT, transport: 'stdio', command: ['/bin/node', '/srv/server.js'] };
export const HTTP = { kind: 'open', at: AT, transport: 'http', url: 'https://mcp.example/mcp?v=2' };

/** A frame exactly as it is spelled. */
export const raw = (from, text, more) => ({ kind: 'frame', from, text, ...more });

/** Events are 10 ms apart on one connection, unless they say otherwise. */
export function save(box, ...events) {
  const lines = events.flat(9).map((event, index) => JSON.stringify({ t: index * 10, conn: 'a', ...event }));
  writeFileSync(box.path('r.jsonl'), `${[HEADER, ...lines].join('\n')}\n`);
  return 'r.jsonl';
}

/** One HTTP exchange. Without a status, the server is never reached. */
export function httpExchange(
  exchange,
  { method = 'POST', sent = {}, asked = [], status, headers = {}, told = [] },
) {
  const step = (phase, more) => ({ kind: 'http', exchange, phase, ...more });
  const carried = (events) => events.map((event) => ({ ...event, exchange }));
  return [
    step('request', { method, url: HTTP.url, headers: { 'content-type': 'application/json', ...sent } }),
    carried(asked),
    status ? step('response', { status, headers: { 'content-type': 'application/json', ...headers } }) : [],
    carried(told),
    step('end', status ? {} : { cutBy: 'server', error: 'connect ECONNREFUSED' }),
  ];
}

export const valuesOf = ({ attributes }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, value.stringValue ?? Number(value.intValue)]));

export const spansIn = (body) =>
  body.resourceSpans[0].scopeSpans[0].spans.map((span) => ({ ...span, values: valuesOf(span) }));

/** `answer(response, number)` may deal with a request itself, and then returns something truthy. */
export async function collector(answer = () => false, tls = undefined) {
  const posts = [];
  const served = await serveOnLoopback(async (request, response) => {
    const { url, headers } = request;
    const bytes = await buffer(request);
    const text = (headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes).toString();
    posts.push({ url, headers, text, body: JSON.parse(text) });
    if (!answer(response, posts.length)) response.end('{}');
  }, tls);
  return { ...served, posts, spans: () => posts.flatMap(({ body }) => spansIn(body)) };
}
