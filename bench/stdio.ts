import { spawnSync } from 'node:child_process';

const candidate = `mcptap="${process.execPath}" dist/cli.js record -o {tmp} --`;
process.exitCode = spawnSync(process.execPath, ['bench/tap-bench.mjs', candidate], {
  stdio: 'inherit',
}).status;
