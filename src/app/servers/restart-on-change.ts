import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { Failure } from '../../core/base/failure.ts';
import { fileProblem } from '../../core/base/files.ts';
import { msg, type Text } from '../../core/base/text.ts';
import type { Runtime } from '../runtime.ts';
import { SOURCE_FILE, watchFiles } from '../watch-files.ts';

/** What servers, editors, package managers and mcptap itself write as they run. */
const SKIPPED_FOLDER = /^(?:\..+|node_modules|__pycache__|venv|site-packages)$/;
const SKIPPED_FILE =
  /^\.(?!env)|^#|^4913$|~$|\.(?:jsonl|ndjson|log|db|sqlite3?|pyc|pid|lock|sock|te?mp|sw[a-p]|bak|tsbuildinfo|mcp\.ya?ml|contract\.json|har|sarif|png|jpe?g|gif|webp|wav|mp3|pdf|zip|bin)(?:[-.]\w+)?$/i;
/** A file that changes during this many starts in a row is written by the server itself. */
const MAX_STARTS_IN_A_ROW = 3;

export interface Restarter {
  /** A change was seen. Requests should wait from now on, since they are meant for the new code. */
  hold(): void;
  /** Resolves when the server has started or failed to, or a later restart has taken over. */
  restart(changed: readonly string[]): Promise<void>;
  note(text: Text): void;
}

/**
 * Restarts a server after each change below `paths`, until `stop` aborts. It resolves once they are watched, with
 * the end of the watching.
 */
export async function restartOnChange(
  runtime: Runtime,
  paths: readonly string[],
  restarter: Restarter,
  stop: AbortSignal,
): Promise<{ readonly ended: Promise<void> }> {
  const { host, state } = runtime;
  const targets = paths.map((path) => existingPath(host.cwd, path));
  const serversOwn = new Set<string>();
  let starts = 0;
  let cameDuringStart = false;
  const isWatched = (path: string, isFolder: boolean): boolean => {
    if (targets.includes(path)) return true;
    if (path === state.path || !targets.some((target) => contains(target, path))) return false;
    return isFolder
      ? !SKIPPED_FOLDER.test(basename(path))
      : isSource(path) || !SKIPPED_FILE.test(basename(path));
  };
  const changes = await watchFiles(
    runtime,
    {
      // A build may delete a folder and make it again, which only a folder above it shows.
      roots: targets.map((target) => (contains(host.cwd, target) ? host.cwd : dirname(target))),
      isIgnored: (path, stats) =>
        !targets.some((target) => contains(path, target)) && !isWatched(path, stats.isDirectory()),
      counts: (path) => isWatched(path, false) && !serversOwn.has(path),
      onChange() {
        cameDuringStart ||= starts > 0;
        restarter.hold();
      },
    },
    stop,
  );
  const run = async (): Promise<void> => {
    let inARow = 0;
    for (let changed = await changes.next(); changed.length > 0; changed = await changes.next()) {
      const files = changed.map((path) => resolve(host.cwd, path));
      const mayBeOwn = cameDuringStart && !files.some((path) => isSource(path) || targets.includes(path));
      inARow = mayBeOwn ? inARow + 1 : 0;
      if (inARow >= MAX_STARTS_IN_A_ROW) {
        for (const path of files) serversOwn.add(path);
        restarter.note(
          msg`The server seems to write ${changed.join(', ')} itself, so changes there no longer restart it.`,
        );
      }
      cameDuringStart = false;
      starts++;
      // It is not waited for, so that a build which hangs as it starts is replaced by the next.
      void restarter.restart(changed).finally(() => starts--);
    }
  };
  return { ended: run().finally(() => changes.close()) };
}

function isSource(path: string): boolean {
  return SOURCE_FILE.test(path) && !basename(path).startsWith('.');
}

function contains(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

function existingPath(cwd: string, path: string): string {
  try {
    return realpathSync(resolve(cwd, path));
  } catch (error) {
    throw new Failure('usage', msg`${path} cannot be watched: ${fileProblem(error)}.`, {
      hint: msg`Give a file or a folder that exists, such as the server's source or its build.`,
    });
  }
}
