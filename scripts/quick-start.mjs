// esbuild plugins that shorten the start of a command. `npm run bench start` measures it.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

/** What nearly every command needs. */
const CORE = ['run-command', 'with-client', 'run-proxy', 'answer-flags'].map((name) =>
  resolve(`src/cli/${name}.ts`),
);

/**
 * esbuild makes a chunk for each set of entry points that share code, which would have a command load 70 files.
 * Once every entry point of an earlier build reaches all of the core, the core is one chunk.
 */
export function oneCoreChunk({ outputs }) {
  const entries = Object.values(outputs).flatMap(({ entryPoint = '' }) =>
    /^src\/.*\.ts$/.test(entryPoint) ? [resolve(entryPoint)] : [],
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

/** The core imports functions of these, which most runs never call. Each is loaded by its first call. */
export const lazyBuiltins = {
  name: 'lazy-builtins',
  setup(build) {
    build.onResolve({ filter: /^node:(?:crypto|vm|util\/types|stream\/consumers)$/ }, ({ path, importer }) =>
      importer.startsWith(resolve('src')) ? { path, namespace: 'lazy' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => {
      const exported = Object.keys(process.getBuiltinModule(path)).map((name) => {
        const member = `process.getBuiltinModule('${path}').${name}`;
        const { value } = Object.getOwnPropertyDescriptor(process.getBuiltinModule(path), name);
        return typeof value === 'function' && /^[a-z]/.test(name)
          ? `export const ${name} = (...args) => ${member}(...args);`
          : `export const ${name} = /* @__PURE__ */ (() => ${member})();`;
      });
      return { contents: exported.join('\n') };
    });
  },
};

/** Leaves the imports of `entries`, by output name, to the build that has made them. */
export function builtElsewhere(entries) {
  const names = new Map(Object.entries(entries).map(([name, source]) => [resolve(source), name]));
  return {
    name: 'built-elsewhere',
    setup(build) {
      build.onResolve({ filter: /\.ts$/ }, ({ path, resolveDir }) => {
        const name = names.get(resolve(resolveDir, path));
        return name && { path: `./${name}.js`, external: true };
      });
    },
  };
}
