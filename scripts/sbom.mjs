// The CycloneDX list of what is bundled. It has no time or serial number, so the same sources give the same file.
import { readFileSync } from 'node:fs';

export const SBOM_FILE = 'mcptap.cdx.json';
/** CycloneDX takes only SPDX's own ids, and some packages declare others, such as BSD. */
const SPDX_ID = /^(?:MIT|MIT-0|ISC|0BSD|BSD-[23]-Clause|Apache-2\.0|BlueOak-1\.0\.0|CC0-1\.0|Python-2\.0)$/;

export function sbomOf(packages) {
  const mcptap = { ...npmComponent(JSON.parse(readFileSync('package.json', 'utf8'))), type: 'application' };
  const empty = {
    $schema: 'http://cyclonedx.org/schema/bom-1.6.schema.json',
    bomFormat: 'CycloneDX',
    specVersion: '1.6',
    version: 1,
    metadata: { component: mcptap },
    components: [],
  };
  return withComponents(empty, packages.map(npmComponent));
}

/** Adds the running Node, whose version also settles those of the libraries in it, such as OpenSSL. */
export function withNode(sbom) {
  const { node, ...libraries } = process.versions;
  const purl = `pkg:generic/node@${node}`;
  const component = {
    type: 'platform',
    'bom-ref': purl,
    name: 'node',
    version: node,
    purl,
    // Vulnerability databases know Node by this name.
    cpe: `cpe:2.3:a:nodejs:node.js:${node}:*:*:*:*:*:*:*`,
    licenses: [licenceOf('MIT')],
    components: Object.entries(libraries)
      // These two number interfaces.
      .filter(([name, version]) => version && name !== 'modules' && name !== 'napi')
      .map(([name, version]) => ({ type: 'library', name, version })),
  };
  return withComponents(sbom, [component]);
}

function withComponents(sbom, added) {
  const components = [...sbom.components, ...added];
  const dependsOn = components.map((each) => each['bom-ref']);
  return { ...sbom, components, dependencies: [{ ref: sbom.metadata.component['bom-ref'], dependsOn }] };
}

function npmComponent({ name, version, license }) {
  const purl = `pkg:npm/${name.replace('@', '%40')}@${encodeURIComponent(version)}`;
  return { type: 'library', 'bom-ref': purl, name, version, purl, licenses: license && [licenceOf(license)] };
}

function licenceOf(declared) {
  if (/ (?:AND|OR|WITH) /.test(declared)) return { expression: declared };
  return { license: SPDX_ID.test(declared) ? { id: declared } : { name: declared } };
}
