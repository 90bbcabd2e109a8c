// Node 20 has no compile cache, and compiling the core chunk would be a fifth of a short command's time.
// So the build leaves that chunk's compiled code beside it, for the kind of Node that ran the build.
'use strict';
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { Script } = require('node:vm');

const cachePathOf = (path) => `${path}.${process.platform}-${process.arch}-${process.versions.v8}.cache`;

/** If V8 rejects the cache, as under other flags, it compiles the source. */
function compile(filename, cachedData) {
  const source = `(function (require, module, exports, __filename) {${readFileSync(filename, 'utf8')}\n})`;
  return new Script(source, { filename, cachedData });
}

/** V8 compiles a function at its first call, unless it is told to compile them all. */
exports.writeCodeCache = (path) => {
  const { setFlagsFromString } = require('node:v8');
  setFlagsFromString('--no-lazy');
  const script = compile(path);
  setFlagsFromString('--lazy');
  writeFileSync(cachePathOf(path), script.createCachedData());
};

/** `loaders` is `require.extensions`. */
exports.useCodeCaches = (loaders) => {
  const loadSource = loaders['.js'];
  loaders['.cjs'] = (module, path) => {
    if (!existsSync(cachePathOf(path))) return loadSource(module, path);
    const run = compile(path, readFileSync(cachePathOf(path))).runInThisContext();
    return run((id) => module.require(id), module, module.exports, path);
  };
};
