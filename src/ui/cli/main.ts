#!/usr/bin/env node
import { realpathSync } from 'node:fs';
import Module from 'node:module';
import { isSea } from 'node:sea';
import { errorCode } from '../../core/base/failure.ts';
import { flushed } from '../../core/base/streams.ts';
import { within } from '../../core/base/timers.ts';
import { systemProgram } from '../../net/transport/system.ts';
import type { Host } from './host.ts';
import { dictionaryFor } from './language.ts';
import { runCli } from './run.ts';

/** A client that never reads our stderr must not keep us alive. */
const STDERR_TIMEOUT_MS = 1000;

// Node 22 and later can keep compiled code between runs. The single executable brings its own.
if (!isSea() && 'enableCompileCache' in Module && typeof Module.enableCompileCache === 'function')
  Module.enableCompileCache();

// A .cmd file runs through the shell that COMSPEC names, and most clients do not pass that variable on.
if (process.platform === 'win32') process.env.COMSPEC ??= systemProgram(process.env, 'cmd.exe');

void main();

async function main(): Promise<never> {
  const host: Host = {
    // Merely touching process.stdin opens it, which most commands do not need.
    get stdin() {
      return process.stdin;
    },
    stdout: process.stdout,
    stderr: process.stderr,
    env: process.env,
    cwd: currentFolder(),
    pid: process.pid,
    parentPid: process.ppid,
    dictionary: await dictionaryFor(process.env, process.platform),
    platform: process.platform,
    get self(): Host['self'] {
      return isSea() ? [process.execPath] : [process.execPath, realpathSync(process.argv[1] ?? '')];
    },
    kill,
    onSignals(signals, handler) {
      for (const signal of signals) process.on(signal, handler);
      return () => {
        for (const signal of signals) process.off(signal, handler);
      };
    },
  };

  // A reader that has left, as after `| head`, is no reason to crash.
  host.stderr.on('error', () => {});
  let lostOutput: unknown;
  host.stdout.on('error', (error) => {
    if (!['EPIPE', 'ECONNRESET', 'EOF', 'EIO'].includes(errorCode(error) ?? '')) lostOutput ??= error;
  });

  let code = await runCli(process.argv.slice(2), host);
  await flushed(host.stdout);
  // A failed write is reported a tick later.
  await new Promise(setImmediate);
  if (lostOutput) code = (await import('./run-command.ts')).reportLostOutput(host, lostOutput);
  if (host.stderr.writableLength > 0) await within(STDERR_TIMEOUT_MS, flushed(host.stderr));
  process.exit(code);
}

function kill(pid: number, signal: NodeJS.Signals | 0): void {
  // On Windows a signal ends a process at once, so our own handlers would not get to tidy up.
  const isHandled =
    process.platform === 'win32' && pid === process.pid && signal !== 0 && process.emit(signal, signal);
  if (!isHandled) process.kill(pid, signal);
}

function currentFolder(): string {
  try {
    return process.cwd();
  } catch {
    return '';
  }
}
