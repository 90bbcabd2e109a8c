import { BY_FORMAT, type Candidate, ScanLimit } from './candidate.ts';
import { HeadFilter, STRIDE } from './head-filter.ts';
import { placedIn, unescaped } from './unescaped.ts';
import { standsAlone } from './word-edge.ts';

/** A shorter value would be found by chance in innocent text. */
export const MIN_KNOWN_LENGTH = 8;
/** Characters in one generation. Two are kept, so memory is bounded and only long-unseen secrets are forgotten. */
const GENERATION_SIZE = 4_000_000;
/** For so few, the engine's own search is about as fast as one pass of ours. */
const MAX_SEARCHED_SINGLY = 16;
/** That search is linear only for a short needle. */
const MAX_NEEDLE_LENGTH = 64;
const COMPARISONS_PER_CHARACTER = 32;
const NEEDS_ESCAPE = /[^\w.-]/;

interface Known {
  readonly rule: string;
  readonly secret: string;
}

/** Finds any number of known values in one pass, by their first eight characters. */
export class KnownSecrets {
  /** Whether some value looks different once it is escaped or encoded, so that a search of raw bytes misses it. */
  hasEscapable = false;
  /** How many have ever been added. */
  count = 0;
  readonly #filter = new HeadFilter();
  #lengths = new Map<number, number[]>();
  #recent = new Map<string, Known>();
  #older = new Map<string, Known>();
  #size = 0;
  /** Of each value that an encoder might change, a part that none does. Too many become one empty part. */
  #anchors = new Set<string>();

  add(secret: string, rule: string): void {
    if (secret.length < MIN_KNOWN_LENGTH || this.#recent.has(secret)) return;
    const earlier = this.#older.get(secret);
    if (this.#size > GENERATION_SIZE) this.#startGeneration();
    // A copy, because a slice would keep its whole frame in memory.
    const known = earlier ?? { rule, secret: structuredClone(secret) };
    for (const spelling of spellings(known.secret)) {
      this.#recent.set(spelling, known);
      this.#size += spelling.length;
      this.#index(spelling);
    }
    this.hasEscapable ||= /[^ -~]|["\\]/.test(secret);
    if (NEEDS_ESCAPE.test(secret) && !this.#anchors.has('')) this.#anchors.add(anchorOf(known.secret));
    if (this.#anchors.size > MAX_SEARCHED_SINGLY) this.#anchors = new Set(['']);
    if (!earlier) this.count++;
  }

  ruleOf(secret: string): string | undefined {
    return this.#lookUp(secret)?.rule;
  }

  /** A first look that needs no text. It cannot rule out a value that has other spellings. */
  mayBeInBytes(bytes: Uint8Array): boolean {
    return this.#anchors.size > 0 || this.#filter.hasHit(bytes);
  }

  mayBeIn(text: string): boolean {
    return this.#mayBeSpelledIn(text) || this.#mayBeSpelledIn(this.#otherReadingOf(text));
  }

  find(text: string): Candidate[] {
    if (this.count === 0 || text.length < MIN_KNOWN_LENGTH) return [];
    const escaped = this.#findSpelled(this.#otherReadingOf(text));
    const plain = this.#findSpelled(text);
    const finds = escaped.length > 0 ? plain.concat(placedIn(text, escaped)) : plain;
    return finds.filter((found) => standsAlone(text, found, found.value));
  }

  /** Empty if undoing its escapes could show no more. */
  #otherReadingOf(text: string): string {
    for (const anchor of this.#anchors) {
      if (!text.includes(anchor)) continue;
      const plain = unescaped(text);
      return plain.length === text.length ? '' : plain;
    }
    return '';
  }

  #mayBeSpelledIn(text: string): boolean {
    if (text.length < MIN_KNOWN_LENGTH) return false;
    if (this.#recent.size + this.#older.size > MAX_SEARCHED_SINGLY) return this.#findSpelled(text).length > 0;
    for (const spelling of this.#recent.keys())
      if (text.includes(spelling.slice(0, MAX_NEEDLE_LENGTH))) return true;
    for (const spelling of this.#older.keys())
      if (text.includes(spelling.slice(0, MAX_NEEDLE_LENGTH))) return true;
    return false;
  }

  #findSpelled(text: string): Candidate[] {
    const finds: Candidate[] = [];
    if (this.#lengths.size === 0) return finds;
    const { name, position } = BY_FORMAT;
    let budget = 1_000_000 + text.length * COMPARISONS_PER_CHARACTER;
    let free = 0;
    for (let hit = this.#filter.nextHit(text, 0); hit >= 0; hit = this.#filter.nextHit(text, hit + STRIDE)) {
      for (let start = hit - STRIDE + 1; start <= hit; start++) {
        if (start < free) continue;
        for (const length of this.#lengths.get(hashOfHead(text, start)) ?? []) {
          if (start + length > text.length) continue;
          budget -= length;
          if (budget < 0) throw new ScanLimit();
          const known = this.#lookUp(text.slice(start, start + length));
          if (!known) continue;
          free = start + length;
          finds.push({ start, end: free, rule: known.rule, value: known.secret, name, position });
          break;
        }
      }
    }
    return finds;
  }

  #lookUp(spelling: string): Known | undefined {
    return this.#recent.get(spelling) ?? this.#older.get(spelling);
  }

  #index(spelling: string): void {
    const hash = hashOfHead(spelling, 0);
    const lengths = this.#lengths.get(hash) ?? [];
    if (!lengths.includes(spelling.length))
      this.#lengths.set(
        hash,
        [...lengths, spelling.length].sort((a, b) => b - a),
      );
    this.#filter.add(spelling);
  }

  #startGeneration(): void {
    this.#older = this.#recent;
    this.#recent = new Map();
    this.#lengths = new Map();
    this.#size = 0;
    this.#filter.clear();
    for (const spelling of this.#older.keys()) this.#index(spelling);
  }
}

function anchorOf(secret: string): string {
  const runs = secret.slice(0, MAX_NEEDLE_LENGTH).split(NEEDS_ESCAPE);
  return runs.reduce((longest, run) => (run.length > longest.length ? run : longest));
}

/** Four bits for each of the first eight characters. */
function hashOfHead(text: string, start: number): number {
  let hash = 0;
  for (let index = start; index < start + MIN_KNOWN_LENGTH; index++)
    hash = (hash << 4) ^ text.charCodeAt(index);
  return hash;
}

/** A secret as it is, as its bytes read one by one, in a form, and as `unescaped` leaves it and its JSON. */
function spellings(secret: string): string[] {
  if (!NEEDS_ESCAPE.test(secret)) return [secret];
  const utf8 = Buffer.from(secret);
  const bytes = utf8.toString('latin1');
  const inJson = JSON.stringify(secret).slice(1, -1);
  const all = new Set([
    secret,
    bytes,
    bytes.replaceAll(' ', '+'),
    unescaped(inJson),
    unescaped(JSON.stringify(bytes).slice(1, -1)),
    inJson,
    encodeURIComponent(utf8.toString()),
  ]);
  return [...all].filter(({ length }) => length >= MIN_KNOWN_LENGTH);
}
