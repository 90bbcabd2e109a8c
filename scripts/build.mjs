import { chmodSync, rmSync } from 'node:fs';
import { buildDashboard } from './build-dashboard.mjs';
import { bundle } from './bundle.mjs';

rmSync('dist', { recursive: true, force: true });
await bundle({ cli: 'src/cli/main.ts', action: 'src/cli/action-main.ts' }, 'dist');
await buildDashboard('dist/dashboard');
chmodSync('dist/cli.js', 0o755);
