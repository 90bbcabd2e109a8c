import type { Json } from '../../core/base/json.ts';
import { tryParseJson } from '../../core/base/json-parse.ts';
import { writeJson } from '../../core/base/json-write.ts';
import type { Redactor } from '../../core/redaction/redactor.ts';
import type { Secret } from '../../core/redaction/secret-search.ts';
import { percentDecoded } from '../../core/redaction/unescaped.ts';
import { BLIND_MASK, type Placeholder, placeholdersIn } from '../../core/trace/placeholder.ts';
import { unkeyedHash } from '../../core/trace/secret-hash.ts';
import { differences } from './differences.ts';
import { mayBeRotated } from './rotation.ts';

const MAX_DIFFERENCES = 1000;

export type Fit = 'own' | 'rotated';

/** What stands in a placeholder's place. */
interface Capture {
  readonly placeholder: Placeholder;
  readonly pointer: string;
  readonly text: string;
}

type HashSet = Pick<ReadonlySet<string>, 'has'>;

/** A value from a live client, compared with recorded ones that hold placeholders. */
export class SecretFit {
  /** The value as it would have been recorded. */
  readonly redacted: Json;
  readonly #live: Json;
  readonly #redactor: Redactor;
  readonly #recordedHashes: HashSet;
  #secrets: readonly Secret[] | undefined;

  /** A secret in `recordedHashes` is another of the recording's own, and so no rotation of any. */
  constructor(live: Json, redactor: Redactor, recordedHashes: HashSet) {
    this.#live = { params: live };
    this.#redactor = redactor;
    this.#recordedHashes = recordedHashes;
    this.redacted = tryParseJson(redactor.text(writeJson({ params: live }))) ?? null;
  }

  to(recorded: Json): Fit | undefined {
    // Another tool or version masks other spans, so the value is first tried as it came.
    const plain = capturesIn({ params: recorded }, this.#live);
    if (plain?.every((each) => this.#isOwn(each))) return 'own';
    if (plain?.some((each) => !this.#isOwn(each) && this.#recordedHashes.has(unkeyedHash(each.text))))
      return undefined;

    const isBlind = plain?.every(({ placeholder }) => placeholder.hash === '');
    const captures = isBlind ? plain : capturesIn({ params: recorded }, this.redacted);
    if (!captures) return undefined;
    const replacements = new Map<string, string | undefined>();
    for (const each of captures) {
      const { hash } = each.placeholder;
      const isOwn = this.#isOwn(each);
      if (!isOwn && !this.#isRotated(each)) return undefined;
      const replacement = isOwn ? hash : this.hashesOf(each.text)[0];
      // One recorded secret cannot have become two.
      if (hash && (replacements.get(hash) ?? replacement) !== replacement) return undefined;
      replacements.set(hash, replacement);
    }
    return [...replacements].every(([hash, replacement]) => hash === replacement) ? 'own' : 'rotated';
  }

  /** The hashes that a placeholder for this text could have: ours, keyed or not, and another tool's. */
  hashesOf(text: string): string[] {
    const masked = wholePlaceholder(text);
    if (masked) return [masked.hash];
    const spellings = new Set([text, percentDecoded(text)]);
    const hashes = [...spellings].flatMap((spelling) => [
      this.#redactor.hash(spelling),
      unkeyedHash(spelling),
    ]);
    return [...new Set(hashes)];
  }

  #isOwn({ placeholder, text }: Capture): boolean {
    return placeholder.hash !== '' && this.hashesOf(text).includes(placeholder.hash);
  }

  #isRotated({ placeholder, pointer, text }: Capture): boolean {
    if (placeholder.hash && this.hashesOf(text).some((hash) => this.#recordedHashes.has(hash))) return false;
    const masked = wholePlaceholder(text);
    this.#secrets ??= this.#redactor.secretsIn(writeJson(this.#live));
    const secrets = this.#secrets.filter(({ value }) => masked && this.#redactor.hash(value) === masked.hash);
    return mayBeRotated({ placeholder, pointer, text, secrets });
  }
}

function wholePlaceholder(text: string): Placeholder | undefined {
  const [first] = placeholdersIn(text);
  return first?.start === 0 && first.end === text.length ? first : undefined;
}

/** What stands in `live` for each placeholder, if the two differ in nothing else. */
function capturesIn(recorded: Json, live: Json): Capture[] | undefined {
  const found = differences(recorded, live, MAX_DIFFERENCES);
  if (found.length === MAX_DIFFERENCES) return undefined;
  const all: Capture[] = [];
  for (const { pointer, recorded: template, received } of found) {
    if (typeof template !== 'string' || received === undefined) return undefined;
    const isBlind = template === BLIND_MASK;
    const captures =
      (isBlind || typeof received === 'string') &&
      capture(pointer, template, isBlind ? writeJson(received) : String(received));
    // Within a text, a mask without a hash stands for one word, and not for whatever follows.
    if (
      !captures ||
      (!isBlind && captures.some(({ placeholder, text }) => placeholder.hash === '' && /\s/.test(text)))
    )
      return undefined;
    for (const each of captures) all.push(each);
  }
  return all;
}

/** What stands in `text` for each placeholder, if all around them is the same. */
function capture(pointer: string, template: string, text: string): Capture[] | undefined {
  const placeholders = placeholdersIn(template);
  let position = placeholders[0]?.start ?? -1;
  if (position < 0 || !text.startsWith(template.slice(0, position))) return undefined;
  const captures: Capture[] = [];
  for (const [index, placeholder] of placeholders.entries()) {
    const next = placeholders[index + 1];
    const following = template.slice(placeholder.end, next?.start);
    const masked = placeholdersIn(text.slice(position, position + 64))[0];
    const earliest = position + (masked?.start === 0 ? masked.end : 1);
    const end = next ? text.indexOf(following, earliest) : text.length - following.length;
    if (end < earliest || !text.startsWith(following, end)) return undefined;
    captures.push({ placeholder, pointer, text: text.slice(position, end) });
    position = end + following.length;
  }
  return captures;
}
