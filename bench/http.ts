// What the HTTP proxy costs next to a bare node:http relay, and whether its memory stays flat. Memory needs Linux.
import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const [WARM_UP, TURNS, BLOCK, BURST, IN_FLIGHT, DROPS] = [6000, 30, 100, 1000, 16, 40_000];

const scratch = mkdtempSync(join(tmpdir(), 'mcptap-bench-'));
const children = [];
process.on('exit', () => {
  // A tap that may still write would make its file again.
  for (const child of children) child.kill('SIGKILL');
  rmSync(scratch, { recursive: true, force: true });
});

function start(...args) {
  const child = spawn(process.execPath, args, { env: { ...process.env, MCPTAP_HOME: scratch } });
  children.push(child);
  return new Promise((resolve) => {
    child.stderr.on('data', (chunk) => {
      const url = /Listening on (\S+)/.exec(chunk)?.[1];
      if (url) resolve({ url, pid: child.pid, agent: new Agent({ keepAlive: true }) });
    });
  });
}

const headers = {
  'content-type': 'application/json',
  accept: 'application/json, text/event-stream',
  'mcp-session-id': 'bench',
  authorization: `Bearer ${'a1'.repeat(20)}`,
};
const text = 'The quick brown fox read "notes/day 7.md" at the café, then left.\n'.repeat(2);
let nextId = 0;

function post({ url, agent }, name) {
  const body = JSON.stringify({
    jsonrpc: '2.0',
    id: nextId++,
    method: 'tools/call',
    params: { name, arguments: { text } },
  });
  return new Promise((resolve, reject) =>
    request(url, { method: 'POST', headers, agent }, resolve).on('error', reject).end(body),
  );
}

async function echo(proxy) {
  const began = performance.now();
  const response = await post(proxy, 'echo');
  const parts = [];
  await new Promise((resolve) => response.on('data', (chunk) => parts.push(chunk)).on('end', resolve));
  const ms = performance.now() - began;
  if (JSON.parse(Buffer.concat(parts)).result.arguments.text !== text) throw new Error('The reply differs.');
  return ms;
}

async function times(count, inFlight, act) {
  const results = [];
  let left = count;
  const work = async () => {
    while (left-- > 0) results.push(await act());
  };
  await Promise.all(Array.from({ length: inFlight }, work));
  return results;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const rssMb = ({ pid }) =>
  Math.round(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024);

const upstream = await start('bench/http-peers.mjs', 'upstream');
const relay = await start('bench/http-peers.mjs', 'relay', upstream.url);
const mcptap = await start(
  'dist/cli.js',
  'record',
  upstream.url,
  '--listen',
  '0',
  '-o',
  join(scratch, 'r.jsonl'),
);

// The two take turns in short blocks, so that a noisy machine hits them alike.
for (const proxy of [relay, mcptap]) await times(WARM_UP, IN_FLIGHT, () => echo(proxy));
const turns = [];
for (let turn = 0; turn < TURNS; turn++) {
  const measured = new Map();
  for (const proxy of turn % 2 ? [relay, mcptap] : [mcptap, relay]) {
    const p50 = median(await times(BLOCK, 1, () => echo(proxy)));
    const began = performance.now();
    await times(BURST, IN_FLIGHT, () => echo(proxy));
    measured.set(proxy, { 'p50 µs': p50 * 1000, 'requests/s': (BURST * 1000) / (performance.now() - began) });
  }
  turns.push(measured);
}
const row = (metric) => ({
  relay: Math.round(median(turns.map((turn) => turn.get(relay)[metric]))),
  mcptap: Math.round(median(turns.map((turn) => turn.get(mcptap)[metric]))),
  ratio: Number(median(turns.map((turn) => turn.get(mcptap)[metric] / turn.get(relay)[metric])).toFixed(2)),
});
console.table({ 'p50 µs': row('p50 µs'), 'requests/s': row('requests/s') });

if (process.platform === 'linux') {
  const memory = { 'at the start': rssMb(mcptap) };
  const stalled = await post(mcptap, 'flood');
  for (const seconds of [2, 4]) {
    await sleep(2000);
    memory[`${seconds} s into a 1 GB stream that is not read`] = rssMb(mcptap);
  }
  stalled.destroy();
  for (let quarter = 1; quarter <= 4; quarter++) {
    await times(DROPS / 4, IN_FLIGHT, async () => (await post(mcptap, 'hang')).destroy());
    memory[`after ${(quarter * DROPS) / 4} dropped connections`] = rssMb(mcptap);
  }
  console.table(Object.fromEntries(Object.entries(memory).map(([when, mb]) => [when, { 'RSS MB': mb }])));
}
process.exit(0);
