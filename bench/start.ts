// How long mcptap takes to begin: --help, ls and a session's call next to an empty Node, and the single executable next to the script.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const TURNS = 40;

const scratch = mkdtempSync(join(tmpdir(), 'mcptap-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const start = ([program, ...args]) => spawn(program, args, { env: { ...process.env, MCPTAP_HOME: scratch } });
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function untilExit(...args) {
  const began = performance.now();
  const child = start(args);
  child.stdout.resume();
  const [code] = await once(child, 'close');
  if (code !== 0) throw new Error(`${args.join(' ')} exited with ${code}`);
  return performance.now() - began;
}

/** The candidates take turns with their baseline, and a ratio is the median of the turns' ratios. */
async function compare(turns, names, turn) {
  const rows = [];
  for (let count = 0; count < turns; count++) rows.push(await turn());
  const figures = (column) => ({
    ms: Math.round(median(rows.map((row) => row[column]))),
    ratio: Number(median(rows.map((row) => row[column] / row[0])).toFixed(2)),
  });
  console.table(Object.fromEntries(names.map((name, column) => [name, figures(column)])));
}

const script = [process.execPath, 'dist/cli.js'];
const tiny = [process.execPath, 'bench/tiny-server.cjs'];
await untilExit(...script, 'session', 'start', 'dev', '--', process.execPath, 'bench/echo-server.cjs');
try {
  await compare(TURNS, ['node -e 0', '--help', 'ls of a tiny server', 'call through a session'], async () => [
    await untilExit(process.execPath, '-e', '0'),
    await untilExit(...script, '--help'),
    await untilExit(...script, 'ls', '--', ...tiny),
    await untilExit(...script, 'call', '@dev', 'echo', 'text=hello'),
  ]);
} finally {
  await untilExit(...script, 'session', 'stop', 'dev');
}

execFileSync(process.execPath, ['scripts/build-binary.mjs', '--out', scratch]);
for (const args of [['--help'], ['ls', '--', ...tiny]]) {
  await compare(TURNS, [`${args[0]}, script`, `${args[0]}, executable`], async () => [
    await untilExit(...script, ...args),
    await untilExit(join(scratch, 'mcptap'), ...args),
  ]);
}
