import { chmodSync, rmSync } from 'node:fs';
import { buildDashboard } from './build-dashboard.mjs';
import { bundle, bundleAsCommonJs } from './bundle.mjs';
import { writeDeclarations } from './declarations.mjs';
import { writeLicences } from './licences.mjs';

rmSync('dist', { recursive: true, force: true });
const programs = await bundle(
  {
    cli: 'src/cli/main.ts',
    action: 'src/cli/action-main.ts',
    index: 'src/library/index.ts',
    testing: 'src/library/testing.ts',
    'mock-thread': 'src/library/testing/thread-main.ts',
    'mock-relay': 'src/library/testing/relay-main.ts',
  },
  'dist',
);
const dashboard = await buildDashboard('dist/dashboard');
chmodSync('dist/cli.js', 0o755);
const forJest = await bundleAsCommonJs({ testing: 'src/library/testing.ts' }, 'dist');
writeDeclarations(['index', 'testing'], 'dist/types');
writeLicences([programs, dashboard, forJest], 'dist/THIRD-PARTY-LICENSES.txt');
