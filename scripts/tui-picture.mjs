// npm run picture: runs the built TUI in tmux against the official "everything" server, and draws its screen.
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { screenToSvg } from './screen-svg.mjs';
import { startTmux } from './tmux.mjs';

const [COLUMNS, ROWS] = [120, 29];
const PATIENCE_MS = 60_000;

const call = (tool, ...keys) => ['home', `/${tool}`, 'enter', 'enter', ...keys, 'enter', 'escape'];
const script = [
  ...call('echo', 'hello'),
  ...call('long', '"duration":0.03', 'comma', '"steps":1'),
  ...call('long', '"duration":0.12', 'comma', '"steps":2'),
  ...call('get-sum', '"two"'),
  ...call('structured'),
  ...call('get-sum', '2', 'tab', '40'),
  ...['home', 'j', 'j', 'j', 'j', 'j', 'j'],
];

const folder = mkdtempSync(join(tmpdir(), 'mcptap-'));
symlinkSync(resolve('dist/cli.js'), join(folder, 'mcptap'));
symlinkSync(
  resolve('node_modules/@modelcontextprotocol/server-everything/dist/index.js'),
  join(folder, 'server.js'),
);
const env = { PATH: process.env.PATH, HOME: folder, MCPTAP_HOME: folder };
const tmux = startTmux(folder, env, COLUMNS, ROWS + 1);
try {
  tmux.enter(`clear; ./mcptap tui 'node server.js' --script '${script}'`);
  const deadline = Date.now() + PATIENCE_MS;
  while (!/ 7\/\d+ .*2 and 40 is 42.*enter call {2}\/ filter/s.test(tmux.capture())) {
    if (Date.now() > deadline) throw new Error(`The script did not reach its end:\n${tmux.capture()}`);
    await sleep(100);
  }
  writeFileSync('docs/tui.svg', screenToSvg(tmux.capture('-e').split('\n').slice(0, ROWS), COLUMNS));
} finally {
  tmux.stop();
  rmSync(folder, { recursive: true, force: true });
}
