import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { HEADER_LINE } from '../../src/core/trace/recording/header.ts';
import { filesIn } from './real-files.ts';

/** For `node --import`. It makes a process print what it has used as its last line. */
export const PEAK =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';
/** For `node -e`, with a file. It is the baseline of all that reads a recording. */
export const PARSE_ALL = `require('fs').readFileSync(process.argv[1], 'utf8').split('\\n').forEach((line) => line && JSON.parse(line))`;
const PAGE = 'A line of a page that a tool has fetched. '.repeat(100);
const URL = 'http://127.0.0.1:3000/mcp';

const line = (t: number, conn: string, event: object): string => `${JSON.stringify({ t, conn, ...event })}\n`;
const frame = (from: string, message: object, exchange?: number): object => ({
  kind: 'frame',
  from,
  exchange,
  json: { jsonrpc: '2.0', ...message },
});
const opened = (ms: number, how: object): object => ({
  kind: 'open',
  at: new Date(Date.UTC(2026, 0) + ms).toISOString(),
  ...how,
});

/** One result in ten is a page, one call in a hundred fails, and one in a hundred holds a secret. */
function messages(id: number): [request: object, response: object] {
  const secret = id % 100 === 7 ? { api_key: `made-up-key-${id % 700}` } : {};
  const text = id % 10 === 0 ? PAGE : `Page ${id} is empty.`;
  return [
    { id, method: 'tools/call', params: { name: 'fetch', arguments: { page: id, ...secret } } },
    { id, result: { content: [{ type: 'text', text }], isError: id % 100 === 0 } },
  ];
}

/** On one long connection, where one call in a thousand is never answered. */
function overStdio(id: number): string {
  const [request, response] = messages(id);
  const answer = id % 1000 === 1 ? '' : line(id + 0.5, 'a', frame('server', response));
  return line(id, 'a', frame('client', request)) + answer;
}

/** On a connection of its own. */
function overHttp(id: number): string {
  const [request, response] = messages(id);
  const [step, headers] = [{ kind: 'http', exchange: 1 }, { 'content-type': 'application/json' }];
  return [
    opened(id, { transport: 'http', url: URL }),
    { ...step, phase: 'request', method: 'POST', url: URL, headers },
    frame('client', request, 1),
    { ...step, phase: 'response', status: 200, headers },
    frame('server', response, 1),
    { ...step, phase: 'end' },
    { kind: 'close', by: 'client' },
  ]
    .map((event, index) => line(index / 10, `h${id}`, event))
    .join('');
}

export function writeRecording(path: string, megabytes: number): void {
  const tools = [
    { name: 'fetch', inputSchema: { type: 'object', properties: { page: { type: 'integer' } } } },
  ];
  const start = [
    opened(0, { transport: 'stdio', command: ['node', 'server.js'] }),
    frame('client', { id: 0, method: 'tools/list' }),
    frame('server', { id: 0, result: { tools } }),
  ];
  writeFileSync(path, HEADER_LINE + start.map((event) => line(0, 'a', event)).join(''));
  let id = 0;
  const call = (): string => (++id % 9 === 0 ? overHttp(id) : overStdio(id));
  while (statSync(path).size < megabytes * 1e6)
    appendFileSync(path, Array.from({ length: 100 }, call).join(''));
}

/** Reads of this project's packages, each answered as the official filesystem server does: as text, and again as structured content. */
export function writeRecordingOfFiles(path: string, megabytes: number): void {
  writeFileSync(
    path,
    HEADER_LINE + line(0, 'a', opened(0, { transport: 'stdio', command: ['node', 'server.js'] })),
  );
  for (const [id, file] of filesIn('node_modules').entries()) {
    if (statSync(path).size >= megabytes * 1e6) return;
    const text = readFileSync(file, 'utf8');
    const request = {
      id,
      method: 'tools/call',
      params: { name: 'read_text_file', arguments: { path: file } },
    };
    const result = { content: [{ type: 'text', text }], structuredContent: { content: text } };
    appendFileSync(
      path,
      line(id, 'a', frame('client', request)) + line(id + 0.5, 'a', frame('server', { id, result })),
    );
  }
}
