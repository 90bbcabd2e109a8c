// Helpers that need nothing of Vitest, so that Node for Windows can run them under Wine.
import { readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** Polls until `check` gives something truthy. The test's own time-out bounds the wait. */
export async function until(check) {
  for (let tries = 0; tries < 4000; tries++) {
    const value = await check();
    if (value) return value;
    await sleep(20);
  }
  throw new Error(`Never came true: ${check}`);
}

/** A zombie counts as gone: whether it is reaped is up to the system's init. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** On Windows, the folder of a process stays busy for a moment after its exit, and rmSync does not retry that. */
export const removeFolder = (folder) => rm(folder, { recursive: true, force: true, maxRetries: 10 });
