import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { vi } from 'vitest';

fc.configureGlobal({ seed: 20_260_728, numRuns: 200 });

// Source that runs in a test's own process does not lie in dist, where the build's files are.
vi.mock('../../src/core/base/bundled-file.ts', () => ({
  readBundledFile: (name) => readFileSync(new URL(`../../dist/${name}`, import.meta.url)),
}));
