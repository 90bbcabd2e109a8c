import { basename, dirname, resolve } from 'node:path';
import { isSkippedFolder } from '../../features/scenario/find-scenarios.ts';
import type { Runtime } from '../runtime.ts';
import { SOURCE_FILE, watchFiles } from '../watch-files.ts';

const PROJECT_FILE = /\.(?:mcp\.ya?ml|contract\.json)$|^(?:package|mcptap)\.json$/i;

/** Data files are left out, because a server that writes one would start the next run itself. */
const isWatched = (path: string): boolean => SOURCE_FILE.test(path) || PROJECT_FILE.test(basename(path));

/**
 * Runs `work`, and again after each change of source code or a scenario, until the runtime is stopped. It watches
 * the current folder and `paths`. `work` gets the file that changed.
 */
export async function repeatOnChange(
  runtime: Runtime,
  paths: readonly string[],
  work: (changed?: string) => Promise<void>,
): Promise<void> {
  const { signal, host } = runtime;
  const named = paths.map((path) => resolve(host.cwd, path));
  const roots = [host.cwd, ...named];
  const changes = await watchFiles(
    runtime,
    {
      roots,
      isIgnored: (path, stats) =>
        !roots.some((root) => root === path || dirname(root) === path) &&
        (stats.isDirectory() ? isSkippedFolder(basename(path)) : !isWatched(path)),
      counts: (path) => isWatched(path) || named.includes(path),
    },
    signal,
  );
  try {
    for (let changed: string[] = []; !signal.aborted; changed = await changes.next())
      await work(changed.at(-1));
  } finally {
    await changes.close();
  }
}
