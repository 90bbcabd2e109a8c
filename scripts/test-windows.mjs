// Runs test/windows with Node for Windows: this very Node on Windows, and elsewhere conda-forge's under Wine.
// Arguments go to Node's test runner, such as --test-name-pattern=attach.
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const NODE_FOLDER = resolve('.cache/node22-windows');
const MAX_MINUTES = 10;
const TESTS = ['--test-reporter=spec', ...process.argv.slice(2), 'test/windows/windows.mjs'];

process.exitCode =
  process.platform === 'win32'
    ? (spawnSync(process.execPath, TESTS, { stdio: 'inherit' }).status ?? 1)
    : underWine();

function underWine() {
  if (spawnSync('wine', ['--version']).error)
    return stop('Install Wine. On Debian: apt-get install wine wine64');
  const node = join(NODE_FOLDER, 'node.exe');
  const install = [
    'create',
    '-qy',
    '--platform',
    'win-64',
    '-p',
    NODE_FOLDER,
    '-c',
    'conda-forge',
    'nodejs=22',
  ];
  if (!existsSync(node) && spawnSync('micromamba', install, { stdio: 'inherit' }).status !== 0)
    return stop(`Install micromamba, or put Node 22 for Windows in ${NODE_FOLDER}.`);

  const scratch = mkdtempSync(join(tmpdir(), 'mcptap-wine-'));
  const env = {
    PATH: process.env.PATH,
    // Wine links its Desktop and Documents to the home.
    HOME: scratch,
    WINEPREFIX: join(scratch, 'prefix'),
    WINEDEBUG: '-all',
    // Otherwise it offers to download .NET and a browser, and writes menu entries.
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
    // Wine encodes the names of files by the locale.
    LC_ALL: 'C.UTF-8',
  };
  // Node for Windows cannot open a Unix pipe, so its output goes through a file.
  const logPath = join(scratch, 'log');
  const log = openSync(logPath, 'a');
  const [program, ...ownArgs] = wineCommand();
  const options = { env, stdio: ['ignore', log, log], timeout: MAX_MINUTES * 60_000 };
  const wine = (...args) => spawnSync(program, [...ownArgs, ...args], options).status ?? 1;
  // Ctrl-C ends Wine, and the prefix, which is large, is still removed.
  process.on('SIGINT', () => {});
  try {
    // Node refuses to start on the Windows 7 that Wine 8 poses as.
    return wine('winecfg', '-v', 'win10') || wine(node, ...TESTS);
  } finally {
    // These end the processes of this prefix only, and wait for that.
    for (const flag of ['--kill', '--wait']) spawnSync('wineserver', [flag], { env });
    closeSync(log);
    process.stdout.write(readFileSync(logPath));
    rmSync(scratch, { recursive: true, force: true });
  }
}

/**
 * In about one start of 2,000, Linux puts the heap of Debian's Wine on a page that Windows needs, and the start fails.
 * `setarch -R` keeps the heap in one place, but some containers forbid it.
 */
function wineCommand() {
  if (spawnSync('setarch', ['-R', 'true']).status === 0) return ['setarch', '-R', 'wine'];
  console.error('setarch -R does not work here, so a test may fail by chance with "spawn UNKNOWN".');
  return ['wine'];
}

function stop(message) {
  console.error(message);
  return 1;
}
