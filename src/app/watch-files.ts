import type { Stats } from 'node:fs';
import { relative } from 'node:path';
import { watch } from 'chokidar';
import { errorMessage } from '../core/base/failure.ts';
import { msg } from '../core/base/text.ts';
import { aborted, pause } from '../core/base/timers.ts';
import type { Runtime } from './runtime.ts';

/** An editor or a build writes several files in a row. */
const QUIET_MS = 150;
/** A file that never rests must not hold the work back for ever. */
const MAX_QUIET_WAITS = 20;

export const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|php|swift|exs?|sh|toml)$/i;

export interface WatchedFiles {
  readonly roots: readonly string[];
  /** Nothing below a folder that is ignored is watched. */
  isIgnored(path: string, stats: Stats): boolean;
  /** Whether a change of this file counts. */
  counts(path: string): boolean;
  /** Hears of each change at once, before the files have come to rest. */
  onChange?(path: string): void;
}

export interface FileChanges {
  /** Waits for a change since the last call, and for quiet. Gives the files, or none once `stop` has aborted. */
  next(): Promise<string[]>;
  close(): Promise<void>;
}

/** Paths that it reports are relative to the current folder. */
export async function watchFiles(
  { host, note }: Runtime,
  files: WatchedFiles,
  stop: AbortSignal,
): Promise<FileChanges> {
  const watcher = watch([...files.roots], {
    ignoreInitial: true,
    followSymlinks: false,
    ignored: (path, stats) => stats !== undefined && files.isIgnored(path, stats),
  });
  const changed = new Set<string>();
  let count = 0;
  let wake = (): void => {};
  stop.addEventListener('abort', () => wake());
  watcher.on('all', (event, path) => {
    if (event.endsWith('Dir') || !files.counts(path)) return;
    changed.add(relative(host.cwd, path));
    count++;
    files.onChange?.(relative(host.cwd, path));
    wake();
  });
  watcher.on('error', (error) => note(msg`Warning: a file cannot be watched: ${errorMessage(error)}`));
  await Promise.race([new Promise<void>((ready) => watcher.once('ready', ready)), aborted(stop)]);
  return {
    async next() {
      if (changed.size === 0 && !stop.aborted)
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      for (let waits = 0, seen = -1; seen !== count && waits < MAX_QUIET_WAITS; waits++) {
        seen = count;
        await pause(QUIET_MS, stop);
      }
      const paths = [...changed];
      changed.clear();
      return stop.aborted ? [] : paths;
    },
    close: () => watcher.close(),
  };
}
