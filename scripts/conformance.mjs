// Drives our client with the official runner, through every client scenario that a revision requires.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { bundle } from './bundle.mjs';

const RUNNER = 'node_modules/@modelcontextprotocol/conformance';
const REVISIONS = ['2025-11-25', '2026-07-28'];

if (Number.parseInt(process.versions.node, 10) < 22) {
  console.error(`The official runner needs Node 22 or later, and this is ${process.version}.`);
  process.exit(2);
}

await bundle({ driver: 'test/conformance/driver.ts' }, '.cache/conformance');
const command = `"${process.execPath}" .cache/conformance/driver.js`;
for (const revision of REVISIONS) {
  const scenarios = parse(readFileSync(`${RUNNER}/requirements/${revision}.yaml`, 'utf8')).client;
  const failed = scenarios.filter((scenario) => {
    const args = ['client', '--command', command, '--scenario', scenario, '--spec-version', revision];
    const { status, stdout, stderr } = spawnSync(process.execPath, [`${RUNNER}/dist/index.js`, ...args], {
      encoding: 'utf8',
    });
    if (status !== 0) console.error(`${scenario} failed for ${revision}:\n${stdout}${stderr}`);
    return status !== 0;
  });
  console.log(
    `${revision}: ${scenarios.length - failed.length} of ${scenarios.length} required client scenarios pass`,
  );
  if (failed.length > 0) process.exitCode = 1;
}
