// Bundled into dist/cli.js. It is require() for the chunks of commands, with the bytecode that the build left for this Node.
const { readFileSync } = require('node:fs');
const { basename, join } = require('node:path');
const { Script } = require('node:vm');

const loaded = new Map();

const wrapped = (source) => `(function (module, exports, require, __filename) {${source}\n})`;
const bytecodePath = (path) => `${path}.${process.version}-${process.platform}-${process.arch}`;

function bytecodeOf(path) {
  try {
    return readFileSync(bytecodePath(path));
  } catch {
    // Without it the chunk is compiled, as any file is.
    return undefined;
  }
}

function load(specifier) {
  if (!specifier.startsWith('.')) return require(specifier);
  const filename = join(__dirname, 'lib', 'commands', basename(specifier));
  if (!loaded.has(filename)) {
    const module = { exports: {} };
    const script = new Script(wrapped(readFileSync(filename, 'latin1')), {
      filename,
      cachedData: bytecodeOf(filename),
    });
    loaded.set(filename, module);
    script.runInThisContext()(module, module.exports, load, filename);
  }
  return loaded.get(filename).exports;
}

module.exports = { load, wrapped, bytecodePath };
