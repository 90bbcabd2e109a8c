import { writeFileSync } from 'node:fs';

export const HEADER = '{"format":"mcptap-recording","version":1}';

export const client = (message) => ({ kind: 'frame', from: 'client', json: { jsonrpc: '2.0', ...message } });
export const server = (message) => ({ kind: 'frame', from: 'server', json: { jsonrpc: '2.0', ...message } });
export const said = (text) => ({ content: [{ type: 'text', text }] });

export const handshake = (capabilities = { tools: {} }) => [
  client({
    id: 0,
    method: 'initialize',
    params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'c', version: '1' } },
  }),
  server({
    id: 0,
    result: { protocolVersion: '2025-11-25', capabilities, serverInfo: { name: 's', version: '1' } },
  }),
  client({ method: 'notifications/initialized' }),
];

export const exchange = (id, method, params, result) => [
  client({ id, method, params }),
  server({ id, result }),
];
export const called = (id, name, args, text) =>
  exchange(id, 'tools/call', { name, arguments: args }, said(text));

/** Writes a recording with one connection for each list of events. They are 10 ms apart, unless they have a `t`. */
export function writeRecording(box, name, ...launches) {
  const events = launches.flatMap((launch, number) =>
    [{ kind: 'open', at: '2026-01-01T00:00:00.000Z', transport: 'stdio' }, ...launch.flat()].map(
      (event, index) => JSON.stringify({ t: index * 10, conn: `c${number}`, ...event }),
    ),
  );
  writeFileSync(box.path(name), `${[HEADER, ...events].join('\n')}\n`);
  return name;
}
