// npm run bench large: time and peak memory of the commands that stream, on recordings of two sizes.
// On the first, each command takes turns with reading the file and parsing each line.
// It does so again on a redacted recording of real files, of the same size.
// MCPTAP_BENCH_MB=10,100 chooses other sizes. The larger one needs three times its size on disk.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PARSE_ALL, PEAK, writeRecording, writeRecordingOfFiles } from './support/large-recording.ts';

const SIZES_MB = (process.env.MCPTAP_BENCH_MB ?? '100,1000').split(',').map(Number);
const TURNS = 3;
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
];

interface Usage {
  readonly seconds: number;
  readonly cpu: number;
  readonly peakMb: number;
}

const folder = mkdtempSync(join(tmpdir(), 'mcptap-bench-'));
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

function measure(...words: string[]): Usage {
  const output = openSync(join(folder, 'output'), 'w');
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
  if (status !== 0 && status !== 1) throw new Error(`${words.join(' ')} failed: ${stderr}`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.trim().split('\n').at(-1));
  return { seconds, cpu: (userCPUTime + systemCPUTime) / 1e6, peakMb: (maxRSS * 1024) / 1e6 };
}

const command = ([name = '', ...flags]: string[]): Usage =>
  measure('--import', PEAK, join(process.cwd(), 'dist/cli.js'), name, 'large.jsonl', ...flags);

function nextToBaseline(run: string[]): { usage: Usage; baseline: number; ratio: number } {
  const turns = Array.from({ length: TURNS }, () => ({
    baseline: measure('--import', PEAK, '--input-type=commonjs', '-e', PARSE_ALL, 'large.jsonl').seconds,
    usage: command(run),
  }));
  return {
    usage: turns.toSorted((a, b) => a.usage.seconds - b.usage.seconds)[TURNS >> 1].usage,
    baseline: median(turns.map(({ baseline }) => baseline)),
    ratio: median(turns.map(({ baseline, usage }) => usage.seconds / baseline)),
  };
}

try {
  const [firstSize, ...otherSizes] = SIZES_MB;
  writeRecording(join(folder, 'large.jsonl'), firstSize);
  const first = RUNS.map(nextToBaseline);
  writeRecordingOfFiles(join(folder, 'large.jsonl'), firstSize);
  command(['redact', '-o', 'large.jsonl']);
  const real = RUNS.map(nextToBaseline);
  const others = otherSizes.map((megabytes) => {
    writeRecording(join(folder, 'large.jsonl'), megabytes);
    return RUNS.map(command);
  });
  const sizes = SIZES_MB.map((size) => `${size} MB`).join(' | ');
  console.log(`| Command | Baseline | Ratio to it | ${sizes} | Last size to first | Ratio on real files |`);
  console.log(`|---|${'---|'.repeat(SIZES_MB.length + 4)}`);
  for (const [index, run] of RUNS.entries()) {
    const { usage, baseline, ratio } = first[index];
    const results = [usage, ...others.map((runs) => runs[index])];
    const cells = [
      `\`${run.join(' ')}\``,
      `${baseline.toFixed(2)} s`,
      ratio.toFixed(1),
      ...results.map(
        ({ seconds, cpu, peakMb }) =>
          `${seconds.toFixed(1)} s (CPU ${cpu.toFixed(1)}), ${peakMb.toFixed(0)} MB`,
      ),
      (results.at(-1).seconds / usage.seconds).toFixed(1),
      `${real[index].ratio.toFixed(1)} (${real[index].usage.seconds.toFixed(1)} s)`,
    ];
    console.log(`| ${cells.join(' | ')} |`);
    if (results.some(({ peakMb }) => !(peakMb < MAX_PEAK_MB))) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
