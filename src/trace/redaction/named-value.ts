import { type Find, findAt } from './find.ts';

const SCHEME = /^(bearer|basic|token|digest|dpop|negotiate|apikey|bot) +(?=\S)/i;
const COOKIE = /(?:^|[;,]\s*)([^\s=;,]{1,200})=([^;]*)/g;
const STARTS_AS_COOKIE = /^ ?[^\s=;,/?]{1,200}=/;
const COOKIE_ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite|priority)$/i;
const STAND_IN =
  /^(?:\$\{?[A-Za-z_][\w:.-]*\}|\$[A-Z_]+|\{\{.{0,80}\}\}|<[\w -]{0,80}>|%\w+%|[*•.…_ -]*|x+|\[?redacted\]?)$/;
const NO_VALUE =
  /^(?:true|false|null|none|nil|undefined|yes|no|on|off|bearer|basic|oauth2?|required|optional|include|omit|same-origin|string|str|\[?redacted\]?)$/i;

/** Whether a value only stands for a secret, as `${TOKEN}` and `***` do, or says that there is none. */
export function isStandIn(value: string): boolean {
  return value.length <= 100 && (STAND_IN.test(value) || NO_VALUE.test(value));
}

/** Whether a value is unlike a word, a number or a name in code. */
export function looksRandom(value: string): boolean {
  if (value.length < 6 || /\s/.test(value) || /^[\d.,:-]+$/.test(value)) return false;
  if (/\d/.test(value) || /[A-Za-z][!@#$%^&*+=]/.test(value)) return true;
  return /^[A-Za-z]{20}/.test(value) || /^[a-z]+(?:-[a-z]+){2}/i.test(value.slice(0, 200));
}

/** Whether a value switches between letters, capitals and digits as often as only a generated one does. */
export function isGenerated(value: string, shortest = 12): boolean {
  if (value.length < shortest || /\s/.test(value)) return false;
  const start = value.slice(0, 200);
  const switches = (start.match(/[a-z]+|[A-Z]+|\d+/g)?.length ?? 0) / start.length;
  return /[A-Za-z]/.test(start) && switches >= (/\d/.test(start) ? 0.28 : 0.5);
}

/** The secret parts of a value whose name says that it is secret. */
export function findInNamedValue(name: string, value: string): Find[] {
  if (/cookies?$/i.test(name) && STARTS_AS_COOKIE.test(value)) return findCookies(value);
  const [scheme = '', schemeName = ''] = SCHEME.exec(value) ?? [];
  const credential = value.slice(scheme.length).trimEnd();
  // A token may also be a currency.
  if (isStandIn(credential) || (name === 'token' && /^[A-Z]{2,5}$/.test(value))) return [];
  if (/^basic$/i.test(schemeName)) return [basicCredentials(scheme.length, credential)];
  return [findAt(scheme ? 'bearer' : 'named', scheme.length, credential)];
}

export function basicCredentials(start: number, encoded: string): Find {
  const password = /^[ -9;-~]*:([^\0-\x1f\ufffd]*)$/.exec(Buffer.from(encoded, 'base64').toString())?.[1];
  return { ...findAt('basic', start, encoded), implies: password };
}

function findCookies(header: string): Find[] {
  return [...header.matchAll(COOKIE)].flatMap(({ 0: whole, 1: name = '', 2: value = '', index }) =>
    COOKIE_ATTRIBUTE.test(name) || isStandIn(value)
      ? []
      : [findAt('cookie', index + whole.length - value.length, value)],
  );
}
