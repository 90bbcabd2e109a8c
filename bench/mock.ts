// npm run bench mock: a mock of a large recording, next to reading that file and parsing each line.
// MCPTAP_BENCH_CALLS, MCPTAP_BENCH_TURNS and MCPTAP_BENCH_CASES (a regular expression) choose other runs.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { HEADER_LINE } from '../src/core/trace/recording/header.ts';
import { PARSE_ALL, PEAK } from './support/large-recording.ts';

const CALLS = Number(process.env.MCPTAP_BENCH_CALLS ?? 100_000);
const TURNS = Number(process.env.MCPTAP_BENCH_TURNS ?? 3);
const WANTED = new RegExp(process.env.MCPTAP_BENCH_CASES ?? '');
const HITS = 9;
const LIMITS = { first: 2.5, hit: 0.02, miss: 0.25, peakMb: CALLS > 100_000 ? 400 : 200 };
const URL = 'http://127.0.0.1:3000/mcp';

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');
const token = (number: number): string => ['ghp', sha256(`${number}`).slice(0, 36)].join('_');
const masked = (number: number): string => `[REDACTED:github:${sha256(token(number)).slice(0, 8)}]`;
const sentence = (id: number): string => `On day ${id} the fox read at the café, then left.`;
const path = (id: number): string => `notes/day ${id}.md`;

interface Case {
  /** The arguments of a call, where `key` spells one of the secrets. */
  readonly args: (id: number, key: (number: number) => string) => object;
  readonly liveKey?: (number: number) => string;
  readonly isAnswered?: (id: number) => boolean;
  readonly text?: (id: number) => string;
  readonly conn?: (id: number) => string;
}

const CASES: Record<string, Case> = {
  plain: { args: (id) => ({ path: path(id) }) },
  'same key': { args: (id, key) => ({ path: path(id), key: key(0) }) },
  'a key each': { args: (id, key) => ({ path: path(id), key: key(id) }) },
  'only the key differs': { args: (id, key) => ({ path: path(0), key: key(id) }) },
  'key in a URL': { args: (id, key) => ({ url: `https://example.com/days/${id}?key=${key(0)}&v=${id}` }) },
  'rotated key': { args: (id, key) => ({ path: path(id), key: key(0) }), liveKey: () => token(-1) },
  '90% unanswered': { args: (id) => ({ path: path(id) }), isAnswered: (id) => id % 10 === 0 },
  'short lines': { args: (id) => ({ n: id }), text: (id) => `=${id}` },
  'a connection each': { args: (id) => ({ path: path(id) }), conn: (id) => `c${id}` },
};

const rpc = (members: object): object => ({ jsonrpc: '2.0', ...members });
const call = (id: number, args: object): object =>
  rpc({ id, method: 'tools/call', params: { name: 'read', arguments: args } });
const answer = (id: number, text: string): object =>
  rpc({ id, result: { content: [{ type: 'text', text }] } });
const INITIALIZE = rpc({
  id: 0,
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {} },
});
const INTRODUCTION = rpc({
  id: 0,
  result: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'notes' } },
});

function linesOf(
  id: number,
  isHttp: boolean,
  request: object,
  response: object | undefined,
  conn = 'a',
): string {
  const exchange = isHttp ? id + 1 : undefined;
  const frame = (from: string, json: object): object => ({ kind: 'frame', from, exchange, json });
  const http = (phase: object): object | false => isHttp && { kind: 'http', exchange, ...phase };
  const headers = { 'content-type': 'application/json' };
  return [
    http({ phase: 'request', method: 'POST', url: URL, headers }),
    frame('client', request),
    http({ phase: 'response', status: 200, headers }),
    response && frame('server', response),
    http({ phase: 'end' }),
  ]
    .map((event) => (event ? `${JSON.stringify({ t: id + 0.125, conn, ...event })}\n` : ''))
    .join('');
}

function writeRecording(file: string, spec: Case, isHttp: boolean): void {
  const { args, isAnswered = () => true, text = sentence, conn } = spec;
  writeFileSync(file, HEADER_LINE + linesOf(0, isHttp, INITIALIZE, INTRODUCTION));
  let lines = '';
  for (let id = 1; id <= CALLS; id++) {
    const response = isAnswered(id) ? answer(id, text(id)) : undefined;
    lines += linesOf(id, isHttp, call(id, args(id, masked)), response, conn?.(id));
    if (id % 5000 !== 0 && id !== CALLS) continue;
    appendFileSync(file, lines);
    lines = '';
  }
}

const scratch = mkdtempSync(join(tmpdir(), 'mcptap-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const start = (...args: string[]) =>
  spawn(process.execPath, args, { env: { HOME: scratch, MCPTAP_HOME: scratch } });
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

async function baselineMs(file: string): Promise<number> {
  const began = performance.now();
  const [code] = await once(start('-e', PARSE_ALL, file), 'close');
  if (code !== 0) throw new Error(`The baseline exited with ${code}.`);
  return performance.now() - began;
}

/** The handshake and the first call count from the start of the process. Every answer is checked. */
async function measure(
  file: string,
  { args, liveKey = token, text = sentence }: Case,
): Promise<Record<string, number>> {
  const baseline = await baselineMs(file);
  const began = performance.now();
  const child = start('--import', PEAK, 'dist/cli.js', 'mock', file);
  const stderr = child.stderr.toArray();
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask = async (request: object, expected: string, since = performance.now()): Promise<number> => {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { value } = await replies.next();
    if (!value?.includes(expected)) throw new Error(`The reply lacks "${expected}": ${value}`);
    return (performance.now() - since) / baseline;
  };
  const hit = (id: number, since?: number) =>
    ask(call(id, args(id, liveKey)), JSON.stringify(text(id)), since);
  const handshake = await ask(INITIALIZE, 'notes', began);
  const first = await hit(CALLS, began);
  const hits: number[] = [];
  for (let count = 1; count <= HITS; count++) hits.push(await hit(10 * Math.floor((count * CALLS) / 110)));
  const nearest = JSON.stringify({ name: 'read', arguments: args(770, masked) });
  const miss = await ask(call(1, { ...args(770, token), unknown: true }), nearest);
  child.stdin.end();
  const { maxRSS } = JSON.parse((await stderr).join('').trim().split('\n').at(-1));
  return { baselineMs: baseline, handshake, first, hit: median(hits), miss, peakMb: (maxRSS * 1024) / 1e6 };
}

console.log(`${CALLS} calls. Times are multiples of the baseline, and the median of ${TURNS} turns.\n`);
console.log('| Recording | Baseline | Handshake | First call | Hit | Miss | Memory |');
console.log('|---|---|---|---|---|---|---|');
for (const transport of ['stdio', 'HTTP']) {
  for (const [name, spec] of Object.entries(CASES)) {
    if (!WANTED.test(`${transport}, ${name}`)) continue;
    const file = join(scratch, 'large.jsonl');
    writeRecording(file, spec, transport === 'HTTP');
    const turns: Record<string, number>[] = [];
    for (let turn = 0; turn < TURNS; turn++) turns.push(await measure(file, spec));
    const figure = (key: string): number => median(turns.map((turn) => turn[key]));
    const cells = [
      `${transport}, ${name}`,
      `${figure('baselineMs').toFixed(0)} ms`,
      ...['handshake', 'first'].map((key) => figure(key).toFixed(2)),
      ...['hit', 'miss'].map((key) => figure(key).toFixed(3)),
      `${figure('peakMb').toFixed(0)} MB`,
    ];
    console.log(`| ${cells.join(' | ')} |`);
    if (Object.entries(LIMITS).some(([key, limit]) => !(figure(key) <= limit))) process.exitCode = 1;
  }
}
