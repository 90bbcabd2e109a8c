// npm run bench triage: time and peak memory on a recording of 1 GB.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HEADER_LINE } from '../src/trace/recording/header.ts';

const BYTES = 2 ** 30;
const PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
const PAGE = 'A line of a page that a tool has fetched. '.repeat(100);

const frame = (t: number, from: string, message: object): string =>
  `${JSON.stringify({ t, conn: 'a', kind: 'frame', from, json: { jsonrpc: '2.0', ...message } })}\n`;

/** One call in a hundred fails, and one in a thousand is never answered. */
function call(id: number): string {
  const request = frame(id, 'client', {
    id,
    method: 'tools/call',
    params: { name: 'fetch', arguments: { page: id } },
  });
  const result = { content: [{ type: 'text', text: PAGE }], isError: id % 100 === 0 };
  return id % 1000 === 1 ? request : request + frame(id + 1, 'server', { id, result });
}

const folder = mkdtempSync(join(tmpdir(), 'mcptap-bench-'));
const path = join(folder, 'large.jsonl');
const tools = [{ name: 'fetch', inputSchema: { type: 'object', properties: { page: { type: 'integer' } } } }];
writeFileSync(
  path,
  HEADER_LINE +
    frame(0, 'client', { id: 0, method: 'tools/list' }) +
    frame(0, 'server', { id: 0, result: { tools } }),
);
let calls = 0;
while (statSync(path).size < BYTES)
  appendFileSync(path, Array.from({ length: 1000 }, () => call(++calls)).join(''));

const startedAt = performance.now();
const { stdout, stderr } = spawnSync(process.execPath, ['--import', PEAK, 'dist/cli.js', 'triage', path], {
  encoding: 'utf8',
  env: { MCPTAP_HOME: folder },
});
const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
console.log(
  `${calls} calls: ${seconds} s, peak ${Math.round(Number(stderr) / 1024)} MB. ${stdout.trim().split('\n').at(-1)}`,
);
rmSync(folder, { recursive: true });
