import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { type System, systemProgram } from '../system.ts';

const TIMEOUT_MS = 10_000;

/** Ends a process and its descendants at once, since Windows has neither groups nor signals. It never rejects. */
export async function endProcessTree(root: number, system: System): Promise<void> {
  await outputOf(system, 'taskkill.exe', ['/pid', String(root), '/t', '/f']);
  if (!send(system, root, 0)) return;
  // A policy may forbid taskkill, and Wine's has no /t.
  const listing = await outputOf(system, join('wbem', 'wmic.exe'), [
    'process',
    'get',
    'ParentProcessId,ProcessId',
  ]);
  for (const pid of treeIn(listing, root)) send(system, pid, 'SIGKILL');
}

/** `root` and its descendants, from rows of a parent's id and a child's. */
function treeIn(listing: string, root: number): Set<number> {
  // The digits may be UTF-16 or ASCII.
  const rows = [...listing.replaceAll('\0', '').matchAll(/^(\d+) +(\d+)/gm)];
  const tree = new Set([root]);
  for (const pid of tree)
    for (const [, parent, child] of rows) if (Number(parent) === pid) tree.add(Number(child));
  return tree;
}

function send(system: System, pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    system.kill(pid, signal);
    return true;
  } catch {
    return false;
  }
}

/** It is empty if the program cannot be run. */
function outputOf({ env }: System, name: string, args: readonly string[]): Promise<string> {
  return new Promise<string>((resolve) => {
    const options = { timeout: TIMEOUT_MS, windowsHide: true };
    execFile(systemProgram(env, name), args, options, (_, stdout) => resolve(stdout)).stdin?.end();
  }).catch(() => '');
}
