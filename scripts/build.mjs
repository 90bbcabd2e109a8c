import { chmodSync, rmSync } from 'node:fs';
import { buildDashboard } from './build-dashboard.mjs';
import { bundle, bundleAsCommonJs } from './bundle.mjs';
import { writeDeclarations } from './declarations.mjs';
import { writeLicences } from './licences.mjs';
import { builtElsewhere, lazyBuiltins, oneCoreChunk } from './quick-start.mjs';

/** cli.js is one small file that can print the help. It loads these for all else. */
const BEHIND_CLI = { 'chunks/commands': 'src/cli/run-command.ts', 'chunks/zh': 'src/locales/zh/terminal.ts' };
const ENTRIES = {
  ...BEHIND_CLI,
  action: 'src/cli/action-main.ts',
  index: 'src/library/index.ts',
  testing: 'src/library/testing.ts',
  'mock-thread': 'src/library/testing/thread-main.ts',
  'mock-relay': 'src/library/testing/relay-main.ts',
};

rmSync('dist', { recursive: true, force: true });
const { metafile } = await bundle(ENTRIES, 'dist', { write: false });
const programs = await bundle(ENTRIES, 'dist', { plugins: [oneCoreChunk(metafile), lazyBuiltins] });
await bundle({ cli: 'src/cli/main.ts' }, 'dist', { splitting: false, plugins: [builtElsewhere(BEHIND_CLI)] });
const dashboard = await buildDashboard('dist/dashboard');
chmodSync('dist/cli.js', 0o755);
const forJest = await bundleAsCommonJs({ testing: 'src/library/testing.ts' }, 'dist');
writeDeclarations(['index', 'testing'], 'dist/types');
writeLicences([programs, dashboard, forJest], 'dist/THIRD-PARTY-LICENSES.txt');
