// Installs the locked dependencies unless they are already there, so that a fresh clone just works.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  // A shell finds npm.cmd on Windows. Scripts are skipped because the caller builds next.
  const { status } = spawnSync('npm ci --include=dev --ignore-scripts', { stdio: 'inherit', shell: true });
  process.exitCode = status ?? 1;
}
