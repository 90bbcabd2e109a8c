import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { removeFolder } from './plain.mjs';

/** A new folder that is removed when the running test ends. */
export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'mcptap-test-')));
  onTestFinished(() => removeFolder(folder));
  return folder;
}
