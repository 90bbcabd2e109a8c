import { TIMED_OUT, withinTime } from '../base/time-limit.ts';
import { BY_FORMAT, type Candidate, candidateAt, ScanLimit } from './candidate.ts';
import { findInJson, type TextScanner, type Zone } from './finders/json.ts';
import { findInText } from './finders/text.ts';
import { looksGenerated } from './generated.ts';
import { type Grade, gradeOf } from './grade.ts';
import { KnownSecrets } from './known-secrets.ts';
import { MaskedValues } from './masked-values.ts';
import { Names, PASSWORD } from './name-kind.ts';
import { outsidePlaceholders } from './outside-placeholders.ts';

const LONG_TEXT = 200;
const CUSTOM_SCAN_MS = 500;
const CUSTOM_CHARACTERS_PER_MS = 5000;

/** A user's own rule. With a capture group, only the group is the secret. */
export interface CustomRule {
  readonly name: string;
  readonly pattern: RegExp;
}

/** What the user has added to our rules, and taken from them. */
export interface RedactionRules {
  readonly rules?: readonly CustomRule[] | undefined;
  /** Further names whose values are secret, in any letter case. */
  readonly names?: readonly string[] | undefined;
  /** Names, in any letter case, and exact values that are never masked. */
  readonly keep?:
    | { readonly names?: readonly string[] | undefined; readonly values?: readonly string[] | undefined }
    | undefined;
}

/** A candidate that is to be masked. */
export interface Secret extends Candidate {
  readonly grade: Exclude<Grade, 'leave'>;
}

/** Says where the secrets in a text are: those that it gives away itself, and those that are being followed. */
export class SecretSearch {
  readonly names: Names;
  readonly known = new KnownSecrets();
  readonly masked: MaskedValues;
  readonly #rules: readonly CustomRule[];
  readonly #keptValues: ReadonlySet<string>;
  readonly #isCustomised: boolean;

  constructor({ rules = [], names = [], keep }: RedactionRules, hash: (value: string) => string) {
    this.names = new Names(names, keep?.names);
    this.masked = new MaskedValues(hash);
    this.#rules = rules;
    this.#keptValues = new Set(keep?.values);
    this.#isCustomised = rules.length > 0 || names.length > 0;
  }

  /** Whether even a text without triggers has to be searched. */
  get isAlwaysNeeded(): boolean {
    return this.#isCustomised || this.masked.count > 0;
  }

  /** False for raw text that holds no followed value, in any spelling. */
  mayHoldKnown(raw: string): boolean {
    return (this.known.hasEscapable && raw.includes('\\')) || this.known.mayBeIn(raw);
  }

  /** In order of their places. */
  find(text: string, isJson: boolean): Secret[] {
    if (!isJson && text.includes('\0')) this.#refuseWideSecrets(text);
    const scan = (): Candidate[] =>
      isJson ? findInJson(text, this.#leafScanner(), this.names) : this.#scanText(text, 'data');
    if (this.#rules.length === 0) return this.judge(scan(), text);
    // Our own patterns are linear. A user's may not be, and must not stall the wire.
    const candidates = withinTime(CUSTOM_SCAN_MS + Math.ceil(text.length / CUSTOM_CHARACTERS_PER_MS), scan);
    if (candidates === TIMED_OUT) throw new ScanLimit();
    return this.judge(candidates, text);
  }

  /** The secrets among the candidates of `text`, in order of their places. */
  judge(candidates: readonly Candidate[], text: string): Secret[] {
    const kept = candidates.filter((each) => this.#isKept(each));
    const secrets: Secret[] = [];
    for (const candidate of candidates) {
      const { start, end, rule, value, name, position, implies } = candidate;
      const grade = gradeOf(candidate);
      if (grade !== 'leave') secrets.push({ start, end, rule, value, name, position, implies, grade });
    }
    return outsidePlaceholders(kept.length > 0 ? outside(kept, secrets) : secrets, text);
  }

  /** From now on, finds the values that are to be followed wherever they stand. */
  follow(secrets: readonly Secret[]): void {
    for (const { value, rule, implies, grade } of secrets) {
      if (grade === 'follow') this.known.add(value, rule);
      // A log shows a secret of several lines one line at a time.
      const lines =
        grade === 'follow' && value.includes('\n') ? value.split('\n').map((line) => line.trim()) : [];
      for (const part of [...lines, implies ?? ''])
        if (!/\s/.test(part) && this.isFollowed({ value: part, name: PASSWORD, position: 'member' }))
          this.known.add(part, rule);
    }
  }

  isFollowed(evidence: Pick<Candidate, 'value' | 'name' | 'position'>): boolean {
    return evidence.value !== '' && !this.#keptValues.has(evidence.value) && gradeOf(evidence) === 'follow';
  }

  #isKept({ name, position, value }: Candidate): boolean {
    return (name.kind === 'kept' && position !== 'nearby') || this.#keptValues.has(value);
  }

  /** For the strings of one JSON text. Servers repeat a result's text as structured content, and it is scanned once. */
  #leafScanner(): TextScanner {
    let lastLong: { text: string; zone: Zone; found: Candidate[] } | undefined;
    return (text, zone) => {
      if (lastLong?.text === text && lastLong.zone === zone) return lastLong.found;
      const found = this.#scanText(text, zone).filter(this.#matters);
      if (text.length >= LONG_TEXT) lastLong = { text, zone, found };
      return found;
    };
  }

  /** Source code is full of candidates that are left alone, and finding their places in its JSON takes a pass. */
  readonly #matters = (candidate: Candidate): boolean =>
    gradeOf(candidate) !== 'leave' || this.#isKept(candidate);

  #scanText(text: string, zone: Zone): Candidate[] {
    const found = findInText(text, this.names);
    const known =
      this.masked.count > 0 ? this.known.find(text).concat(this.masked.find(text)) : this.known.find(text);
    const custom = this.#rules.length > 0 ? this.#findCustom(text) : [];
    if (found.length + known.length + custom.length === 0) return found;
    if (zone === 'data') return found.concat(custom, known);
    const own =
      zone === 'handle'
        ? found.filter(({ position, rule }) => position === 'format' && rule !== 'jwt')
        : // A description shows what a credential looks like far more often than it holds one.
          found.map(
            (each): Candidate => (each.position === 'format' ? each : { ...each, position: 'nearby' }),
          );
    return own.concat(custom, zone === 'choice' ? known.filter(({ value }) => looksGenerated(value)) : known);
  }

  #findCustom(text: string): Candidate[] {
    return this.#rules.flatMap(({ name, pattern }) =>
      [...text.matchAll(pattern)].flatMap(({ 0: whole, 1: secret = whole, index }) =>
        secret ? [candidateAt(index + whole.lastIndexOf(secret), secret, BY_FORMAT, name)] : [],
      ),
    );
  }

  /** Text in UTF-16 cannot be masked in place, so it is withheld if it holds a secret. */
  #refuseWideSecrets(text: string): void {
    const narrow = text.replaceAll('\0', '');
    const secrets = this.judge(this.#scanText(narrow, 'data'), narrow).slice(0, 100);
    if (secrets.some(({ value }) => !text.includes(value))) throw new ScanLimit();
  }
}

/** The secrets that lie within none of the kept spans. */
function outside(kept: Candidate[], secrets: Secret[]): Secret[] {
  const spans = kept.sort((a, b) => a.start - b.start);
  let next = 0;
  let keptUpTo = 0;
  return secrets
    .sort((a, b) => a.start - b.start)
    .filter(({ start, end }) => {
      for (let span = spans[next]; span && span.start <= start; span = spans[++next])
        keptUpTo = Math.max(keptUpTo, span.end);
      return end > keptUpTo;
    });
}
