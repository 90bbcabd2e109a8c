#!/usr/bin/env node
import { realpathSync } from 'node:fs';
import { flushed } from '../base/streams.ts';
import { within } from '../base/timers.ts';
import type { Host } from './host.ts';
import { runCli } from './run.ts';

/** A client that never reads our stderr must not keep us alive. */
const STDERR_PATIENCE_MS = 1000;

const host: Host = {
  // Merely touching process.stdin opens it, which most commands do not need.
  get stdin() {
    return process.stdin;
  },
  stdout: process.stdout,
  stderr: process.stderr,
  env: process.env,
  cwd: process.cwd(),
  platform: process.platform,
  self: [process.execPath, realpathSync(process.argv[1] ?? '')],
  kill: (pid, signal) => process.kill(pid, signal),
  onSignals(signals, handler) {
    for (const signal of signals) process.on(signal, handler);
    return () => {
      for (const signal of signals) process.off(signal, handler);
    };
  },
};

// A reader that has left, as after `| head`, is no reason to crash.
for (const stream of [host.stdout, host.stderr]) stream.on('error', () => {});

const code = await runCli(process.argv.slice(2), host);
await flushed(host.stdout);
if (host.stderr.writableLength > 0) await within(STDERR_PATIENCE_MS, flushed(host.stderr));
process.exit(code);
