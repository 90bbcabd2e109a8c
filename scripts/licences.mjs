import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(?:licen[cs]e|copying|notice)/i;
const RULE = '='.repeat(80);

/** Writes the licence of every package that has code in these esbuild results, which need a metafile. */
export function writeLicences(builds, path) {
  const inputs = builds
    .flatMap(({ metafile }) => Object.values(metafile.outputs))
    .flatMap((output) => Object.entries(output.inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0);
  const folders = new Set(inputs.flatMap(([input]) => PACKAGE_FOLDER.exec(input)?.[0] ?? []));
  const notices = [...new Set([...folders].map(noticeOf))].sort();
  writeFileSync(path, ['mcptap bundles these packages.\n', ...notices].join(`\n${RULE}\n`));
}

function noticeOf(folder) {
  const read = (file) => readFileSync(join(folder, file), 'utf8').replaceAll('\r\n', '\n').trim();
  const { name, version, license, author } = JSON.parse(read('package.json'));
  const files = readdirSync(folder).sort();
  const texts = files.filter((file) => LEGAL_FILE.test(file)).map(read);
  if (texts.length === 0) texts.push(declaredTerms(name, license, author));
  return `${name} ${version} (${license})\n\n${texts.join('\n\n')}\n`;
}

/** A package may name its licence without shipping it. MIT's terms are the same as ours; any other needs a person. */
function declaredTerms(name, license, author) {
  if (license !== 'MIT' || !author)
    throw new Error(`${name} is bundled, but has no licence text to ship with it.`);
  const ours = readFileSync('LICENSE', 'utf8');
  const terms = ours.slice(ours.indexOf('Permission is hereby granted')).trim();
  return `The package has no licence file. It declares the MIT licence and the author ${author.name ?? author}.\n\n${terms}`;
}
