import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { join, resolve } from 'node:path';
import { errorCode } from '../../core/base/failure.ts';
import { isSameFileAt, makeFolder } from '../../core/base/files.ts';
import type { Recording } from '../../core/trace/recording/recorder.ts';
import type { Sink } from '../../core/trace/sink.ts';
import type { Runtime } from '../runtime.ts';

// A recording cannot say whether its tap still runs: one that was killed wrote no end. So each tap leaves
// a note, named by its process id, with the path that it records to.

function folderOf({ state }: Runtime): string {
  return join(state.path, 'running');
}

/** The same sink, known to other commands for as long as the command runs. */
export function announced(runtime: Runtime, recording: Recording): Sink {
  const note = join(folderOf(runtime), String(runtime.host.pid));
  let fileCount = 0;
  const announce = (): void => {
    fileCount = recording.fileCount;
    attempt(() => {
      makeFolder(folderOf(runtime), 0o700);
      writeFileSync(note, resolve(recording.path), { mode: 0o600 });
    });
  };
  announce();
  runtime.afterwards(() => attempt(() => rmSync(note)));
  return {
    write: (event) => recording.write(event),
    flush() {
      recording.flush();
      if (recording.fileCount !== fileCount) announce();
    },
  };
}

/** The recordings that are being written now. */
export function runningRecordings(runtime: Runtime): Set<string> {
  return new Set(runningTaps(runtime).values());
}

/** The file that this process records to. */
export function runningRecordingOf(runtime: Runtime): string | undefined {
  return runningTaps(runtime).get(String(runtime.host.pid));
}

/** The process ids of the taps that record to this file. */
export function tapsWriting(runtime: Runtime, path: string): string[] {
  return [...runningTaps(runtime)].filter(([, other]) => isSameFileAt(path, other)).map(([pid]) => pid);
}

/** Paths by process id. Notes that killed taps left behind are cleared away. */
function runningTaps(runtime: Runtime): Map<string, string> {
  const paths = new Map<string, string>();
  const bootedAt = Date.now() - uptime() * 1000;
  for (const name of attempt(() => readdirSync(folderOf(runtime))) ?? []) {
    const note = join(folderOf(runtime), name);
    if (!/^[1-9]\d*$/.test(name)) continue;
    attempt(() => {
      if (statSync(note).mtimeMs < bootedAt || !isAlive(runtime, Number(name))) return rmSync(note);
      const path = readFileSync(note, 'utf8');
      // Reading from a pipe would take the recording away from its reader.
      if (statSync(path).isFile()) paths.set(name, path);
    });
  }
  return paths;
}

function isAlive({ host }: Runtime, pid: number): boolean {
  try {
    host.kill(pid, 0);
    return true;
  } catch (error) {
    return errorCode(error) !== 'ESRCH';
  }
}

/** The notes are a convenience, and never a reason for a tap or the screen to fail. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
