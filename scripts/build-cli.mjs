// The command line is built for a quick start, which `npm run bench start` measures. dist/cli.js is one small
// CommonJS file that can print the help, because Node's loader of ES modules alone takes a fifth of an empty start.
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { transform } from 'esbuild';
import { bundle, COMMON_JS } from './bundle.mjs';
import { bytecodePath, wrapped } from './chunk-loader.cjs';

const CHUNKS = 'dist/lib/commands';
/** What cli.js loads for anything but the help. */
const ENTRIES = {
  early: 'src/cli/early-start.ts',
  commands: 'src/cli/run-command.ts',
  zh: 'src/locales/zh/terminal.ts',
};
/** What nearly every command needs. */
const CORE = ['cli/run-command', 'cli/with-client', 'cli/answer-flags', 'view/catalog-view'].map((name) =>
  resolve(`src/${name}.ts`),
);
/** The commands that are started often, and by clients. Their code is compiled ahead. */
const HOT = /^src\/cli\/(?:early-start|run-command|commands\/(?:ls|call|watch|record|mock))\.ts$/;

export async function buildCli() {
  const options = { write: false, banner: {}, chunkNames: '[name]-[hash]', outExtension: { '.js': '.cjs' } };
  const { metafile } = await bundle(ENTRIES, CHUNKS, options);
  const chunks = await bundle(ENTRIES, CHUNKS, { ...options, plugins: [oneCoreChunk(metafile), lazyCrypto] });
  mkdirSync(CHUNKS, { recursive: true });
  // esbuild splits only ES modules, so the chunks become CommonJS afterwards.
  const convert = async ({ path, text }) => {
    const banner = text.includes('import.meta.url') ? COMMON_JS.banner.js : `'use strict';`;
    const { code } = await transform(withPlainExports(text), {
      ...COMMON_JS,
      banner,
      logLevel: 'error',
      supported: { 'dynamic-import': false },
    });
    writeFileSync(
      path,
      code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    );
  };
  await Promise.all(chunks.outputFiles.map(convert));
  for (const path of hotChunks(chunks.metafile)) writeBytecode(path);
  await bundle({ cli: 'src/cli/main.ts' }, 'dist', {
    format: 'cjs',
    splitting: false,
    banner: {},
    plugins: [loadedAsChunks],
  });
  chmodSync('dist/cli.js', 0o755);
  return chunks;
}

/**
 * esbuild makes a chunk for each set of entry points that share code, which would have a command load 70 files.
 * Once every entry point of an earlier build reaches all of the core, the core is one chunk, apart from the little that
 * starts a server early.
 */
function oneCoreChunk({ outputs }) {
  const entries = Object.values(outputs).flatMap(({ entryPoint = '' }) =>
    /^src\/.*\.ts$/.test(entryPoint) && entryPoint !== ENTRIES.early ? [resolve(entryPoint)] : [],
  );
  const imports = CORE.map((module) => `import ${JSON.stringify(module)};`).join('');
  return {
    name: 'one-core-chunk',
    setup(build) {
      build.onLoad({ filter: /\.ts$/ }, ({ path }) =>
        entries.includes(path) ? { contents: readFileSync(path, 'utf8') + imports, loader: 'ts' } : undefined,
      );
    },
  };
}

/** The core imports functions of node:crypto, which is slow to load and which most runs never call. A class cannot be wrapped so. */
const lazyCrypto = {
  name: 'lazy-crypto',
  setup(build) {
    build.onResolve({ filter: /^node:crypto$/ }, ({ path, importer }) =>
      importer.startsWith(resolve('src/trace')) ? { path, namespace: 'lazy' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: Object.keys(process.getBuiltinModule(path))
        .filter((name) => /^[a-z]/.test(name))
        .map(
          (name) =>
            `export const ${name} = (...args) => process.getBuiltinModule('${path}').${name}(...args);`,
        )
        .join('\n'),
    }));
  },
};

const loadedAsChunks = {
  name: 'loaded-as-chunks',
  setup(build) {
    const names = new Map(Object.entries(ENTRIES).map(([name, source]) => [resolve(source), name]));
    build.onResolve({ filter: /\.ts$/ }, ({ path, resolveDir }) => {
      const name = names.get(resolve(resolveDir, path));
      return name && { path: name, namespace: 'chunk' };
    });
    build.onLoad({ filter: /./, namespace: 'chunk' }, ({ path }) => ({
      contents: `module.exports = require('./chunk-loader.cjs').load('./${path}.cjs');`,
      resolveDir: resolve('scripts'),
    }));
  },
};

/** Defining a getter for each of the core's hundreds of exports is slow. Only a wrapped module assigns to one later. */
function withPlainExports(text) {
  if (text.includes('__esm(')) return text;
  return text.replace(
    /^export \{([^}]*)\};$/m,
    (_, names) => `module.exports = { __esModule: true, ${names.replace(/(\S+) as (\w+)/g, '$2: $1')} };`,
  );
}

function hotChunks({ outputs }) {
  const paths = new Set(Object.keys(outputs).filter((path) => HOT.test(outputs[path].entryPoint ?? '')));
  for (const path of paths)
    for (const each of outputs[path].imports)
      if (each.kind === 'import-statement' && !each.external) paths.add(each.path);
  return [...paths].map((path) => join(CHUNKS, basename(path)));
}

/** Every function is compiled, not only those that run at once. V8 takes the result only under its usual flags. */
function writeBytecode(path) {
  setFlagsFromString('--no-lazy');
  const script = new Script(wrapped(readFileSync(path, 'latin1')));
  setFlagsFromString('--lazy');
  writeFileSync(bytecodePath(path), script.createCachedData());
}
