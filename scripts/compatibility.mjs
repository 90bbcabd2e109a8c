// Runs published servers through ls, check and lint, and writes docs/compatibility.md.
// Arguments choose servers by part of their name. The page is then left as it is.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installConda, installNpm, RESULTS } from './compatibility/install.mjs';
import { page } from './compatibility/page.mjs';
import { chosenServers, NODE } from './compatibility/servers.mjs';

// Some of the servers report home. The PID namespace ends whatever they leave running.
const NAMESPACES = ['--map-root-user', '--net', '--pid', '--mount-proc', '--kill-child'];

const words = process.argv.slice(2);
const servers = chosenServers(words);
if (servers.length === 0) stop('No server has such a name. See scripts/compatibility/servers.mjs.');
if (isolated('ip', 'link', 'set', 'lo', 'up') !== 0)
  stop('The servers run only in a network namespace. That needs Linux with user namespaces, unshare and ip.');

installConda(NODE);
for (const { npm, conda } of servers) {
  if (npm) installNpm(npm);
  else installConda(conda);
}
if (isolated(process.execPath, 'scripts/compatibility/run.mjs', ...words) !== 0)
  stop('The run did not finish.');

const rows = servers.map((server) => ({
  ...server,
  results: JSON.parse(readFileSync(join(RESULTS, `${server.id}.json`), 'utf8')),
}));
console.error(`What mcptap printed is in ${RESULTS}.`);
const unjudged = rows.filter(({ results: { ls, check, lint } }) => {
  return ls.exitCode !== 0 || !check.output?.findings || !lint.output?.findings;
});
if (unjudged.length > 0) stop(`No listing or no verdict for ${unjudged.map(({ id }) => id).join(', ')}.`);
if (words.length === 0) writeFileSync('docs/compatibility.md', page(rows));

function isolated(...command) {
  return spawnSync('unshare', [...NAMESPACES, ...command], { stdio: 'inherit' }).status;
}

function stop(message) {
  console.error(message);
  process.exit(1);
}
