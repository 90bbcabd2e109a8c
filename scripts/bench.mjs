// npm run bench [NAME…] runs bench/NAME.ts, or all of them, one at a time.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { bundle } from './bundle.mjs';

const all = readdirSync('bench').flatMap((file) => /^(.+)\.ts$/.exec(file)?.[1] ?? []);
const names = process.argv.length > 2 ? process.argv.slice(2) : all;
// The variable slows every start of Node.
const { NODE_EXTRA_CA_CERTS: _unset, ...env } = process.env;
for (const name of names) {
  await bundle({ [name]: `bench/${name}.ts` }, '.cache/bench');
  console.log(`\n${name}`);
  process.exitCode ||= spawnSync(process.execPath, ['--expose-gc', `.cache/bench/${name}.js`], {
    stdio: 'inherit',
    env,
  }).status;
}
