// Installs what the table runs. Nothing that is installed is started here.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const CACHE = resolve('.cache/compatibility');
export const RESULTS = join(CACHE, 'results');

/** Each set of packages has a folder of its own, as under npx. A new version gets a new folder. */
export function folderOf(packages) {
  return join(CACHE, packages.join('+').replace(/[^\w.+-]/g, '_'));
}

export function installNpm(packages) {
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--save-exact', '--loglevel=error'];
  once(packages, (folder) => {
    mkdirSync(folder, { recursive: true });
    return spawnSync('npm', ['install', '--prefix', folder, ...flags, ...packages], { stdio: 'inherit' });
  });
}

export function installConda(packages) {
  const flags = [
    '--quiet',
    '--yes',
    '--skip-run-link-scripts',
    '--override-channels',
    '--channel',
    'conda-forge',
  ];
  once(packages, (folder) =>
    spawnSync('micromamba', ['create', '--prefix', folder, ...flags, ...packages], { stdio: 'inherit' }),
  );
}

function once(packages, install) {
  const folder = folderOf(packages);
  const marker = join(folder, '.installed');
  if (existsSync(marker)) return;
  console.error(`Installing ${packages.join(' ')}`);
  rmSync(folder, { recursive: true, force: true });
  const { status, error } = install(folder);
  if (status !== 0) throw new Error(`Could not install ${packages.join(' ')}. ${error?.message ?? ''}`);
  writeFileSync(marker, '');
}
