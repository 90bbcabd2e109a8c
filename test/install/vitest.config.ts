import { defineConfig } from 'vitest/config';

// Installing from git fetches and builds everything, so the ordinary suite leaves this out.
export default defineConfig({
  test: { include: ['test/install/*.install.ts'], testTimeout: 300_000, hookTimeout: 900_000 },
});
