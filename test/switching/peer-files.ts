// Small files in the formats of other tools, made from lists of [direction, message].
const START = '2026-01-05T09:00:00.000Z';
const rpc = (message) => ({ jsonrpc: '2.0', ...message });
export const jsonl = (...entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
const document = (value) => `${JSON.stringify(value, null, 2)}\n`;

export const SERVER = { name: 'owls', version: '1.0.0' };
export const ECHO = {
  name: 'echo',
  description: 'Returns its text.',
  inputSchema: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
};

export const asked = (id, method, params, result) => [
  ['c2s', { id, method, params }],
  ['s2c', { id, result }],
];
export const echoed = (id, args, text) =>
  asked(id, 'tools/call', { name: 'echo', arguments: args }, { content: [{ type: 'text', text }] });
export const opening = (tools = [ECHO]) => [
  ...asked(
    0,
    'initialize',
    { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'c', version: '1' } },
    { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: SERVER },
  ),
  ['c2s', { method: 'notifications/initialized' }],
  ...asked(1, 'tools/list', undefined, { tools }),
];

export const gazeLine = (ms, fields) => ({ t: new Date(Date.parse(START) + ms).toISOString(), ...fields });
export const gazeMessage = (ms, dir, message) =>
  gazeLine(ms, { type: 'message', dir, raw: JSON.stringify(rpc(message)) });
export const cassetteHeader = (fields) => ({
  type: 'header',
  cassetteVersion: 2,
  startedAt: START,
  transport: 'stdio',
  ...fields,
});
export const cassetteFrame = (t, dir, message, more) => ({
  type: 'frame',
  t,
  dir,
  frame: rpc(message),
  ...more,
});
export const cassetteStream = (t, fields, ...chunks) => ({
  type: 'chunks',
  t,
  dir: 's2c',
  ...fields,
  chunks: chunks.map(([at, message]) => ({ t: at, frame: rpc(message) })),
});

export const RECORDINGS = {
  'an mcpgaze session log': (talk) =>
    jsonl(...talk.map(([dir, message], index) => gazeMessage(index * 10, dir, message))),
  'an mcpgaze cassette': (talk) =>
    document({
      mcpgazeVersion: '1.0.0',
      recordedAt: START,
      interactions: talk.flatMap(([dir, { id, method, params }], index) =>
        dir === 'c2s' && id !== undefined
          ? { request: { method, params }, response: { ...talk[index + 1][1], id: undefined } }
          : [],
      ),
    }),
  'an mcp-cassette cassette': (talk) =>
    jsonl(
      cassetteHeader({ cassetteVersion: 1 }),
      ...talk.map(([dir, message], index) => cassetteFrame(index * 10, dir, message)),
    ),
  'an mcp-cassette cassette of HTTP': (talk) =>
    jsonl(
      cassetteHeader({ transport: 'http', url: 'https://example.com/mcp' }),
      ...talk.map(([dir, message], index) =>
        dir === 'c2s'
          ? cassetteFrame(index * 10, dir, message)
          : cassetteStream(index * 10 - 5, { id: message.id }, [index * 10, message]),
      ),
    ),
  'an mcpdump session': (talk) =>
    jsonl(
      { format: 'mcpdump-session', version: 1, at: START, argv: ['node', 'server.js'] },
      ...talk.map(([dir, message], seq) => ({
        seq,
        atMs: seq * 10,
        direction: dir === 'c2s' ? 'to_server' : 'to_client',
        line: JSON.stringify(rpc(message)),
      })),
    ),
};

export const SNAPSHOTS = {
  'an mcpgaze baseline': (tools, server = SERVER) =>
    document({
      mcpgazeVersion: '1.0.0',
      capturedAt: START,
      protocolVersion: '2025-11-25',
      server,
      tools: Object.fromEntries(
        tools.map(({ name, description = '', inputSchema }) => [name, { description, inputSchema }]),
      ),
    }),
  'an mcp-cassette snapshot': (tools, server = SERVER) =>
    document({
      mcpCassetteContract: 1,
      capturedAt: START,
      server,
      protocolVersion: '2025-06-18',
      tools: tools.map(({ name, description, inputSchema, annotations }) => ({
        name,
        description,
        inputSchema,
        annotations,
      })),
    }),
};
