import { createParser } from 'eventsource-parser';
import { expect, onTestFinished } from 'vitest';
import { sandbox, until } from '../support/cli.ts';
import { connectSdk } from '../support/sdk-clients.ts';

export const ECHO = { name: 'echo', description: 'Echoes.', input_schema: { type: 'object' } };
export const textOf = ({ content }) => content.map(({ text }) => text).join('');

export function apiAt(origin, headers = {}) {
  const send = async (method, path, body) => {
    const text = typeof body === 'string' ? body : JSON.stringify(body);
    const response = await fetch(`${origin}/api${path}`, { method, headers, body: text });
    const raw = await response.text();
    return { status: response.status, headers: response.headers, raw, body: JSON.parse(raw) };
  };
  const ok = (method) => async (path, body) => {
    const answer = await send(method, path, body);
    expect(answer.status, answer.raw).toBe(200);
    return answer.body;
  };
  const api = { send, get: ok('GET'), put: ok('PUT'), post: ok('POST'), delete: ok('DELETE') };
  return {
    ...api,
    held: () => until(async () => (await api.get('/pending'))[0]),
    /** An array that grows with the stream. */
    async events(query = '') {
      const [events, stop] = [[], new AbortController()];
      const response = await fetch(`${origin}/api/events${query}`, { headers, signal: stop.signal });
      const parser = createParser({ onEvent: ({ data }) => events.push(JSON.parse(data)) });
      const sink = new WritableStream({ write: (text) => parser.feed(text) });
      response.body
        .pipeThrough(new TextDecoderStream())
        .pipeTo(sink)
        .catch(() => {});
      onTestFinished(() => stop.abort());
      return events;
    },
  };
}

/** `serve` on a free port, with the tool echo unless it has flags that bring tools. */
export async function startServe(flags = [], { box = sandbox(), env } = {}) {
  const running = await box.serve(['serve', '--listen', '0', ...flags], { env });
  const { origin } = new URL(running.url);
  const api = apiAt(origin);
  if (!flags.some((flag) => /^--(?:example|from|state|upstream|token|)$/.test(flag)))
    await api.put('/tools', [ECHO]);
  const connect = (sdk, { path = '', ...options } = {}) => connectSdk(sdk, box, running.url + path, options);
  return { box, running, origin, url: running.url, api, connect };
}

/** A legacy session spoken by hand. `post` gives the raw HTTP response. */
export async function rawSession(url) {
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const post = (message, signal) =>
    fetch(url, {
      method: 'POST',
      headers,
      signal,
      body: typeof message === 'string' ? message : JSON.stringify({ jsonrpc: '2.0', ...message }),
    });
  const params = {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo: { name: 'raw', version: '1' },
  };
  const id = (await post({ id: 0, method: 'initialize', params })).headers.get('mcp-session-id');
  headers['mcp-session-id'] = id;
  await post({ method: 'notifications/initialized' });
  return { id, post };
}

/** One 2026 request, spoken by hand. */
export function postModern(url, method, params, { headers, capabilities = {} } = {}) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': capabilities,
  };
  return fetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': method,
      'mcp-name': params.name,
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { ...params, _meta } }),
  });
}
