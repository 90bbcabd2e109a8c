import { placeholdersIn } from '../trace/placeholder.ts';
import { BY_FORMAT, type Candidate, candidateAt } from './candidate.ts';
import { gradeOf } from './grade.ts';
import { MIN_KNOWN_LENGTH } from './known-secrets.ts';
import { PASSWORD } from './name-kind.ts';
import { percentDecoded } from './unescaped.ts';

/** With more, a hash of 32 bits would match innocent words by chance. */
const MAX_HASHES = 10_000;
const MAX_LENGTH = 4096;
const INNOCENT_WORDS = { most: 20_000, longest: 200 };

const WORD = new RegExp(`\\S{${MIN_KNOWN_LENGTH},${MAX_LENGTH}}`, 'g');
/** Digits, several capitals, signs or sheer length: what no plain word has. */
const MAY_BE_SECRET = /\d|[A-Z][^A-Z]*[A-Z][^A-Z]*[A-Z]|[!#$%&*+@^~]|-\w+-|[a-z]{16}/;
/** The ways in which a value stands inside a word: by itself, in quotes or brackets, after a sign, or as a key in a URL. */
const PARTS = [
  /.+/g,
  /.*[^.,;:]/g,
  /[^"'`]+/g,
  /(?<=^[([{<]).+(?=[)\]}>][.,;:]?$)/g,
  /(?<=^[^=:]*[=:]).+/g,
  /[\w+/.~%-]+=*/g,
  /[\w.-]*[\w-]/g,
  /[\w-]+/g,
  /[A-Za-z\d]+/g,
];

/** Finds the values that a recording has masked in one place, by the hashes of their placeholders. */
export class MaskedValues {
  readonly #rules = new Map<string, string>();
  /** Words come again and again, and each costs several hashes. */
  readonly #innocentWords = new Set<string>();
  readonly #hash: (value: string) => string;

  constructor(hash: (value: string) => string) {
    this.#hash = hash;
  }

  get count(): number {
    return this.#rules.size;
  }

  learnFrom(text: string): void {
    for (const { hash, rule } of placeholdersIn(text)) {
      if (hash === '' || this.count >= MAX_HASHES) continue;
      if (!this.#rules.has(hash)) this.#innocentWords.clear();
      this.#rules.set(structuredClone(hash), structuredClone(rule));
    }
  }

  find(text: string): Candidate[] {
    if (this.count === 0 || text.length < MIN_KNOWN_LENGTH) return [];
    const found = text.length <= MAX_LENGTH && text.includes(' ') ? this.#identify(0, text) : [];
    WORD.lastIndex = 0;
    for (let match = WORD.exec(text); match; match = WORD.exec(text)) {
      const { 0: word, index } = match;
      if (this.#innocentWords.has(word) || !MAY_BE_SECRET.test(word)) continue;
      const count = found.length;
      const tried = new Set<string>();
      for (const { 0: part, index: offset } of partsOf(word)) {
        if (tried.has(part) || !MAY_BE_SECRET.test(part)) continue;
        const identified = this.#identify(index + offset, part);
        if (identified.length === 0) tried.add(part);
        found.push(...identified);
      }
      if (found.length === count) this.#noteInnocent(word);
    }
    return found;
  }

  #noteInnocent(word: string): void {
    if (word.length > INNOCENT_WORDS.longest) return;
    if (this.#innocentWords.size >= INNOCENT_WORDS.most) this.#innocentWords.clear();
    // A copy, because a slice would keep its whole frame in memory.
    this.#innocentWords.add(structuredClone(word));
  }

  #identify(start: number, spelling: string): Candidate[] {
    const decoded = spelling.includes('%') ? percentDecoded(spelling) : spelling;
    return (decoded === spelling ? [spelling] : [spelling, decoded]).flatMap((value) => {
      const rule = this.#rules.get(this.#hash(value));
      // A word that was masked in its place alone is not followed now either.
      const isFollowed =
        rule !== undefined && gradeOf({ value, name: PASSWORD, position: 'member' }) === 'follow';
      return isFollowed ? [{ ...candidateAt(start, spelling, BY_FORMAT, rule), value }] : [];
    });
  }
}

/** `matchAll` would copy each pattern for each word. */
function partsOf(word: string): RegExpExecArray[] {
  const parts: RegExpExecArray[] = [];
  for (const pattern of PARTS)
    for (let part = pattern.exec(word); part; part = pattern.exec(word))
      if (part[0].length >= MIN_KNOWN_LENGTH) parts.push(part);
  return parts;
}
