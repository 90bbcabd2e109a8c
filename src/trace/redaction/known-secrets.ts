import { type Find, ScanLimit } from './find.ts';

/** A shorter value would be found by chance in innocent text. */
export const SHORTEST_KNOWN = 8;
/** Characters in one generation. Two are kept, so memory is bounded and only long-unseen secrets are forgotten. */
const GENERATION_SIZE = 4_000_000;
/** For so few, the engine's own search is faster than one pass of ours. */
const MOST_SEARCHED_SINGLY = 16;
/** That search is linear only for a short needle. */
const LONGEST_NEEDLE = 64;
const FILTER_BITS = 22;
const COMPARISONS_PER_CHARACTER = 32;

interface Known {
  readonly rule: string;
  readonly secret: string;
}

/** Finds any number of known values in one pass, by a rolling hash of their first eight characters. */
export class KnownSecrets {
  /** Whether some value looks different once it is escaped or encoded, so that a search of raw bytes misses it. */
  hasEscapable = false;
  /** How many have ever been added. */
  count = 0;
  readonly #filter = new Uint8Array(2 ** (FILTER_BITS - 3));
  #lengths = new Map<number, number[]>();
  #recent = new Map<string, Known>();
  #older = new Map<string, Known>();
  #size = 0;

  add(secret: string, rule: string): void {
    if (secret.length < SHORTEST_KNOWN || this.#recent.has(secret)) return;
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
    if (!earlier) this.count++;
  }

  ruleOf(secret: string): string | undefined {
    return this.#lookUp(secret)?.rule;
  }

  mayBeIn(text: string): boolean {
    if (this.#recent.size + this.#older.size > MOST_SEARCHED_SINGLY) return this.find(text).length > 0;
    for (const spelling of this.#recent.keys())
      if (text.includes(spelling.slice(0, LONGEST_NEEDLE))) return true;
    for (const spelling of this.#older.keys())
      if (text.includes(spelling.slice(0, LONGEST_NEEDLE))) return true;
    return false;
  }

  find(text: string): Find[] {
    const finds: Find[] = [];
    if (this.#lengths.size === 0) return finds;
    const filter = this.#filter;
    let budget = 1_000_000 + text.length * COMPARISONS_PER_CHARACTER;
    let free = 0;
    for (let index = 0, hash = 0; index < text.length; index++) {
      hash = roll(hash, text.charCodeAt(index));
      const bit = filterBit(hash);
      if (((filter[bit >> 3] ?? 0) & (1 << (bit & 7))) === 0) continue;
      const start = index + 1 - SHORTEST_KNOWN;
      if (start < free) continue;
      for (const length of this.#lengths.get(hash) ?? []) {
        if (start + length > text.length) continue;
        budget -= length;
        if (budget < 0) throw new ScanLimit();
        const known = this.#lookUp(text.slice(start, start + length));
        if (!known) continue;
        free = start + length;
        finds.push({ ...known, start, end: free });
        break;
      }
    }
    return finds;
  }

  #lookUp(spelling: string): Known | undefined {
    return this.#recent.get(spelling) ?? this.#older.get(spelling);
  }

  #index(spelling: string): void {
    let hash = 0;
    for (let index = 0; index < SHORTEST_KNOWN; index++) hash = roll(hash, spelling.charCodeAt(index));
    const bit = filterBit(hash);
    this.#filter[bit >> 3] = (this.#filter[bit >> 3] ?? 0) | (1 << (bit & 7));
    const lengths = this.#lengths.get(hash) ?? [];
    if (lengths.includes(spelling.length)) return;
    this.#lengths.set(
      hash,
      [...lengths, spelling.length].sort((a, b) => b - a),
    );
  }

  #startGeneration(): void {
    [this.#older, this.#recent, this.#lengths, this.#size] = [this.#recent, new Map(), new Map(), 0];
    this.#filter.fill(0);
    for (const spelling of this.#older.keys()) this.#index(spelling);
  }
}

/** Four bits a step, so a character leaves the 32-bit hash after exactly eight steps. */
function roll(hash: number, code: number): number {
  return (hash << 4) ^ code;
}

function filterBit(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> (32 - FILTER_BITS);
}

/** A secret as it is, inside logged JSON, inside a URL, and as its bytes read one by one. */
function spellings(secret: string): Set<string> {
  const bytes = Buffer.from(secret);
  const inJson = JSON.stringify(secret).slice(1, -1);
  const inAsciiJson = inJson.replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return new Set([
    secret,
    inJson,
    inAsciiJson,
    encodeURIComponent(bytes.toString()),
    bytes.toString('latin1'),
  ]);
}
