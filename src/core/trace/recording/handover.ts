import { existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { findInFile } from '../../base/files.ts';
import { BURST_MS } from './check-schedule.ts';
import { HEADER_LINE } from './header.ts';

// How a recording is replaced while taps append to it, with no line lost, repeated or out of order:
// 1. The replacing process makes a lock file, renames its copy over the recording, and appends END_MARK to the old file.
// 2. It copies the rest of the old file up to that mark, and removes the lock file.
// 3. A tap that finds another file at its path waits for the lock file to go. Only its writes since its
//    last look at the path can have come after the mark, and it writes those again.

/** Readers take it for a repeated header. It starts with a line feed, in case the last line is torn. */
export const END_MARK = Buffer.from(`\n${HEADER_LINE.replace(/\}\n$/, ',"replaced":true}\n')}`);

/** An older lock file was left by a process that was killed. */
const MAX_LOCK_AGE_MS = 5000;
const POLL_MS = 2;

function lockOf(path: string): string {
  return `${realpathSync(path)}.mcptap-lock`;
}

/** `old` is open for appending, and copied up to `copied`. `copyUpTo` copies the rest. */
export function handOver(
  { draft, target, old, copied }: { draft: string; target: string; old: number; copied: number },
  copyUpTo: (end: number) => void,
): void {
  const lock = lockOf(target);
  writeFileSync(lock, '');
  try {
    renameSync(draft, target);
    writeSync(old, END_MARK);
    copyUpTo(findInFile(old, END_MARK, copied) ?? copied);
  } finally {
    rmSync(lock, { force: true });
  }
}

/** It blocks, because a frame is written before it is delivered. A handover takes milliseconds. */
export function waitForHandover(path: string): void {
  if (!existsSync(path) || !statSync(path).isFile()) return;
  const lock = lockOf(path);
  for (;;) {
    const stats = statSync(lock, { throwIfNoEntry: false });
    if (!stats || Math.abs(Date.now() - stats.mtimeMs) > MAX_LOCK_AGE_MS) return;
    block(POLL_MS);
  }
}

/**
 * A tap in a burst writes a few more lines before it sees that its file was emptied, and they would stand before
 * its `open`. So the file is emptied again once such taps wait for the lock.
 */
export function emptyUnderTaps(path: string, empty: () => void): void {
  const lock = lockOf(path);
  try {
    writeFileSync(lock, '');
  } catch {
    // A file may be writable in a folder that is not.
    empty();
    return;
  }
  try {
    empty();
    block(3 * BURST_MS);
    empty();
  } finally {
    rmSync(lock, { force: true });
  }
}

function block(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
