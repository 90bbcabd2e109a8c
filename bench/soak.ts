// A million frames through each proxy: memory must stay flat, and every frame must be delivered and recorded. Linux only.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';

const CALLS = Number(process.env.MCPTAP_BENCH_FRAMES ?? 1_000_000) / 2;
const [PARTS, BATCH, IN_FLIGHT] = [5, 250, 16];

const scratch = mkdtempSync(join(tmpdir(), 'mcptap-bench-'));
const children = [];
process.on('exit', () => {
  for (const child of children) child.kill();
  rmSync(scratch, { recursive: true, force: true });
});

function start(...args) {
  children.push(spawn(process.execPath, args, { env: { ...process.env, MCPTAP_HOME: scratch } }));
  return children.at(-1);
}

async function urlOf({ stderr }) {
  for await (const line of createInterface(stderr))
    if (line.includes('Listening on ')) return line.split(' ').at(-1);
}

const call = (id) =>
  JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'echo', arguments: { id } } });
const rssMb = ({ pid }) =>
  Math.round(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024);

/** `exchange(first)` sends a batch of calls, and gives their replies. */
async function soak(proxy, path, exchange, stop) {
  const row = { delivered: 0, recorded: 0 };
  for (let first = 0; first < CALLS; first += BATCH) {
    const replies = await exchange(first);
    row.delivered +=
      2 *
      replies.filter(({ id, result }, index) => id === first + index && result.arguments.id === id).length;
    if ((first + BATCH) % (CALLS / PARTS) === 0) row[`MB at ${2 * (first + BATCH)}`] = rssMb(proxy);
  }
  stop();
  await once(proxy, 'exit');
  for await (const line of createInterface(createReadStream(path)))
    row.recorded += Number(JSON.parse(line).kind === 'frame');
  if (row.delivered !== 2 * CALLS || row.recorded !== 2 * CALLS) process.exitCode = 1;
  rmSync(path);
  return row;
}

function soakStdio(path) {
  const proxy = start(
    'dist/cli.js',
    'record',
    '-o',
    path,
    '--',
    process.execPath,
    'bench/tap-bench.mjs',
    '--echo',
  );
  const lines = createInterface(proxy.stdout)[Symbol.asyncIterator]();
  const exchange = async (first) => {
    proxy.stdin.write(Array.from({ length: BATCH }, (_, index) => `${call(first + index)}\n`).join(''));
    const replies = [];
    while (replies.length < BATCH) replies.push(JSON.parse((await lines.next()).value));
    return replies;
  };
  return soak(proxy, path, exchange, () => proxy.stdin.end());
}

async function soakHttp(path) {
  const upstream = await urlOf(start('bench/http-peers.mjs', 'upstream'));
  const proxy = start('dist/cli.js', 'record', upstream, '--listen', '0', '-o', path);
  const url = await urlOf(proxy);
  const agent = new Agent({ keepAlive: true, maxSockets: IN_FLIGHT });
  const options = {
    method: 'POST',
    agent,
    headers: { 'content-type': 'application/json', 'mcp-session-id': 'soak' },
  };
  const post = (id) =>
    new Promise((resolve, reject) => request(url, options, resolve).on('error', reject).end(call(id))).then(
      json,
    );
  const exchange = (first) => Promise.all(Array.from({ length: BATCH }, (_, index) => post(first + index)));
  return soak(proxy, path, exchange, () => proxy.kill('SIGINT'));
}

console.table({
  stdio: await soakStdio(join(scratch, 'a.jsonl')),
  HTTP: await soakHttp(join(scratch, 'b.jsonl')),
});
process.exit();
