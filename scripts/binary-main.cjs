// The single executable starts here. Node's own require() gives it only built-in modules, so this loads the
// files of dist from the executable's assets, each when it is first needed.
'use strict';
const { join, posix } = require('node:path');
const { getAsset, getRawAsset } = require('node:sea');
const { compileFunction } = require('node:vm');

const modules = new Map();

function load(name) {
  if (!modules.has(name)) {
    const module = { exports: {} };
    modules.set(name, module);
    const filename = join(process.execPath, name);
    const requireHere = (id) => (id.startsWith('.') ? load(posix.join(name, '..', id)) : require(id));
    // build-binary.mjs compiled the cache with the same parameters. If V8 rejects it, it compiles the source.
    const run = compileFunction(getAsset(name, 'utf8'), ['exports', 'require', 'module', '__filename'], {
      filename,
      cachedData: new Uint8Array(getRawAsset(`${name}.cache`)),
    });
    run.call(module.exports, module.exports, requireHere, module, filename);
  }
  return modules.get(name).exports;
}

load('cli.js');
