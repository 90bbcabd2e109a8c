import { looksGenerated, looksIrregular, shareOfWords } from '../../redaction/generated.ts';
import { labelsAnId, namesAnId, rarityOf, wordsOf } from '../id-evidence.ts';

/** Fewer than `namesAnId` takes, since a `key`, a `number` or a `url` is as often the answer itself. */
const ID_WORDS = new Set(['id', 'uid', 'uuid', 'guid', 'pid', 'pk', 'etag', 'nonce']);
const MAKING_WORDS = new Set(
  'create new open start insert post submit place send add register launch upload book schedule'.split(' '),
);
const CHECKSUM = /checksum|digest|md5|sha-?\d|crc/i;
const KIND_PREFIX = /^[a-z]{2,}[-_]/;
/** As in job-1767225600000-k3x9q. */
const EPOCH_INSIDE = /(?<!\d)[1-3]\d{12}(?!\d)/;
const DIGITS = /^\d+$/;
/** An id of 64 bits. Few amounts are that long, and those mostly say what they are. */
const SNOWFLAKE = /^\d{18,20}$/;
const AMOUNT_WORDS = new Set('amount balance wei supply total sum product price value result'.split(' '));
/** What is longer is content. */
const MAX_LENGTH = 1000;
const MIN_BARE_RANDOM_LENGTH = 7;
const MIN_RANDOM_SUFFIX_LENGTH = 4;

/** Where a value stands. */
export interface Place {
  /** Its key, or the word before it in a text. */
  readonly label: string;
  readonly tool: string;
}

export function isIdLabel(label: string): boolean {
  return ID_WORDS.has(wordsOf(label).at(-1) ?? '');
}

/** Whether two different words look like ids that a server made up for the same thing in two runs. */
export function lookLikeNewIds(before: string, after: string, { label, tool }: Place): boolean {
  if (before.length > MAX_LENGTH) return false;
  // A checksum looks random, but the same input must give the same one.
  if (CHECKSUM.test(`${label} ${tool}`) || wordsOf(tool).includes('hash')) return false;
  const isMade = wordsOf(tool).some((word) => MAKING_WORDS.has(word));
  // As in "Created issue 7". A plural, or what `add_stock` calls stock, is an amount.
  const isNamedByKind = isMade && !label.endsWith('s') && labelsAnId(label, tool);
  if (DIGITS.test(before) && DIGITS.test(after)) {
    if (isIdLabel(label) || label === '#') return true;
    if (SNOWFLAKE.test(before) && !wordsOf(label).some((word) => AMOUNT_WORDS.has(word))) return true;
    return isNamedByKind && !wordsOf(tool).includes('add');
  }
  const [oldKind, newKind] = [before, after].map((word) => KIND_PREFIX.exec(word)?.[0]);
  if (oldKind && newKind && oldKind !== newKind) return false;
  const either = (test: (word: string) => boolean): boolean => test(before) || test(after);
  if (isIdLabel(label) || isNamedByKind) return either(mayBeId);
  if (Math.abs(before.length - after.length) > 2) return false;
  if (either(looksGenerated) || haveRandomEnds(before, after)) return true;
  if (EPOCH_INSIDE.test(before) && EPOCH_INSIDE.test(after)) return true;
  return (isMade || namesAnId(label)) && either((word) => rarityOf(word) === 'unique');
}

/** Anything but a plain word, a version, or the name of a standard. */
function mayBeId(word: string): boolean {
  if (looksIrregular(word)) return true;
  return /\d/.test(word)
    ? rarityOf(word) !== 'common'
    : /^[a-z]{6,}$/i.test(word) && shareOfWords(word) === 0;
}

/** As in i-7f3b and i-09ce, or in two short commit hashes. */
function haveRandomEnds(before: string, after: string): boolean {
  const prefix = /^.*[-_]/.exec(before)?.[0] ?? '';
  const ends = [before, after].map((word) => word.slice(prefix.length));
  const least = prefix ? MIN_RANDOM_SUFFIX_LENGTH : MIN_BARE_RANDOM_LENGTH;
  if (!after.startsWith(prefix) || ends.some((end) => end.length < least)) return false;
  const isHex = ends.every((end) => /^[\da-f]+$/.test(end)) && before.length === after.length;
  if (isHex) return ends.some((end) => /\d/.test(end)) && ends.some((end) => /[a-f]/.test(end));
  return ends.some(
    (end) => /[a-z]\d+[a-z]+\d|\d[a-z]+\d+[a-z]|[a-z][A-Z]+[a-z][A-Z\d]/.test(end) || looksIrregular(end),
  );
}
