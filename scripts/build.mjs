import { chmodSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: { cli: 'src/cli/main.ts' },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  // The ES builds come first: some UMD builds load their parts in ways that a bundler cannot follow.
  mainFields: ['module', 'main'],
  // Bundled CommonJS packages still call require() for Node's own modules.
  banner: { js: 'const require = process.getBuiltinModule;' },
  logLevel: 'warning',
});
chmodSync('dist/cli.js', 0o755);
