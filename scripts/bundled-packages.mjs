import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(?:licen[cs]e|copying|notice)/i;

/** Every package that has code in these esbuild results, which need a metafile, as `{name, version, license, terms}`. */
export function bundledPackages(builds) {
  const inputs = builds
    .flatMap(({ metafile }) => Object.values(metafile.outputs))
    .flatMap((output) => Object.entries(output.inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0);
  const folders = new Set(inputs.flatMap(([input]) => PACKAGE_FOLDER.exec(input)?.[0] ?? []));
  // One version may be installed in several folders.
  const packages = new Map([...folders].map(packageIn).map((each) => [`${each.name} ${each.version}`, each]));
  return [...packages.keys()].sort().map((key) => packages.get(key));
}

function packageIn(folder) {
  const read = (file) => readFileSync(join(folder, file), 'utf8').replaceAll('\r\n', '\n').trim();
  const { name, version, license, author } = JSON.parse(read('package.json'));
  const files = readdirSync(folder).sort();
  const texts = files.filter((file) => LEGAL_FILE.test(file)).map(read);
  return { name, version, license, terms: texts.join('\n\n') || declaredTerms(name, license, author) };
}

/** A package may name its licence without shipping it. MIT's terms are the same as ours; any other needs a person. */
function declaredTerms(name, license, author) {
  if (license !== 'MIT' || !author)
    throw new Error(`${name} is bundled, but has no licence text to ship with it.`);
  const ours = readFileSync('LICENSE', 'utf8');
  const terms = ours.slice(ours.indexOf('Permission is hereby granted')).trim();
  return `The package has no licence file. It declares the MIT licence and the author ${author.name ?? author}.\n\n${terms}`;
}
