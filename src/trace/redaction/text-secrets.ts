import { type Find, findAt, percentDecoded, shifted } from './find.ts';
import { findInLayouts } from './layout-secrets.ts';
import { basicCredentials, findInNamedValue, isStandIn, looksRandom } from './named-value.ts';
import { isSecretFlag, type Vocabulary } from './secret-names.ts';

const SCHEME_CREDENTIAL = /\b(?:(bearer)|basic)(?: {1,4}|%20)([\w.~+/-]{8}[\w.~+/-]*=*)/gi;
const URL_USER = /:\/\/([^\s:/?#@"'<>]{0,256})(?::(?!\d+[?#,])([^\s/"<>]{1,512}))?@/g;
/** A name and what introduces its value: `=`, `:`, `=>`, or a space after a flag. */
const NAME =
  /(?<![\w.-])([\w.-]{2,100})(?:\\{0,7}["'`]|\x1b\[\d{1,3}m)?([ \t]{0,8}(?:=>|:=|={1,3}|:)[ \t]{0,8}| )(?:\x1b\[\d{1,3}m)?/g;
const OPENING_QUOTE = /\\{0,7}["'`]/y;
const QUERY_VALUE = /[^\s&#"'<>\\]*/y;
const BARE_VALUE = /(?:(?:bearer|basic|token) )?(?:[^\s"'`\\&;,\x1b]|[&;,](?![\w.-]{1,40}=)){0,8192}/iy;
const REST_OF_LINE = /[^\r\n"'\\]*/y;
/** Names that mean a secret in a URL only. */
const QUERY_NAME = /^(?:key|sig|signature|code|x-(?:amz|goog)-signature)$/i;
const FORM = /^[\w-]+=[^\s&]*&/;
const TICKET = /^[A-Z]{2,10}-\d{1,6}$/;
const CODE =
  /^(?:[[{(]|[|>][+-]?$|[A-Za-z_$][\w$.?]{0,100}[([<]|(?:process|os|self|this|env|config|settings|options|args|req)\.)/;
const PROSE =
  /^(?:missing|invalid|expired|unknown|empty|unset|set|found|present|provided|configured|loaded|valid|ok|failed|denied|error|enabled|disabled|hidden|masked|number|boolean|any|object|bytes|int|bool|text)$/i;

/** Secrets that free text gives away by their surroundings: a scheme, a URL, a name or a flag. */
export function findInText(text: string, names: Vocabulary): Find[] {
  if (!names.hints(text)) return [];
  return [
    ...findAfterSchemes(text),
    ...findInUrls(text),
    ...findAfterNames(text, names),
    ...findInLayouts(text, names),
  ];
}

function findAfterSchemes(text: string): Find[] {
  return [...text.matchAll(SCHEME_CREDENTIAL)].flatMap(({ 0: whole, 1: bearer, 2: word = '', index }) => {
    const start = index + whole.length - word.length;
    const credential = word.endsWith('.') ? word.slice(0, -1) : word;
    if (bearer) return looksRandom(credential) ? [findAt('bearer', start, credential)] : [];
    const basic = basicCredentials(start, credential);
    return basic.implies === undefined ? [] : [basic];
  });
}

function findInUrls(text: string): Find[] {
  return [...text.matchAll(URL_USER)].flatMap(({ 0: whole, 1: user = '', 2: password, index }) => {
    // A long user name without a password is a token.
    const secret = password ?? (user.length >= 20 && looksRandom(user) ? user : '');
    const start = index + whole.length - 1 - secret.length;
    return isStandIn(secret) ? [] : [findAt('url', start, secret, percentDecoded(secret))];
  });
}

function findAfterNames(text: string, names: Vocabulary): Find[] {
  const finds: Find[] = [];
  NAME.lastIndex = 0;
  for (let match = NAME.exec(text); match; match = NAME.exec(text)) {
    const { 1: name = '', 2: operator = '', index } = match;
    const startsForm = index === 0 && QUERY_NAME.test(name) && FORM.test(text);
    const isQuery = operator === '=' && (startsForm || /[?&#]/.test(text.charAt(index - 1)));
    const found = isQuery
      ? findInQuery(text, name, NAME.lastIndex, names)
      : findAfterName(text, name, operator, NAME.lastIndex, names);
    for (const find of found) finds.push(find);
    NAME.lastIndex = found.at(-1)?.end ?? NAME.lastIndex;
  }
  return finds;
}

function findInQuery(text: string, name: string, start: number, names: Vocabulary): Find[] {
  const isSecret = names.isSecret(name);
  if (!isSecret && !QUERY_NAME.test(name)) return [];
  const value = withoutClosingPunctuation(readAt(QUERY_VALUE, text, start));
  if (isStandIn(value) || !(isSecret || (value.length >= 8 && looksRandom(value) && !TICKET.test(value))))
    return [];
  return [findAt('url', start, value, percentDecoded(value))];
}

function findAfterName(
  text: string,
  name: string,
  operator: string,
  start: number,
  names: Vocabulary,
): Find[] {
  if (!(operator === ' ' ? isSecretFlag(name, names) : names.isSecret(name) || isSecretFlag(name, names)))
    return [];
  const quote = readAt(OPENING_QUOTE, text, start);
  if (quote) return shifted(findInNamedValue(name, readQuoted(text, start, quote)), start + quote.length);
  if (/cookie$/i.test(name) && operator.includes(':')) {
    const header = readAt(REST_OF_LINE, text, start);
    return header.includes('=') ? shifted(findInNamedValue(name, header), start) : [];
  }
  const word = readAt(BARE_VALUE, text, start);
  const value = withoutClosingPunctuation(word);
  if (isStandIn(word) || CODE.test(value) || value === name || value.startsWith('--')) return [];
  const endsLine = /^[\r\n]?$/.test(text.charAt(start + value.length));
  // `name=value` is a setting. After a colon or a space there may as well be prose or a type.
  const isSetting =
    operator === '=' || (endsLine && /pass|pwd|secret|key|^-/i.test(name) && !PROSE.test(value));
  const isSecret = isSetting || looksRandom(value) || (value.includes(' ') && /authorization/i.test(name));
  return isSecret ? shifted(findInNamedValue(name, value), start) : [];
}

function readAt(pattern: RegExp, text: string, start: number): string {
  pattern.lastIndex = start;
  return pattern.exec(text)?.[0] ?? '';
}

/** Up to the closing quote, or to the end of the line in text that was cut short. */
function readQuoted(text: string, opening: number, quote: string): string {
  const start = opening + quote.length;
  let end = start;
  while (end < text.length && text[end] !== '\n' && !text.startsWith(quote, end)) {
    end += quote.length === 1 && text[end] === '\\' ? 2 : 1;
  }
  return text.slice(start, end);
}

function withoutClosingPunctuation(value: string): string {
  let end = value.length;
  while (end > 0 && '.,;)]}>'.includes(value.charAt(end - 1))) end--;
  return value.slice(0, end);
}
