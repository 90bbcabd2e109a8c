import { isJsonText } from '../base/json-parse.ts';
import { Frame } from '../protocol/frame.ts';
import { formatPlaceholder } from '../trace/placeholder.ts';
import { type KeySource, secretHash } from '../trace/secret-hash.ts';
import { ScanLimit } from './candidate.ts';
import { holdsJson } from './finders/json.ts';
import { findInCommand, findInServerUrl, findInSetting } from './finders/launch.ts';
import { hasTrigger } from './finders/text.ts';
import { MIN_KNOWN_LENGTH } from './known-secrets.ts';
import { MaskCounts } from './mask-counts.ts';
import { PLAIN, SECRET } from './name-kind.ts';
import { type RedactionRules, type Secret, SecretSearch } from './secret-search.ts';
import { standsAlone } from './word-edge.ts';

/** Stands for text that could not be scanned. */
export const WITHHELD = '[withheld: could not be scanned for secrets]';

/** Letters with a digit or a sign, so that it is neither a word nor a number. */
const SHORT_PASSWORD = /^(?![\d+-]+e[\d+-]+$)(?=.*[A-Za-z])(?=.*[\d!#$%*+@])[\w!#$%*+@-]{3,}$/i;

const SCRATCH = Buffer.allocUnsafeSlow(2 ** 16);

type Variables = Readonly<Record<string, string | undefined>>;

export interface RedactorOptions extends RedactionRules {
  readonly key: KeySource;
  readonly onMask?: ((rule: string, placeholder: string) => void) | undefined;
}

/** Replaces secrets by placeholders, in place, and follows those that are certain, so that their echoes are masked too. */
export class Redactor {
  readonly counts = new MaskCounts();
  readonly #options: RedactorOptions;
  readonly #ownSearch: SecretSearch;
  /** These are read when a secret is first looked for, by when the server has been started and has its own work to do. */
  readonly #pendingSources: (() => void)[] = [];
  /** A launch's passwords that are too short to follow through frames. They are masked in logs and messages. */
  readonly #short = new Set<string>();

  constructor(options: RedactorOptions) {
    this.#options = options;
    this.#ownSearch = new SecretSearch(options, (value) => this.hash(value));
  }

  get #search(): SecretSearch {
    this.catchUp();
    return this.#ownSearch;
  }

  /** It grows with all that may change how a text is redacted. */
  get secretsLearnt(): number {
    const { known, masked } = this.#search;
    return known.count + masked.count + this.#short.size;
  }

  /** Follows a value that is known to be a credential, unless it is a mere word. */
  learn(value: string, rule = 'named'): void {
    const search = this.#search;
    const candidates = findInSetting(SECRET, value, search.names);
    search.follow(
      search.judge(candidates, value).map((each) => (each.rule === 'named' ? { ...each, rule } : each)),
    );
  }

  /** Learns the secrets of an environment, in which only a name or a format gives one away. */
  learnFrom(variables: Variables): void {
    this.#pendingSources.push(() => this.#readVariables(variables, false));
  }

  /** Learns from the variables or headers that were given for a server. There a generated value needs no name. */
  learnFromGiven(variables: Variables): void {
    this.#pendingSources.push(() => this.#readVariables(variables, true));
  }

  learnFromCommand(words: readonly string[]): void {
    this.#pendingSources.push(() => this.#readCommand(words));
  }

  /** Puts `learn` off until a secret is looked for, which in a short command may be never. */
  learnLater(learn: () => void): void {
    this.#pendingSources.push(learn);
  }

  /** Learns all that was put off. */
  catchUp(): void {
    if (this.#pendingSources.length > 0) for (const read of this.#pendingSources.splice(0)) read();
  }

  /** Learns the hashes in placeholders, by which their values are found where they stand unmasked. */
  learnPlaceholders(text: string): void {
    this.#search.masked.learnFrom(text);
  }

  hash(secret: string): string {
    return secretHash(secret, this.#options.key);
  }

  /** Masks all of a value that is known to be secret. */
  mask(secret: string, rule: string): string {
    const shownRule = this.#search.known.ruleOf(secret) ?? rule;
    const hash = this.hash(secret);
    const placeholder = formatPlaceholder(shownRule, hash);
    this.counts.add(shownRule, hash);
    this.#options.onMask?.(rule, placeholder);
    return placeholder;
  }

  /** The secrets that `text` would lose. */
  secretsIn(text: string): Secret[] {
    return unlessTooHard(() => this.#search.find(text, holdsJson(text))) ?? [];
  }

  text(text: string): string {
    return unlessTooHard(() => this.#maskShort(this.#redact(text, holdsJson(text)))) ?? WITHHELD;
  }

  /** The same frame when it holds no secret, and `undefined` when it could not be scanned. */
  frame(frame: Frame): Frame | undefined {
    return unlessTooHard(() => {
      if (!this.#needsScan(frame)) return frame;
      const { isUtf8 } = frame;
      const text = isUtf8 ? frame.text : frame.latin1;
      const redacted = this.#redact(text, frame.isJsonLine || isJsonText(text));
      if (redacted === text) return frame;
      return new Frame(isUtf8 ? redacted : Buffer.from(redacted, 'latin1'));
    });
  }

  /** False for a frame that would be left as it is, and would teach nothing. */
  mayHoldSecret(frame: Frame): boolean {
    return unlessTooHard(() => this.#needsScan(frame)) !== false;
  }

  /** A value that its name may give away, such as a header's. */
  field(name: string, value: string): string {
    const redacted = this.text(JSON.stringify({ [name]: value }));
    return redacted === WITHHELD ? WITHHELD : String(Object.values(JSON.parse(redacted))[0]);
  }

  /** A server's URL. */
  url(url: string): string {
    const search = this.#search;
    const secrets = search.judge(findInServerUrl(url, search.names), url);
    search.follow(secrets);
    return this.text(this.#replace(url, secrets));
  }

  /** A server's command, in which a flag may name the word after it. */
  words(words: readonly string[]): string[] {
    const secrets = this.#readCommand(words);
    return words.map((word, index) => this.text(this.#replace(word, secrets[index] ?? [])));
  }

  /** For nearly all frames this is false, at the cost of one pass and no decoding. */
  #needsScan(frame: Frame): boolean {
    const search = this.#search;
    const { content } = frame;
    const bytes = utf8Of(content);
    if (search.isAlwaysNeeded || hasTrigger(bytes)) return true;
    if (search.known.count === 0 || !search.known.mayBeInBytes(bytes)) return false;
    return search.mayHoldKnown(typeof content === 'string' ? content : frame.latin1);
  }

  #readCommand(words: readonly string[]): Secret[][] {
    const search = this.#search;
    const secrets = findInCommand(words, search.names).map((each, index) =>
      search.judge(each, words[index] ?? ''),
    );
    this.#followLaunch(secrets.flat());
    return secrets;
  }

  #readVariables(variables: Variables, isGiven: boolean): void {
    const search = this.#search;
    for (const [variable, value = ''] of Object.entries(variables)) {
      const name = search.names.read(variable);
      const candidates = findInSetting(
        name.kind === 'unknown' && !isGiven ? PLAIN : name,
        value,
        search.names,
      );
      this.#followLaunch(search.judge(candidates, value));
    }
  }

  #followLaunch(secrets: readonly Secret[]): void {
    this.#search.follow(secrets);
    for (const { value } of secrets)
      if (value.length < MIN_KNOWN_LENGTH && SHORT_PASSWORD.test(value)) this.#short.add(value);
  }

  #maskShort(text: string): string {
    let result = text;
    for (const secret of this.#short)
      result = result.replaceAll(secret, (found, start: number, whole: string) =>
        standsAlone(whole, { start, end: start + found.length }, secret) ? this.mask(secret, 'named') : found,
      );
    return result;
  }

  #redact(text: string, isJson: boolean): string {
    const search = this.#search;
    const learnt = search.known.count;
    const secrets = search.find(text, isJson);
    if (secrets.length === 0) return text;
    search.follow(secrets);
    const redacted = this.#replace(text, secrets);
    // A secret may be echoed earlier in the text than the name that gives it away.
    const hasEchoes = learnt !== search.known.count && search.mayHoldKnown(redacted);
    return hasEchoes ? this.#replace(redacted, search.find(redacted, isJson)) : redacted;
  }

  #replace(text: string, secrets: readonly Secret[]): string {
    let result = '';
    let copied = 0;
    for (const { start, end, value, rule } of secrets) {
      if (end <= copied) continue;
      result += text.slice(copied, Math.max(start, copied)) + this.mask(value, rule);
      copied = end;
    }
    return result + text.slice(copied);
  }
}

/** The bytes are good until the next call, which saves a buffer for each frame of a recording. */
function utf8Of(text: Buffer | string): Uint8Array {
  if (typeof text !== 'string') return text;
  if (text.length * 3 > SCRATCH.length) return Buffer.from(text);
  return new Uint8Array(SCRATCH.buffer, 0, SCRATCH.write(text));
}

function unlessTooHard<T>(scan: () => T): T | undefined {
  try {
    return scan();
  } catch (error) {
    // A RangeError is the engine's own limit on a string, an array or a pattern's stack.
    if (error instanceof ScanLimit || error instanceof RangeError) return undefined;
    throw error;
  }
}
