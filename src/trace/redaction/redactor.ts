import { isJsonText } from '../../base/json-parse.ts';
import { TIMED_OUT, withinTime } from '../../base/time-limit.ts';
import { Frame } from '../../protocol/frame.ts';
import { type Find, findAt, ScanLimit } from './find.ts';
import { hasHint, mayHaveHint } from './hints.ts';
import { findInJson, holdsJson, type Zone } from './json-secrets.ts';
import { KnownSecrets, SHORTEST_KNOWN } from './known-secrets.ts';
import { findInNamedValue, isGenerated } from './named-value.ts';
import { outsidePlaceholders } from './outside-placeholders.ts';
import { formatPlaceholder, type KeySource, secretHash } from './placeholder.ts';
import { type Vocabulary, vocabularyWith } from './secret-names.ts';
import { findShapes } from './shapes.ts';
import { findInText } from './text-secrets.ts';

/** Stands for text that could not be scanned. */
export const WITHHELD = '[withheld: could not be scanned for secrets]';

/** A word such as "postgres" may be a password, but in a schema or a tool's name it is just the word. */
const PLAIN_WORD = /^[A-Za-z_]{1,12}$/;

const PATH_SEGMENT = /(?<=[^/]\/)[\w=-]{24,}(?=[/?#]|$)/g;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** Letters with a digit or a sign, so that it is neither a word nor a number. */
const SHORT_PASSWORD = /^(?![\d+-]+e[\d+-]+$)(?=.*[A-Za-z])(?=.*[\d!#$%*+@])[\w!#$%*+@-]{3,}$/i;

/** A short conversation does not repay the making of the quick search. */
const FEW_BYTES = 65_536;
const CUSTOM_SCAN_MS = 500;
const CUSTOM_CHARACTERS_PER_MS = 5000;

/** A user's own rule. With a capture group, only the group is the secret. */
export interface CustomRule {
  readonly name: string;
  readonly pattern: RegExp;
}

type Variables = Readonly<Record<string, string | undefined>>;

export interface RedactorOptions {
  readonly key: KeySource;
  readonly rules?: readonly CustomRule[] | undefined;
  /** Further keys whose values are secret, in any letter case. */
  readonly names?: readonly string[] | undefined;
  readonly onMask?: ((rule: string, placeholder: string) => void) | undefined;
}

/** Replaces secrets by placeholders, in place, and remembers them so that their echoes are masked too. */
export class Redactor {
  readonly #options: RedactorOptions;
  readonly #learnt = new KnownSecrets();
  /** Put off until a secret is looked for, by when a server has been started and has its own work to do. */
  readonly #lessons: (() => void)[] = [];
  /** Short passwords among the variables, which are masked where they stand as a word in plain text. */
  readonly #short = new Set<string>();

  readonly #names: Vocabulary;
  readonly #isCustomised: boolean;
  #scannedBytes = 0;

  constructor(options: RedactorOptions) {
    this.#names = vocabularyWith(options.names);
    this.#isCustomised = Boolean(options.names?.length || options.rules?.length);
    this.#options = options;
  }

  get secretsLearnt(): number {
    return this.#known.count;
  }

  learn(secret: string, rule = 'named'): void {
    this.#known.add(secret, findShapes(secret).find((find) => find.secret === secret)?.rule ?? rule);
  }

  /** Learns the secrets among variables or headers, which are themselves not kept. */
  learnFrom(variables: Variables): void {
    this.#lessons.push(() => this.#readVariables(variables));
  }

  learnFromCommand(words: readonly string[]): void {
    this.#lessons.push(() => this.words(words));
  }

  get #known(): KnownSecrets {
    if (this.#lessons.length > 0) for (const lesson of this.#lessons.splice(0)) lesson();
    return this.#learnt;
  }

  #readVariables(variables: Variables): void {
    for (const [name, value = ''] of Object.entries(variables)) {
      // GOOGLE_APPLICATION_CREDENTIALS and its like hold the path of a secret.
      const isPath = /credentials$/i.test(name) && /^(?:[~.]?\/|[A-Z]:\\)/.test(value);
      const named = this.#names.isSecret(name) && !isPath ? findInNamedValue(name, value) : [];
      this.#learnAll([...findShapes(value), ...findInText(value, this.#names), ...named]);
      for (const { secret } of named)
        if (secret.length < SHORTEST_KNOWN && SHORT_PASSWORD.test(secret)) this.#short.add(secret);
    }
  }

  hash(secret: string): string {
    return secretHash(secret, this.#options.key);
  }

  /** Masks all of a value that is known to be secret. */
  mask(secret: string, rule: string): string {
    const placeholder = formatPlaceholder(this.#known.ruleOf(secret) ?? rule, this.hash(secret));
    this.#options.onMask?.(rule, placeholder);
    return placeholder;
  }

  text(text: string): string {
    try {
      return this.#maskShort(
        hasHint(text) || this.#mayHoldOwn(text) ? this.#redact(text, holdsJson(text)) : text,
      );
    } catch (error) {
      if (isScanFailure(error)) return WITHHELD;
      throw error;
    }
  }

  /** The same frame when it holds no secret, and nothing when it could not be scanned. */
  frame(frame: Frame): Frame | undefined {
    try {
      if (!this.#mayHoldSecret(frame)) return frame;
      const text = frame.isUtf8 ? frame.text : frame.latin1;
      const redacted = this.#redact(text, isJsonText(text));
      if (redacted === text) return frame;
      return new Frame(frame.isUtf8 ? redacted : Buffer.from(redacted, 'latin1'));
    } catch (error) {
      if (isScanFailure(error)) return undefined;
      throw error;
    }
  }

  /** A value that its name may give away, such as a header's. */
  field(name: string, value: string): string {
    const redacted = this.text(JSON.stringify({ [name]: value }));
    return redacted === WITHHELD ? WITHHELD : String(Object.values(JSON.parse(redacted))[0]);
  }

  /** A server's URL. Hosted servers often keep the credential in its path. */
  url(url: string): string {
    const masked = url.replace(PATH_SEGMENT, (segment) => {
      // Elsewhere a UUID is more likely the id of something, so it is not learnt.
      if (UUID.test(segment)) return this.mask(segment, 'url');
      if (isGenerated(segment)) this.learn(segment, 'url');
      return segment;
    });
    return this.text(masked);
  }

  /** A command line, in which a flag may name the word after it. */
  words(words: readonly string[]): string[] {
    const redacted = this.text(JSON.stringify(words));
    return redacted === WITHHELD ? [WITHHELD] : JSON.parse(redacted);
  }

  #maskShort(text: string): string {
    let result = text;
    for (const secret of this.#short) {
      const word = new RegExp(`(?<![\\w\\\\])${secret.replace(/[$*+]/g, '\\$&')}(?!\\w)`, 'g');
      if (result.includes(secret)) result = result.replace(word, () => this.mask(secret, 'named'));
    }
    return result;
  }

  /** Nearly all frames end here, at the cost of one pass and no decoding. */
  #mayHoldSecret(frame: Frame): boolean {
    this.#scannedBytes += frame.bytes.length;
    const isWorthSearching = this.#scannedBytes < FEW_BYTES || mayHaveHint(frame.bytes);
    if (isWorthSearching && hasHint(frame.latin1)) return true;
    return (this.#isCustomised || this.#known.count > 0) && this.#mayHoldOwn(frame.latin1);
  }

  /** A secret that was learnt, or one of the user's rules. */
  #mayHoldOwn(raw: string): boolean {
    if (this.#isCustomised) return true;
    return (this.#known.hasEscapable && raw.includes('\\')) || this.#known.mayBeIn(raw);
  }

  #redact(text: string, isJson: boolean): string {
    if (text.includes('\0')) this.#refuseWideSecrets(text);
    const scan = (): Find[] => this.#scan(text, isJson);
    let finds = outsidePlaceholders(scan(), text);
    // A secret may be echoed earlier in the frame than the name that gives it away.
    const learnt = this.secretsLearnt;
    this.#learnAll(finds);
    if (learnt !== this.secretsLearnt) finds = outsidePlaceholders(scan(), text);
    let result = '';
    let copied = 0;
    for (const { start, end, secret, rule } of finds) {
      if (end <= copied) continue;
      result += text.slice(copied, Math.max(start, copied)) + this.mask(secret, rule);
      copied = end;
    }
    return result + text.slice(copied);
  }

  #scan(text: string, isJson: boolean): Find[] {
    const scan = (): Find[] =>
      isJson
        ? findInJson(text, (...leaf) => this.#scanText(...leaf), this.#names)
        : this.#scanText(text, 'data');
    if (!this.#options.rules?.length) return scan();
    // Our own patterns are linear. A user's may not be, and must not stall the wire.
    const finds = withinTime(CUSTOM_SCAN_MS + Math.ceil(text.length / CUSTOM_CHARACTERS_PER_MS), scan);
    if (finds === TIMED_OUT) throw new ScanLimit();
    return finds;
  }

  #scanText(text: string, zone: Zone): Find[] {
    const shapes = findShapes(text).filter((find) => zone !== 'handle' || find.rule !== 'jwt');
    const known = this.#known
      .find(text)
      .filter(
        ({ secret }) =>
          zone === 'data' || (zone === 'choice' ? isGenerated(secret) : !PLAIN_WORD.test(secret)),
      );
    // A description shows what a credential looks like far more often than it holds one.
    const named =
      zone === 'handle'
        ? []
        : findInText(text, this.#names).filter(({ secret }) => zone === 'data' || isGenerated(secret));
    return shapes.concat(this.#findCustom(text), known, named);
  }

  #findCustom(text: string): Find[] {
    return (this.#options.rules ?? []).flatMap(({ name, pattern }) =>
      [...text.matchAll(pattern)].flatMap(({ 0: whole, 1: secret = whole, index }) =>
        secret ? [findAt(name, index + whole.lastIndexOf(secret), secret)] : [],
      ),
    );
  }

  /** Text in UTF-16 cannot be masked in place, so it is withheld if it holds a secret. */
  #refuseWideSecrets(text: string): void {
    const narrow = text.replaceAll('\0', '');
    const isHidden = ({ secret }: Find): boolean => !text.includes(secret);
    if (this.#scanText(narrow, 'data').slice(0, 100).some(isHidden)) throw new ScanLimit();
  }

  #learnAll(finds: readonly Find[]): void {
    for (const { secret, rule, implies } of finds) {
      this.#known.add(secret, rule);
      if (implies) this.#known.add(implies, rule);
      // A log shows a secret of several lines one line at a time.
      for (const line of secret.includes('\n') ? secret.split('\n') : []) {
        if (!/\s/.test(line.trim())) this.#known.add(line.trim(), rule);
      }
    }
  }
}

/** A RangeError is the engine's own limit on a string, an array or a pattern's stack. */
function isScanFailure(error: unknown): boolean {
  return error instanceof ScanLimit || error instanceof RangeError;
}
