// How many of the planted faults a default run of `mcptap fuzz` finds, and what it says of the sound twins.
// MCPTAP_PLANTED names another folder of servers with a planted.json.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const folder = process.env.MCPTAP_PLANTED ?? 'test/fuzz-command/servers';
const python = process.env.MCPTAP_TEST_PYTHON ?? '.cache/python/bin/python';
const scratch = mkdtempSync(join(tmpdir(), 'mcptap-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

function mcptap(...args) {
  const options = { env: { ...process.env, MCPTAP_HOME: scratch }, encoding: 'utf8', maxBuffer: 2 ** 28 };
  return JSON.parse(spawnSync(process.execPath, ['dist/cli.js', ...args], options).stdout);
}

/** An SDK decides in which of these ways an exception arrives. */
const kindOf = (rule) => rule.replace('fuzz.', '').replace(/internal-error|stack-trace/, 'exception');

const rows = {};
for (const [file, faults] of Object.entries(JSON.parse(readFileSync(join(folder, 'planted.json'), 'utf8')))) {
  const server = [file.endsWith('.py') ? python : process.execPath, join(folder, file)];
  const destructive = mcptap('ls', '--json', '--', ...server).tools.filter(
    (tool) => tool.annotations?.destructiveHint,
  );
  const flags = [
    '--json',
    '--seed',
    '1',
    '--allow-tool-calls',
    ...destructive.flatMap(({ name }) => ['--allow-tool', name]),
  ];
  const began = performance.now();
  const { findings, calls } = mcptap('fuzz', ...flags, '--', ...server);
  const seconds = Math.round((performance.now() - began) / 1000);
  const others = findings.map(({ subject, rule }) => `${subject} ${kindOf(rule)}`);
  const missed = faults.filter(({ tool, kind }) => {
    const index = others.indexOf(`${tool} ${kindOf(kind)}`);
    if (index >= 0) others.splice(index, 1);
    return index < 0;
  });
  for (const { tool, about } of missed) console.log(`${file} missed in ${tool}: ${about}`);
  rows[file] = {
    planted: faults.length,
    found: faults.length - missed.length,
    'other findings': others.length,
    calls,
    seconds,
    'on the sound twin': mcptap('fuzz', ...flags, '--', ...server, '--sound').findings.length,
  };
}
console.table(rows);
