// npm run bench large: time and peak memory of the commands that stream, on recordings of two sizes.
// MCPTAP_BENCH_MB=10,100 chooses other sizes. The larger one needs three times its size on disk.
import { spawnSync } from 'node:child_process';
import { appendFileSync, closeSync, mkdtempSync, openSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HEADER_LINE } from '../src/core/trace/recording/header.ts';
import { COMMANDS } from '../src/ui/cli/command-table.ts';

const SIZES_MB = (process.env.MCPTAP_BENCH_MB ?? '100,1000').split(',').map(Number);
const MAX_PEAK_MB = 300;
const PEAK =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';
const PAGE = 'A line of a page that a tool has fetched. '.repeat(100);
const URL = 'http://127.0.0.1:3000/mcp';
const RUNS = [
  ['show'],
  ['show', '--json'],
  ['triage'],
  ['stats'],
  ['check'],
  ['redact', '-o', 'clean.jsonl'],
  ['export', '--format', 'html'],
  ['export', '--format', 'har'],
  ['export', '--format', 'otlp'],
].filter(([name]) => COMMANDS.some((command) => command.name === name));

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

function writeRecording(path: string, megabytes: number): void {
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

function measure(
  folder: string,
  [name = '', ...flags]: string[],
): { seconds: number; cpu: number; peakMb: number } {
  const output = openSync(join(folder, 'output'), 'w');
  const words = ['--import', PEAK, join(process.cwd(), 'dist/cli.js'), name, 'large.jsonl', ...flags];
  const startedAt = performance.now();
  const { status, stderr } = spawnSync(process.execPath, words, {
    cwd: folder,
    encoding: 'utf8',
    env: { HOME: folder, MCPTAP_HOME: folder },
    stdio: ['ignore', output, 'pipe'],
  });
  const seconds = (performance.now() - startedAt) / 1000;
  closeSync(output);
  rmSync(join(folder, 'clean.jsonl'), { force: true });
  // 1 is a verdict.
  if (status !== 0 && status !== 1) throw new Error(`${name} failed: ${stderr}`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.trim().split('\n').at(-1));
  return { seconds, cpu: (userCPUTime + systemCPUTime) / 1e6, peakMb: (maxRSS * 1024) / 1e6 };
}

const folder = mkdtempSync(join(tmpdir(), 'mcptap-bench-'));
try {
  const bySize = SIZES_MB.map((megabytes) => {
    writeRecording(join(folder, 'large.jsonl'), megabytes);
    return RUNS.map((run) => measure(folder, run));
  });
  console.log(`| Command | ${SIZES_MB.map((size) => `${size} MB`).join(' | ')} | Time ratio |`);
  console.log(`|---|${'---|'.repeat(SIZES_MB.length + 1)}`);
  for (const [index, run] of RUNS.entries()) {
    const results = bySize.map((runs) => runs[index]);
    const cells = results.map(
      ({ seconds, cpu, peakMb }) =>
        `${seconds.toFixed(1)} s (CPU ${cpu.toFixed(1)}), ${peakMb.toFixed(0)} MB`,
    );
    const ratio = results.at(-1).seconds / results[0].seconds;
    console.log(`| \`${run.join(' ')}\` | ${cells.join(' | ')} | ${ratio.toFixed(1)} |`);
    if (results.some(({ peakMb }) => !(peakMb < MAX_PEAK_MB))) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
