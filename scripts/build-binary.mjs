// Makes one executable out of a built dist and the Node that runs this script, as a single executable application.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { parseArgs } from 'node:util';
import { compileFunction } from 'node:vm';
import { LICENCES_FILE, noticeOf } from './licences.mjs';
import { SBOM_FILE, withNode } from './sbom.mjs';

/** The command line and the pages. The rest of dist is the library. */
const SHIPPED = /^(?:cli\.js$|lib\/(?!chunks\/|types\/)[^/]+\/)/;
/** Where Node's licence is, seen from its folder: in its archives for Windows and for Unix, and in a Linux package. */
const NODE_LICENCES = ['LICENSE', '../LICENSE', '../share/doc/nodejs/LICENSE', '../share/doc/node/LICENSE'];
const POSTJECT = 'node_modules/postject/dist/cli.js';
/** These are the names that Node looks for in its own file. */
const POSTJECT_FLAGS = [
  '--sentinel-fuse=NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2',
  '--macho-segment-name=NODE_SEA',
];

const { values: options } = parseArgs({
  options: { out: { type: 'string', default: 'dist/bin' }, 'node-license': { type: 'string' } },
});
const target = join(options.out, process.platform === 'win32' ? 'mcptap.exe' : 'mcptap');

expectWholeNode();
const assets = { ...programFiles(), ...legalFiles() };
const scratch = fs.mkdtempSync(join(tmpdir(), 'mcptap-binary-'));
try {
  const draft = join(scratch, 'mcptap');
  fs.copyFileSync(process.execPath, draft);
  fs.chmodSync(draft, 0o755);
  // macOS runs no changed program that keeps its old signature, and on Arm none without one.
  if (process.platform === 'darwin') execFileSync('codesign', ['--remove-signature', draft]);
  runNode(POSTJECT, draft, 'NODE_SEA_BLOB', writeBlob(assets), ...POSTJECT_FLAGS);
  if (process.platform === 'darwin') execFileSync('codesign', ['--sign', '-', draft]);
  fs.mkdirSync(options.out, { recursive: true });
  fs.rmSync(target, { force: true });
  fs.copyFileSync(draft, target);
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
console.log(`Built ${target} with Node ${process.version}.`);

function stop(message) {
  console.error(message);
  process.exit(1);
}

function expectWholeNode() {
  const isShared = ([name, value]) => /^node_shared(?:_|$)/.test(name) && String(value) === 'true';
  if (Object.entries(process.config.variables).some(isShared))
    stop(
      `${process.execPath} needs shared libraries, so a copy would not run alone. Use Node from nodejs.org.`,
    );
}

function programFiles() {
  const names = fs
    .readdirSync('dist', { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative('dist', join(entry.parentPath, entry.name)).replaceAll(sep, '/'));
  const files = {};
  for (const name of names.filter((each) => SHIPPED.test(each) && !each.endsWith('.cache'))) {
    files[name] = fs.readFileSync(join('dist', name));
    if (name === 'cli.js' || name.endsWith('.cjs')) files[`${name}.cache`] = codeCacheOf(files[name]);
  }
  return files;
}

/** Node's own compile cache serves only files on disk. */
function codeCacheOf(source) {
  const parameters = ['exports', 'require', 'module', '__filename'];
  return compileFunction(source.toString(), parameters, { produceCachedData: true }).cachedData;
}

function legalFiles() {
  const read = (path) => fs.readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
  const given = options['node-license'];
  const places = given ? [given] : NODE_LICENCES.map((path) => resolve(dirname(process.execPath), path));
  const terms = places
    .filter((path) => fs.existsSync(path))
    .map(read)
    .find((text) => text.startsWith('Node.js is licensed'));
  if (!terms) stop(`Node's licence is not at ${places.join(' or ')}. Name it with --node-license FILE.`);
  const node = { name: 'node', version: process.versions.node, license: 'MIT', terms: terms.trim() };
  return {
    [LICENCES_FILE]: read(join('dist', LICENCES_FILE)) + noticeOf(node),
    [SBOM_FILE]: JSON.stringify(withNode(JSON.parse(read(join('dist', SBOM_FILE)))), null, 2),
  };
}

/** Node takes assets only as files. */
function writeBlob(contents) {
  const paths = Object.entries(contents).map(([name, content], index) => {
    const path = join(scratch, `asset-${index}`);
    fs.writeFileSync(path, content);
    return [name, path];
  });
  const config = {
    main: 'scripts/binary-main.cjs',
    output: join(scratch, 'blob'),
    assets: Object.fromEntries(paths),
    disableExperimentalSEAWarning: true,
  };
  const configPath = join(scratch, 'config.json');
  fs.writeFileSync(configPath, JSON.stringify(config));
  runNode('--experimental-sea-config', configPath);
  return config.output;
}

/** Both tools warn when all is well, so their output is shown only if they fail. */
function runNode(...args) {
  execFileSync(process.execPath, args, { encoding: 'utf8', stdio: 'pipe' });
}
