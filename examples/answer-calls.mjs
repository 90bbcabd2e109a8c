import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';

const api = `${process.argv[2] ?? 'http://127.0.0.1:8000'}/api`;
const send = (method, path, body) => fetch(api + path, { method, body: JSON.stringify(body) });

const events = await fetch(`${api}/events`);
await send('PUT', '/tools', [{ name: 'shout', input_schema: { properties: { text: { type: 'string' } } } }]);
for await (const line of createInterface(Readable.fromWeb(events.body))) {
  const { type, data } = line.startsWith('data: ') ? JSON.parse(line.slice(6)) : {};
  if (type !== 'tool_call_awaiting_response') continue;
  await send('POST', `/calls/${data.call_id}/respond`, { text: String(data.arguments.text).toUpperCase() });
}
