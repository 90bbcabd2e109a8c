import { isTelling, MAX_NAME_LENGTH, NAME_PARTS, type Name } from '../name-kind.ts';
import { findAssigned } from './assignments.ts';
import { findInSection } from './blocks.ts';
import { type Finder, lineBefore, matchAt, type NameInText, readAt, type Scan } from './finder.ts';
import { findInMarkup, findInPairAbove } from './markup.ts';
import { findNearby } from './nearby.ts';
import { isInPackedData } from './packed-data.ts';
import { findInColumn, findInInsert } from './tables.ts';
import { queryValue } from './urls.ts';

const NAME_REST = new RegExp(`[\\w.-]{0,${MAX_NAME_LENGTH}}`, 'y');
const NAME_CHARACTER = /[\w.-]/;
/** The end of an escape or a colour code is no part of the name behind it. */
const LEFT_OVER = /(?<=\\)[nrt]|(?<=\[[\d;]{0,12})\d{0,3}m|(?<=%)[\dA-F]{2}/y;
const SETS_STRING = /[ \t]*=[ \t]*["']/y;
const WORD_BEFORE = /(?<![\w.-])([A-Za-z]{2,20}) $/;

/** Finds each name that suggests a secret, and then the values that it may be the name of. */
export const namedValueFinder: Finder = {
  triggers: NAME_PARTS,
  find(scan, triggerStart, triggerEnd) {
    const { text } = scan;
    let start = triggerStart;
    while (triggerStart - start < MAX_NAME_LENGTH && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    start = Math.min(triggerStart, start + readAt(LEFT_OVER, text, start).length);
    // A trigger may end in the sign that follows its name.
    const from = NAME_CHARACTER.test(text.charAt(triggerEnd - 1)) ? triggerEnd : triggerEnd - 1;
    const end = from + readAt(NAME_REST, text, from).replace(/\.+$/, '').length;
    const spelling = text.slice(start, end);
    const name = readWithWordBefore(scan, spelling, start);
    if (!isTelling(name)) return end;
    const found = { name, spelling, start, end, before: lineBefore(text, start) };
    const isOurs = name.kind !== 'listed' && name.kind !== 'kept';
    if (isOurs && (isWorkingFolder(text, found) || isInPackedData(text, found))) return end;
    return Math.max(end, findValues(scan, found));
  },
};

/** A shell reads its working folder from `$PWD`, while PHP and PowerShell may set a variable of that name. */
function isWorkingFolder(text: string, { spelling, before, end }: NameInText): boolean {
  return /^(?:OLD)?PWD$/.test(spelling) && /\$\{?$/.test(before) && !matchAt(SETS_STRING, text, end);
}

/** In prose a name may have two words, as "API key" and "public key" do. */
function readWithWordBefore({ text, names }: Scan, spelling: string, start: number): Name {
  const alone = names.read(spelling.startsWith('-') ? spelling.replace(/^--?/, '') : spelling);
  if (spelling === '--key') return names.read('KEY');
  if (alone.kind === 'kept' || !/^(?:keys?|tokens?)$/i.test(spelling)) return alone;
  const word =
    text[start - 1] === ' ' ? WORD_BEFORE.exec(lineBefore(text, start).slice(-30))?.[1] : undefined;
  return word === undefined ? alone : names.read(`${word} ${spelling}`);
}

/** Returns how far the text has been read. */
function findValues(scan: Scan, found: NameInText): number {
  const { text } = scan;
  const { name, end, before } = found;
  if (text[end] === '=' && /(?:[?&#]|&amp;)$/.test(before) && !/^\s*#$/.test(before)) {
    const candidate = queryValue(text, end + 1, name);
    scan.candidates.push(candidate);
    return candidate.end;
  }
  if (findInMarkup(scan, found)) return end;
  const assigned = findAssigned(scan, found);
  if (assigned !== undefined) return assigned;
  findInPairAbove(scan, found);
  findInInsert(scan, found);
  findInSection(scan, found);
  findInColumn(scan, found);
  findNearby(scan, found, end);
  return end;
}
