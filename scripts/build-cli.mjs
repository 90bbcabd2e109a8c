// The command line is CommonJS, because Node's loader of ES modules would slow every start (`npm run bench start`).
// dist/cli.js prints the help by itself, and loads the chunks of a command for anything else.
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import Module from 'node:module';
import { basename, resolve } from 'node:path';
import { transform } from 'esbuild';
import { bundle, COMMON_JS } from './bundle.mjs';
import { writeCodeCache } from './code-cache.cjs';

const CHUNK_FOLDER = 'lib/commands';
/** What cli.js loads on demand. */
const ENTRIES = { commands: 'src/ui/cli/run-command.ts', zh: 'src/core/locales/zh/terminal.ts' };
/** What nearly every command needs, and a call through a session, which scripts make many of. */
const CORE = [
  'ui/cli/run-command',
  'ui/cli/client-flags',
  'ui/cli/answer-flags',
  'ui/view/catalog-view',
  'app/operations/ls',
  'ui/cli/client-verb',
  'app/operations/call',
  'app/sessions/session-server',
  'net/transport/session/session-link',
];
/** The core requires this package on first use. esbuild splits only at import(), so it gets its own file here. */
const SNIFFER = 'encoding-sniffer';
const IMPORT_AS_REQUIRE = { 'dynamic-import': false };
const ONE_FILE = { format: 'cjs', splitting: false, banner: {}, supported: IMPORT_AS_REQUIRE };

export async function buildCli() {
  const folder = `dist/${CHUNK_FOLDER}`;
  const chunks = await buildChunks(folder);
  const sniffer = await bundle({ [SNIFFER]: SNIFFER }, folder, {
    ...ONE_FILE,
    outExtension: { '.js': '.cjs' },
  });
  const main = await bundle({ cli: 'src/ui/cli/main.ts' }, 'dist', {
    ...ONE_FILE,
    plugins: [entriesAsChunks],
    inject: ['scripts/use-code-cache.mjs'],
  });
  chmodSync('dist/cli.js', 0o755);
  return [chunks, sniffer, main];
}

/** esbuild splits only ES modules, so the chunks become CommonJS afterwards. */
async function buildChunks(folder) {
  const options = { write: false, banner: {}, chunkNames: '[name]-[hash]', outExtension: { '.js': '.cjs' } };
  const { metafile } = await bundle(ENTRIES, folder, options);
  const chunks = await bundle(ENTRIES, folder, {
    ...options,
    plugins: [oneCoreChunk(metafile), snifferAsFile],
  });
  mkdirSync(folder, { recursive: true });
  await Promise.all(chunks.outputFiles.map(writeAsCommonJs));
  const [core] = Object.entries(chunks.metafile.outputs).find(
    ([, { inputs }]) => `src/${CORE[0]}.ts` in inputs,
  );
  if (!Module.enableCompileCache) writeCodeCache(core);
  return chunks;
}

async function writeAsCommonJs({ path, text }) {
  const isShared = basename(path).startsWith('chunk-');
  const { code } = await transform(withChunksRequired(isShared ? withPlainExports(text) : text), {
    ...COMMON_JS,
    banner: text.includes('import.meta.url') ? COMMON_JS.banner.js : `'use strict';`,
    supported: IMPORT_AS_REQUIRE,
    // Node reads shorter code faster. Names are kept for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 400,
    logLevel: 'error',
  });
  writeFileSync(path, code);
}

/**
 * esbuild would read an imported name through two getters at each use, which costs a tenth of the time in a hot loop.
 * Here it is read once, so no module may export a variable that it assigns again.
 */
function withChunksRequired(text) {
  return text.replace(
    /^import (\{[^}]*\}) from ("\.\/chunk-\w+\.cjs");$/gm,
    (_, names, chunk) => `const ${names.replaceAll(' as ', ': ')} = require(${chunk});`,
  );
}

/** esbuild would define two getters for each of the core's hundreds of exports. */
function withPlainExports(text) {
  return text.replace(
    /^export (\{[^}]*\});$/m,
    (_, names) => `module.exports = ${names.replace(/([\w$]+) as ([\w$]+)/g, '$2: $1')};`,
  );
}

/**
 * esbuild makes a chunk for each set of entry points that share code, which would have a command load 70 files.
 * Once every entry point of an earlier build imports all of the core, the core is one chunk.
 */
function oneCoreChunk({ outputs }) {
  const entries = Object.values(outputs).flatMap(({ entryPoint = '' }) =>
    /^src\/.*\.ts$/.test(entryPoint) ? [resolve(entryPoint)] : [],
  );
  const imports = CORE.map((name) => `import ${JSON.stringify(resolve(`src/${name}.ts`))};`).join('');
  return {
    name: 'one-core-chunk',
    setup(build) {
      build.onLoad({ filter: /\.ts$/ }, ({ path }) =>
        entries.includes(path) ? { contents: readFileSync(path, 'utf8') + imports, loader: 'ts' } : undefined,
      );
    },
  };
}

/** Points cli.js at the chunks, so that their code is not bundled into it as well. */
const entriesAsChunks = {
  name: 'entries-as-chunks',
  setup(build) {
    const names = new Map(Object.entries(ENTRIES).map(([name, source]) => [resolve(source), name]));
    build.onResolve({ filter: /\.ts$/ }, ({ path, resolveDir }) => {
      const name = names.get(resolve(resolveDir, path));
      return name && { path: `./${CHUNK_FOLDER}/${name}.cjs`, external: true };
    });
  },
};

const snifferAsFile = {
  name: 'sniffer-as-file',
  setup(build) {
    build.onResolve({ filter: new RegExp(`^${SNIFFER}$`) }, () => ({
      path: `./${SNIFFER}.cjs`,
      external: true,
    }));
  },
};
