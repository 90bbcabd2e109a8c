// npm run fuzz -- [--seconds 180] [--seed 1] [NAME…] feeds generated input to the parsers, sharing the time among them.
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { bundle } from './bundle.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: 'string', default: '180' }, seed: { type: 'string', default: '1' } },
});
await bundle({ targets: 'test/fuzz/targets.ts' }, '.cache/fuzz');
const { TARGETS } = await import('../.cache/fuzz/targets.js');
const names = positionals.length > 0 ? positionals : Object.keys(TARGETS);
const [seconds, seed] = [Number(values.seconds), Number(values.seed)];
if (!(seconds > 0) || !Number.isInteger(seed) || !names.every((name) => Object.hasOwn(TARGETS, name))) {
  console.error(`Usage: npm run fuzz -- [--seconds N] [--seed N] [${Object.keys(TARGETS).join(' ')}]`);
  process.exit(2);
}
for (const name of names) {
  const interruptAfterTimeLimit = (seconds * 1000) / names.length;
  const result = await fc.check(TARGETS[name], { seed, numRuns: 1e9, interruptAfterTimeLimit });
  console.log(`${name}: ${result.numRuns} inputs, ${result.failed ? 'FAILED' : 'no find'}`);
  if (!result.failed) continue;
  console.log(fc.stringify(result.counterexample), '\n', result.errorInstance);
  process.exitCode = 1;
}
