import { spawn } from 'node:child_process';
import { pause } from '../../../core/base/timers.ts';
import type { System } from '../system.ts';
import { endProcessTree } from './end-process-tree.ts';

const POLL_MS = 20;
/**
 * A shell script that exits when it reads a line. If its input ends instead, mcptap was killed, and it ends the
 * group.
 */
const WATCHDOG = 'read _ || { kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"; }';

/** A server and all that it started. */
export class ProcessGroup {
  readonly #leader: number;
  readonly #system: System;
  readonly #dismissWatchdog: () => void;
  #endingTree: Promise<void> | undefined;

  constructor(leader: number, system: System) {
    this.#leader = leader;
    this.#system = system;
    this.#dismissWatchdog = system.platform === 'win32' ? () => {} : startWatchdog(leader);
  }

  /** Returns whether any process was there to get it. */
  signal(signal: NodeJS.Signals | 0): boolean {
    if (this.#system.platform === 'win32') {
      if (signal !== 0) this.#endingTree ??= endProcessTree(this.#leader, this.#system);
      return false;
    }
    try {
      this.#system.kill(-this.#leader, signal);
      return true;
    } catch {
      return false;
    }
  }

  /** Ends the processes that are still in the group after its leader has exited. */
  async sweep(graceMs: number): Promise<void> {
    if (this.signal(0) && this.signal('SIGTERM')) {
      for (let waited = 0; waited < graceMs && this.signal(0); waited += POLL_MS) await pause(POLL_MS);
      this.signal('SIGKILL');
    }
    // Our own exit would end taskkill halfway through the tree.
    await this.#endingTree;
    this.#dismissWatchdog();
  }
}

function startWatchdog(leader: number): () => void {
  const watchdog = spawn('/bin/sh', ['-c', WATCHDOG, 'mcptap-watchdog', String(leader)], {
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { PATH: '/usr/bin:/bin' },
    cwd: '/',
    detached: true,
  });
  // If there is no shell, the group is still ended however mcptap exits, except by `kill -9`.
  watchdog.on('error', () => {}).stdin.on('error', () => {});
  return () => watchdog.stdin.end('\n');
}
