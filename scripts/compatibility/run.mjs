// Runs the installed servers through mcptap, and saves what it printed. compatibility.mjs starts it under unshare.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, copyFileSync, mkdirSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { networkInterfaces, tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { folderOf, RESULTS } from './install.mjs';
import { chosenServers, NODE } from './servers.mjs';

const CLI = resolve('dist/cli.js');
const WAIT_SECONDS = 90;

requireNewNamespace();
execFileSync('ip', ['link', 'set', 'lo', 'up']);
mkdirSync(RESULTS, { recursive: true });
for (const server of chosenServers(process.argv.slice(2))) {
  const home = mkdtempSync(join(tmpdir(), 'mcptap-compatibility-'));
  try {
    const results = await tryServer(server, home);
    writeFileSync(join(RESULTS, `${server.id}.json`), JSON.stringify(results, null, 2));
    const codes = Object.entries(results).map(([command, { exitCode }]) => `${command} ${exitCode}`);
    console.error(`${server.id}: ${codes.join(', ')}`);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

/** Only in a new namespace is every interface down, loopback too. A machine with loopback alone may have a proxy on it. */
function requireNewNamespace() {
  if (process.platform === 'linux' && Object.keys(networkInterfaces()).length === 0) return;
  console.error('These servers run only in a new network namespace. Use npm run compatibility.');
  process.exit(2);
}

async function tryServer(server, home) {
  const PATH = [join(folderOf(NODE), 'bin'), '/usr/bin', '/bin'].join(delimiter);
  const options = { cwd: home, env: { PATH, HOME: home, TMPDIR: home, ...server.env } };
  const [program, ...args] = [...commandOf(server), ...server.args];
  if (!server.url) return tryTarget(['--', program, ...args], options);

  const log = openSync(join(RESULTS, `${server.id}.log`), 'w');
  const child = spawn(program, args, { ...options, stdio: ['ignore', log, log] });
  closeSync(log);
  const exited = once(child, 'exit');
  try {
    await waitForPort(new URL(server.url), child);
    return tryTarget([server.url], options);
  } finally {
    child.kill('SIGKILL');
    await exited;
  }
}

function commandOf({ npm, conda, bin, sample }) {
  const folder = folderOf(npm ?? conda);
  if (bin) return [join(folder, 'node_modules/.bin', bin)];
  // From there, its imports find the pinned framework and not the project's.
  const copy = join(folder, sample);
  copyFileSync(new URL(`samples/${sample}`, import.meta.url), copy);
  return [npm ? 'node' : join(folder, 'bin/python'), copy];
}

function tryTarget(target, options) {
  const mcptap = (command) => {
    const args = [CLI, command, '--json', '--timeout', String(WAIT_SECONDS), ...target];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      ...options,
      encoding: 'utf8',
      maxBuffer: 2 ** 26,
      timeout: 10 * WAIT_SECONDS * 1000,
    });
    return { exitCode: status, output: stdout ? JSON.parse(stdout) : null, stderr };
  };
  return { ls: mcptap('ls'), check: mcptap('check'), lint: mcptap('lint') };
}

/** If the port never opens, mcptap's own failure goes into the results. */
async function waitForPort({ hostname, port }, child) {
  for (let second = 0; second < WAIT_SECONDS && child.exitCode === null; second++) {
    const socket = connect(Number(port), hostname);
    const isOpen = await once(socket, 'connect').catch(() => false);
    socket.destroy();
    if (isOpen) return;
    await sleep(1000);
  }
}
