// npm run bench web: mcptap web on a 1 GB recording, in Chromium. MCPTAP_BENCH_MB chooses another size, and
// CHROMIUM_PATH the browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Page } from 'playwright-core';
import { PEAK, writeRecording } from './support/large-recording.ts';

const MEGABYTES = Number(process.env.MCPTAP_BENCH_MB?.split(',').at(-1) ?? 1000);
const MAX_FIRST_ROWS_MS = 2000;
const MAX_PEAK_MB = 300;
/** Two frames of a 60 Hz screen. */
const MAX_FRAME_MS = 34;
const FRAMES = 300;
const JUMPS = 20;
const PATIENCE = { timeout: 900_000 };

// Playwright cannot be bundled.
const { chromium }: typeof import('playwright-core') = createRequire(resolve('package.json'))(
  'playwright-core',
);

async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** The time between frames while the list moves by two rows in each, and the frames that lacked a row. */
function scroll(page: Page): Promise<{ gaps: number[]; blank: number }> {
  return page.locator('.lines').evaluate(async (list, frames) => {
    const rows = Number(list.parentElement?.ariaRowCount);
    const step = Math.max(1, Math.round((2 * list.scrollHeight) / rows));
    const gaps: number[] = [];
    let blank = 0;
    for (let last = await new Promise<number>(requestAnimationFrame); gaps.length < frames; ) {
      list.scrollTop += step;
      const now = await new Promise<number>(requestAnimationFrame);
      gaps.push(now - last);
      last = now;
      if (list.querySelector('.loading')) blank++;
    }
    return { gaps, blank };
  }, FRAMES);
}

function jump(page: Page, share: number): Promise<number> {
  return page.locator('.lines').evaluate(async (list, to) => {
    const began = performance.now();
    list.scrollTop = list.scrollHeight * to;
    do await new Promise(requestAnimationFrame);
    while (list.querySelector('.loading'));
    return performance.now() - began;
  }, share);
}

async function filterBy(page: Page, filter: string): Promise<number> {
  const isWhole = async (response: {
    url(): string;
    json(): Promise<{ searched?: number }>;
  }): Promise<boolean> =>
    new URL(response.url()).searchParams.get('filter') === filter &&
    (await response.json()).searched === undefined;
  return timed(() => Promise.all([page.waitForResponse(isWhole, PATIENCE), page.fill('#filter', filter)]));
}

const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

const folder = mkdtempSync(join(tmpdir(), 'mcptap-bench-'));
// The browser goes on starting for a while after it has given a page, so it does that while the file is written.
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM_PATH ?? '/usr/bin/chromium',
  args: ['--disable-background-networking', '--disable-component-update'],
});
const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
writeRecording(join(folder, 'large.jsonl'), MEGABYTES);
const began = performance.now();
const web = spawn(
  process.execPath,
  ['--import', PEAK, resolve('dist/cli.js'), 'web', 'large.jsonl', '--no-browser'],
  {
    cwd: folder,
    env: { HOME: folder, MCPTAP_HOME: folder, MCPTAP_SYSTEM_ROOT: folder },
  },
);
try {
  let stderr = '';
  web.stderr.on('data', (chunk) => (stderr += chunk));
  while (!/Listening on \S+\n/.test(stderr)) await once(web.stderr, 'data');
  await page.goto(/Listening on (\S+)/.exec(stderr)?.[1] ?? '');
  // This looks at every frame. A locator looks less and less often, and would add up to half a second.
  await page.waitForFunction(() => document.querySelector('tr.call') !== null);
  const firstRowsMs = performance.now() - began;
  await page.locator('.reading').waitFor();
  await page.locator('.reading').waitFor({ state: 'detached', ...PATIENCE });
  const wholeMs = performance.now() - began;
  await page.waitForTimeout(2000);
  const calls = await page.locator('.totals span').first().textContent();
  const jumps: number[] = [];
  for (let count = 1; count <= JUMPS; count++) jumps.push(await jump(page, (count * 0.618) % 1));
  const { gaps, blank } = await scroll(page);
  await page.evaluate(() => performance.clearResourceTimings());
  const sortMs = await timed(async () => {
    await page.getByRole('button', { name: 'Duration' }).click();
    await page.waitForResponse(
      async (response) =>
        response.url().includes('sort=duration') && (await response.json()).searched === undefined,
      PATIENCE,
    );
    await page.getByRole('button', { name: 'Time', exact: true }).click();
  });
  const longestWaitMs = await page.evaluate(() =>
    Math.max(...performance.getEntriesByType('resource').map(({ duration }) => duration)),
  );
  const [termMs, wordMs] = [await filterBy(page, 'status:error'), await filterBy(page, 'absent')];
  web.kill('SIGINT');
  await once(web, 'close');
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.trim().split('\n').at(-1) ?? '');
  const peakMb = (maxRSS * 1024) / 1e6;
  const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;
  const rows = [
    ['From the start of the command to the first rows', seconds(firstRowsMs)],
    ['To the last row', seconds(wholeMs)],
    [
      'Time between frames while scrolling, p50 and p95',
      `${percentile(gaps, 0.5).toFixed(1)} ms, ${percentile(gaps, 0.95).toFixed(1)} ms`,
    ],
    ['Frames in which a row was missing', `${blank} of ${FRAMES}`],
    [
      'A jump to any place, p50 and longest',
      `${percentile(jumps, 0.5).toFixed(0)} ms, ${percentile(jumps, 1).toFixed(0)} ms`,
    ],
    [
      'Sorting by duration, and the longest request meanwhile',
      `${seconds(sortMs)}, ${seconds(longestWaitMs)}`,
    ],
    ['The filter `status:error`', seconds(termMs)],
    ['A word that is nowhere', seconds(wordMs)],
    [
      "The server's peak memory, and its CPU time",
      `${peakMb.toFixed(0)} MB, ${seconds((userCPUTime + systemCPUTime) / 1000)}`,
    ],
  ];
  console.log(`| ${MEGABYTES} MB, ${calls} | Result |\n|---|---|`);
  for (const row of rows) console.log(`| ${row.join(' | ')} |`);
  if (!(firstRowsMs < MAX_FIRST_ROWS_MS && peakMb < MAX_PEAK_MB && percentile(gaps, 0.95) < MAX_FRAME_MS))
    process.exitCode = 1;
} finally {
  web.kill();
  await browser.close();
  rmSync(folder, { recursive: true });
}
