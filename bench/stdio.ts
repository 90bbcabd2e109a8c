// The stdio proxy, recording and redacting, next to a bare relay. Then again with a secret in one frame of ten.
import { spawnSync } from 'node:child_process';

const candidate = `mcptap="${process.execPath}" dist/cli.js record -o {tmp} --`;
for (const flags of [[], ['--quick', '--secrets']]) {
  if (flags.length > 0) console.log('\nWith a new secret in one frame of ten:');
  const { status } = spawnSync(process.execPath, ['bench/tap-bench.mjs', ...flags, candidate], {
    stdio: 'inherit',
  });
  process.exitCode ||= status;
}
