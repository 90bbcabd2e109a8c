import { textInBase64 } from '../../base/base64-text.ts';
import { at, type Json } from '../../base/json.ts';
import { leafText } from '../../base/json-leaves.ts';
import { looksGenerated } from '../../redaction/generated.ts';
import { hasPlaceholder } from '../../trace/placeholder.ts';
import { labelsAnId, namesAHandle } from '../id-evidence.ts';
import { labelsIn } from '../labels.ts';
import { isEpoch, isSameButVolatile, maskTimes } from '../volatile.ts';
import { lookLikeNewIds } from './id-look.ts';
import { type IdPairs, WORD } from './id-pairs.ts';

/** How long the server itself took. A plain `duration` may be that of a song. */
const MEASURED_KEY =
  /elapsed|latency|uptime|^took|duration_?(?:ms|us|ns|milli)|(?:exec(?:ution)?|response|processing|query|search|run)_?time|^time_?(?:ms|taken)/i;
const MEASURED_TEXT =
  /\b(took|elapsed|latency|uptime|duration|time|in|after)([:=]? ?)\d+(?:\.\d+)? ?(?:[mµun]s|milliseconds)\b|\b(took|elapsed|uptime|(?:done|completed|finished|ran) in)([:=]? ?)\d+(?:\.\d+)? ?(?:s|secs?|seconds)\b/gi;
/** As Python writes them: a Unix time with a fraction that no price has, and the date around a masked time of day. */
const OTHER_TIME = /\b[12]\d{9}\.\d{3,}|\b[A-Z][a-z]{2} [A-Z][a-z]{2} [ \d]\d <time> \d{4}/g;
const TODAY_KEY = /created|updated|modified|today/i;
const DAY = /^\d{4}-\d\d-\d\d$/;
const TIME_LABEL = /time|^(?:at|ts|now|epoch)$/i;
const CLOCK_TOOL = /time|clock|(?:^|_)now$/i;
const COUNT_LABEL = /^(?:count|total|found|sum|size)$/;
const ENCODED = /^[A-Za-z\d+/][A-Za-z\d+/\n]{14}[A-Za-z\d+/=\n]*$/;
const BINARY_KEY = /^(?:data|blob)$|base64|b64/i;
const BASE64 = /^(?=.*[+=])[A-Za-z\d+/]{16,512}={0,2}$|^[A-Za-z\d/]{24,512}$/;

/** What is known about the call whose answers are compared. */
export interface CallContext {
  readonly tool?: string | undefined;
  /** The arguments of the earlier call. */
  readonly arguments?: Json | undefined;
  /** Whether each session goes on to send its value back to the server. */
  isPassedOn?(before: string, after: string): boolean;
  /** Gets each value of the earlier answer for which the later one has a fresh one. */
  onRenewal?(before: string, after: string, label: string): void;
}

/** Tells the values that are new in every run, such as times and generated ids, from those that have changed. */
export class FreshValues {
  readonly #ids: IdPairs;
  readonly #call: CallContext;

  constructor(ids: IdPairs, call: CallContext) {
    this.#ids = ids;
    this.#call = call;
  }

  /** For two different strings or numbers under one key. */
  areAlike(key: string, before: Json, after: Json): boolean {
    const [old, current] = [leafText(before), leafText(after)];
    if (old === undefined || current === undefined) return false;
    const isAlike =
      (typeof before !== 'string' && isSameButVolatile(key, before, after)) ||
      (this.#compareEncoded(key, old, current) ??
        (this.#isFreshWhole(key, old, current) || this.#differInFreshWords(key, old, current)));
    if (isAlike) this.#call.onRenewal?.(old, current, key);
    return isAlike;
  }

  /** Content in base64 looks as random as an id. Gives nothing for what is not such content. */
  #compareEncoded(key: string, before: string, after: string): boolean | undefined {
    if (namesAHandle(key) || !ENCODED.test(before) || !ENCODED.test(after)) return undefined;
    const [old, current] = [textInBase64(before), textInBase64(after)];
    if (old !== undefined && current !== undefined && /\s/.test(old))
      return this.#differInFreshWords('text', old, current);
    return BINARY_KEY.test(key) && /[+/=]/.test(before + after) ? false : undefined;
  }

  #isFreshWhole(key: string, before: string, after: string): boolean {
    if (MEASURED_KEY.test(key)) return /^\d/.test(before) && /^\d/.test(after);
    if (TODAY_KEY.test(key) && DAY.test(before) && DAY.test(after)) return true;
    // What redaction has hidden on one side is unknown.
    if (hasPlaceholder(before) !== hasPlaceholder(after))
      return isSameButVolatile(key, before, after) || isSameButVolatile(key, after, before);
    if (/\s/.test(before + after) || before === '' || after === '') return false;
    if (namesAHandle(key) && (/cursor|page|continuation/i.test(key) || looksGenerated(before))) return true;
    const isRandom = (text: string): boolean =>
      BASE64.test(text) && /[+/=]/.test(before + after) && looksGenerated(text);
    if (!/^(?:data|blob|text|result|content)$/.test(key) && isRandom(before) && isRandom(after)) return true;
    return this.#call.isPassedOn?.(before, after) === true && this.#areNewIds(before, after, key, true);
  }

  #differInFreshWords(key: string, before: string, after: string): boolean {
    const [old = '', current = ''] = [before, after].map((text) =>
      maskTimes(text).replace(OTHER_TIME, '<time>').replace(MEASURED_TEXT, '$1$3 <time>'),
    );
    if (old.replace(WORD, '_') !== current.replace(WORD, '_')) return false;
    const partners = current.match(WORD) ?? [];
    const labelOf = labelsIn(old);
    // Every word is looked at, since the ids beside a real change must still be followed.
    const verdicts = [...old.matchAll(WORD)].map(({ 0: text, index: start }, index) => {
      const partner = partners[index] ?? '';
      if (text === partner) return true;
      const isWhole = text === old;
      return this.#areNewIds(text, partner, isWhole ? key : labelOf({ text, start }), isWhole);
    });
    return verdicts.every(Boolean);
  }

  #areNewIds(before: string, after: string, label: string, isWhole: boolean): boolean {
    const { tool = '', isPassedOn, onRenewal } = this.#call;
    if (hasPlaceholder(before) && hasPlaceholder(after)) return true;
    const areEpochs = isEpoch(Number(before)) && isEpoch(Number(after));
    if (
      areEpochs &&
      (TIME_LABEL.test(label) ||
        CLOCK_TOOL.test(tool) ||
        /[a-z]At$|_at$/.test(label) ||
        (!isWhole && before.length === 13))
    )
      return true;
    // A count may be one more in just the runs in which an id is.
    const mayBeId =
      !/^\d{1,4}$/.test(before) || (isWhole ? labelsAnId(label, tool) : !COUNT_LABEL.test(label));
    if (!mayBeId || !this.#ids.has(before, after)) {
      const isEcho = isWhole && leafText(at(this.#call.arguments, label)) === before;
      if (isEcho || this.#ids.isTaken(before, after)) return false;
      const isFollowed = mayBeId && isPassedOn?.(before, after);
      if (!isFollowed && !lookLikeNewIds(before, after, { label, tool })) return false;
      this.#ids.add(before, after);
    }
    onRenewal?.(before, after, label);
    return true;
  }
}
