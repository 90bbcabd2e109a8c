// How many calls a second `mcptap bench` drives against a server that costs next to nothing.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const REQUIRED = 10_000;
const LOADS = {
  '1 in flight': ['--concurrency', '1', '--threshold', 'errors=0'],
  '32 in flight': [
    '--concurrency',
    '32',
    '--threshold',
    'errors=0',
    '--threshold',
    `throughput>=${REQUIRED}`,
  ],
  [`rate ${REQUIRED}`]: [
    '--rate',
    `${REQUIRED}`,
    '--threshold',
    'errors=0',
    '--threshold',
    `throughput>=${0.98 * REQUIRED}`,
  ],
};

const scratch = mkdtempSync(join(tmpdir(), 'mcptap-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

function measure(flags) {
  const own = ['bench', 'echo', 'text=hello', '--warmup', '5000', '--duration', '5', '--json', ...flags];
  const { stdout } = spawnSync(
    process.execPath,
    ['dist/cli.js', ...own, '--', process.execPath, 'bench/echo-server.cjs'],
    {
      env: { ...process.env, MCPTAP_HOME: scratch },
      stdio: ['ignore', 'pipe', 'inherit'],
      encoding: 'utf8',
    },
  );
  const { ok, throughput, latencyMs, dropped, busyShare } = JSON.parse(stdout);
  if (!ok) process.exitCode = 1;
  return {
    'calls/s': Math.round(throughput),
    'p50 ms': latencyMs?.p50,
    'p99 ms': latencyMs?.p99,
    dropped,
    busyShare,
    ok,
  };
}

console.table(Object.fromEntries(Object.entries(LOADS).map(([name, flags]) => [name, measure(flags)])));
