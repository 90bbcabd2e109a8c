import { readFileSync } from 'node:fs';

export const LICENCES_FILE = 'THIRD-PARTY-LICENSES.txt';
const RULE = '='.repeat(80);

/** mcptap's own licence comes first, since the single executable has no other place for it. */
export function licencesOf(packages) {
  const ours = readFileSync('LICENSE', 'utf8');
  return [`${ours}\nmcptap bundles the software below.\n`, ...packages.map(noticeOf)].join('');
}

export function noticeOf({ name, version, license, terms }) {
  return `\n${RULE}\n${name} ${version} (${license})\n\n${terms}\n`;
}
