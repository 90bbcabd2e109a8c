// npm run bench large: time and peak memory of the commands that stream, on recordings of two sizes.
// MCPTAP_BENCH_MB=10,100 chooses other sizes. The larger one needs three times its size on disk.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { COMMANDS } from '../src/ui/cli/command-table.ts';
import { PEAK, writeRecording } from './support/large-recording.ts';

const SIZES_MB = (process.env.MCPTAP_BENCH_MB ?? '100,1000').split(',').map(Number);
const MAX_PEAK_MB = 300;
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
