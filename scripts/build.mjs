import { rmSync, writeFileSync } from 'node:fs';
import { buildCli } from './build-cli.mjs';
import { buildDashboard } from './build-dashboard.mjs';
import { bundle, COMMON_JS } from './bundle.mjs';
import { bundledPackages } from './bundled-packages.mjs';
import { writeDeclarations } from './declarations.mjs';
import { LICENCES_FILE, licencesOf } from './licences.mjs';
import { SBOM_FILE, sbomOf } from './sbom.mjs';

const LIBRARY = {
  action: 'src/ui/cli/action-main.ts',
  index: 'src/ui/library/index.ts',
  testing: 'src/ui/library/testing.ts',
  'mock-thread': 'src/ui/library/testing/thread-main.ts',
  'mock-relay': 'src/ui/library/testing/relay-main.ts',
};

rmSync('dist', { recursive: true, force: true });
const builds = await Promise.all([
  buildCli(),
  bundle(LIBRARY, 'dist/lib'),
  // Jest's own require() cannot load an ES module.
  bundle({ testing: LIBRARY.testing }, 'dist/lib', {
    ...COMMON_JS,
    splitting: false,
    outExtension: { '.js': '.cjs' },
  }),
  buildDashboard('dist/lib/dashboard'),
]);
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
writeFileSync('dist/lib/package.json', '{ "type": "module" }\n');
writeDeclarations(['index', 'testing'], 'dist/lib/types');
const packages = bundledPackages(builds.flat());
writeFileSync(`dist/${LICENCES_FILE}`, licencesOf(packages));
writeFileSync(`dist/${SBOM_FILE}`, `${JSON.stringify(sbomOf(packages), null, 2)}\n`);
