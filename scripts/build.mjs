import { chmodSync, rmSync } from 'node:fs';
import { bundle } from './bundle.mjs';

rmSync('dist', { recursive: true, force: true });
await bundle({ cli: 'src/cli/main.ts', action: 'src/cli/action-main.ts' }, 'dist');
chmodSync('dist/cli.js', 0o755);
