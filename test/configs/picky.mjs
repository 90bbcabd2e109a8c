// A server that starts only when it has what its arguments name, and tells what it was given.
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { serve, text } from '../servers/kit.mjs';

const { env } = process;
const fail = (message) => {
  console.error(message);
  process.exit(1);
};
let hangs = false;

for (const argument of process.argv.slice(2)) {
  const [need, name] = argument.split(/:(.*)/);
  if (need === 'pids') appendFileSync(name, `${process.pid}\n`);
  if (need === 'say') console.error(`using ${env[name]}`);
  if (need === 'loud' && !env[name]) fail(`${name} is not set`);
  if (need === 'quiet' && !env[name]) fail('cannot start');
  if (need === 'hang' && !env[name]) hangs = true;
  if (need === 'file' && !existsSync(name)) fail('cannot read its settings');
  if (need === 'program' && spawnSync(name).error) fail('cannot run its helper');
  if (need === 'once' && existsSync(name)) fail('already running');
  if (need === 'once') writeFileSync(name, '');
  if (need === 'fail') fail('gives up');
}

if (hangs) setInterval(() => {}, 1000);
else
  serve({
    'tools/call': () => text(JSON.stringify({ env, cwd: process.cwd(), args: process.argv.slice(2) })),
  });
