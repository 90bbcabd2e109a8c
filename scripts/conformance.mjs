// Runs every scenario that a revision requires with the official runner: our client, then our server core.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { bundle } from './bundle.mjs';

const RUNNER = 'node_modules/@modelcontextprotocol/conformance';
const REVISIONS = ['2025-11-25', '2026-07-28'];
const BUILT = '.cache/conformance';

if (Number.parseInt(process.versions.node, 10) < 22) {
  console.error(`The official runner needs Node 22 or later, and this is ${process.version}.`);
  process.exit(2);
}

function runAll(role, target) {
  for (const revision of REVISIONS) {
    const scenarios = parse(readFileSync(`${RUNNER}/requirements/${revision}.yaml`, 'utf8'))[role];
    const failed = scenarios.filter((scenario) => {
      const args = [role, ...target, '--scenario', scenario, '--spec-version', revision];
      const { status, stdout, stderr } = spawnSync(process.execPath, [`${RUNNER}/dist/index.js`, ...args], {
        encoding: 'utf8',
      });
      // A scenario that ran no check, or only warned, has not passed.
      const hasPassed = status === 0 && /Passed: [1-9]\d*\/\d+, 0 failed, 0 warnings/.test(stdout + stderr);
      if (!hasPassed) console.error(`${scenario} failed for ${revision}:\n${stdout}${stderr}`);
      return !hasPassed;
    });
    console.log(
      `${revision}: ${scenarios.length - failed.length} of ${scenarios.length} required ${role} scenarios pass`,
    );
    if (failed.length > 0) process.exitCode = 1;
  }
}

const roles = process.argv.length > 2 ? process.argv.slice(2) : ['client', 'server'];
await bundle({ driver: 'test/conformance/driver.ts', server: 'test/conformance/server.ts' }, BUILT);
if (roles.includes('client')) runAll('client', ['--command', `"${process.execPath}" ${BUILT}/driver.js`]);
if (roles.includes('server')) {
  const server = spawn(process.execPath, [`${BUILT}/server.js`], { stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const [url] = await once(server.stdout, 'data');
    runAll('server', ['--url', String(url).trim()]);
  } finally {
    server.kill();
  }
}
