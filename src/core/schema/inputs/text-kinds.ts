/** What a string argument stands for, where that decides what may be made up for it. */
export type TextKind = 'file' | 'folder' | 'url' | 'host' | 'email' | 'date' | 'moment' | 'clock' | 'text';

/** The first that matches the argument's name, as small words with spaces between them, wins. */
const BY_NAME: readonly (readonly [RegExp, TextKind])[] = [
  [/\b(?:urls?|uris?|hrefs?|links?|endpoints?|webhooks?|website|homepage|callback)$/, 'url'],
  [/\b(?:host ?names?|hosts?|domains?|servers?|fqdn|ip|ip address)$/, 'host'],
  [/\b(?:e ?mails?|e ?mail address(?:es)?|b?cc)$/, 'email'],
  [/\b(?:dirs?|director(?:y|ies)|folders?|cwd|root)(?: path| name)?$/, 'folder'],
  [/\b(?:paths?|files?|file ?names?|filepaths?)$/, 'file'],
  [/\b(?:date ?time|timestamp)$|\w at$/, 'moment'],
  [/\bdate\b|\b(?:day|due|deadline|birthday|since|until|check (?:in|out))$/, 'date'],
];
const BY_DESCRIPTION: readonly (readonly [RegExp, TextKind])[] = [
  [/\bURL\b|https?:\/\//, 'url'],
  [/\bhost ?name\b|\bdomain name\b/i, 'host'],
  [/\be-?mail address/i, 'email'],
  [/YYYY-MM-DD[T ]HH|ISO.?8601.{0,12}time|ISO (?:date-?time|timestamp)/i, 'moment'],
  [/YYYY-MM-DD|ISO(?:.?8601)? date/i, 'date'],
  [/\bHH:MM\b/i, 'clock'],
  [/\b(?:file|relative) path\b|\bpath (?:of|to) /i, 'file'],
];
const BY_FORMAT: ReadonlyMap<string, TextKind> = new Map([
  ...['uri', 'url', 'iri', 'uri-reference'].map((format) => [format, 'url'] as const),
  ['hostname', 'host'],
  ['email', 'email'],
  ['date', 'date'],
  ['date-time', 'moment'],
]);

/** Addresses that are set aside for documentation, and lead nowhere. */
const NOWHERE = /(?:\.invalid|^192\.0\.2\.\d+|^\[?2001:db8:[\da-f:]*\]?)$/i;
const LEAVES_FOLDER = /^\s*(?:[\\/~]|[A-Za-z]:[\\/])|(?:^|[\\/])\.\.(?:[\\/]|$)/;

const DOES_HARM = /\b(?:rm|rmdir|del|delete|drop|truncate|update|alter|kill|shutdown|reboot|mkfs|sudo) \S/i;

export function spaced(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/[^A-Za-z\d]+/g, ' ')
    .trim()
    .toLowerCase();
}

export function textKindOf(name: string, description: string, formats: readonly string[]): TextKind {
  return (
    formats.map((format) => BY_FORMAT.get(format)).find(Boolean) ??
    BY_NAME.find(([pattern]) => pattern.test(spaced(name)))?.[1] ??
    BY_DESCRIPTION.find(([pattern]) => pattern.test(description))?.[1] ??
    'text'
  );
}

/** Puts a made-up text into the form of its kind. */
export function asKind(kind: TextKind, text: string): string {
  if (kind === 'url') return `https://example.invalid/${text}`;
  if (kind === 'host') return `${text}.invalid`;
  if (kind === 'email') return `${text}@example.invalid`;
  return kind === 'file' ? `${text}.txt` : text;
}

/** Whether a text that mcptap made up, or took from a description, can reach nothing that is real. */
export function leadsNowhere(kind: TextKind, text: string): boolean {
  if (LEAVES_FOLDER.test(text)) return false;
  const hosts = [...text.matchAll(/:\/\/([^/?#\s]*)|\w@([\w-]+(?:\.[\w-]+)+)/g)].map(
    ([, url, mail]) => url ?? mail ?? '',
  );
  const isAddress =
    kind === 'host' ||
    (kind === 'url' && text !== '') ||
    /^(?:localhost|\d+(?:\.\d+){3}|(?:[\w-]+\.)+(?:com|org|net|io|dev))(?:[:/]|$)/i.test(text);
  if (hosts.length === 0 && isAddress) hosts.push(text.split('/')[0] ?? '');
  return hosts.every((host) => NOWHERE.test(host) || NOWHERE.test(host.replace(/:\d{1,5}$/, '')));
}

/** Whether a text from a schema, a description or an error may be sent. An example of a command may be any command. */
export function isHarmless(
  { kind, name }: { readonly kind: TextKind; readonly name: string },
  text: string,
): boolean {
  const isCode = /\b(?:command|cmd|script|shell|code|sql|statement)s?$/.test(spaced(name)) && /\s/.test(text);
  return (
    leadsNowhere(kind, text) &&
    !DOES_HARM.test(text) &&
    (!isCode || /^\s*(?:select|echo|print)\b[^;|&]*;?$/i.test(text))
  );
}
