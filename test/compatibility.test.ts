import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

test('the published servers are not run outside a new network namespace', () => {
  // No server has this name, so none would start even if the guard failed.
  const args = ['scripts/compatibility/run.mjs', 'no-such-server'];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  expect(stderr).toContain('only in a new network namespace');
  expect(status).toBe(2);
});
