const TELLING =
  'pass pwd secret token key auth cred cookie bearer basic jwt verifier assertion mnemonic :// code= sig= signature= curl'.split(
    ' ',
  );
/** Every name that `isSecretName` accepts, and every URL, scheme or command with a credential, holds one of these. */
export const NAME_PARTS = [...TELLING, 'pat'];
export const NAME_HINT = new RegExp(`${TELLING.join('|')}|pat(?![a-z])`, 'i');

const words = (list: string): ReadonlySet<string> => new Set(list.split(' '));

const SECRET_WORDS = words(
  'auth authorization bearer cookie cookies credential credentials creds jwt mnemonic pass',
);
const SECRET_ENDING =
  /(?:passw(?:or)?ds?|passphrase|passcode|pwd|secrets?|(?:api|access|secret|private)keys?|(?:api|access|auth|refresh|session|bearer|id|bot)token)$/;
/** Words that may follow the telling one, as in SECRET_KEY_BASE. */
const QUALIFIERS = words(
  'value val str string text base b64 base64 hex pem json raw plain plaintext header confirm confirmation prod production dev development staging test live new old v',
);
const KINDS_OF_SECRET_KEY = words(
  'api access secret private priv auth signing encryption decryption master license licence session client app application service account subscription admin ssh consumer shared hmac jwt webhook deploy role functions',
);
const KINDS_OF_PLAIN_KEY = words(
  'public pub publishable primary foreign sort partition cache idempotency object row hash range unique lookup index project issue routing group dedup map hot meta ctrl shift alt',
);
const KINDS_OF_PLAIN_TOKEN = words(
  'page paging pagination next prev previous progress continuation continue sync cursor resume resumption scroll delta skip start end stop max min per cancel cancellation idempotency eos bos pad unk sep mask first last unexpected input output base quote',
);
const KINDS_OF_PLAIN_PASS = words(
  'first second last next single multi render boarding day season must should did all high low',
);
const KINDS_OF_PATTERN = words('file glob regex re search match name path include exclude');
const QUESTIONS = words(
  'has is use uses need needs require requires enable disable skip no allow show hide include with without',
);
/** Names of objects and lists in which everything is secret. */
const SECRET_GROUP =
  /(?:secrets?|credentials|creds|passwords?|api_?keys?|(?:access|api|auth|refresh)_?tokens?|private_?keys?)$/i;
/** Members that describe a secret without being it. */
const DESCRIPTIVE =
  /(?:^\$|(?:type|kind|name|title|description|label|format|pattern|id|ids|user|email|url|uri|host|port|path|file|scope|scopes|region|provider|status|mode|method|version|source|arn|at|date|time|expires|expiry|enum|required|default|examples?|ref|error|message)$)/i;

const LONGEST_NAME = 100;

/** Whether a string stored under this key, variable, header or flag is a secret. */
export function isSecretName(name: string): boolean {
  if (name.length > LONGEST_NAME || name === 'PWD' || name === 'OLDPWD' || !NAME_HINT.test(name))
    return false;
  const parts = splitWords(name);
  while (parts.length > 1 && QUALIFIERS.has(parts.at(-1) ?? '')) parts.pop();
  const [last = '', before = ''] = parts.toReversed();
  if (parts.length > 1 && QUESTIONS.has(parts[0] ?? '')) return false;
  if (last === 'token') return !KINDS_OF_PLAIN_TOKEN.has(before);
  if (last === 'pass') return !KINDS_OF_PLAIN_PASS.has(before);
  if (last === 'pat') return before !== '' && !KINDS_OF_PATTERN.has(before);
  if (['code verifier', 'client assertion'].includes(`${before} ${last}`)) return true;
  if (last !== 'key')
    return SECRET_WORDS.has(last) || SECRET_ENDING.test(last) || (last === 'keys' && before === 'api');
  // STRIPE_KEY and the header x-vendor-key are secrets; in data, sortKey and issue_key are not.
  const isSetting = before !== '' && (name === name.toUpperCase() || /^x-.*-key$/i.test(name));
  return KINDS_OF_SECRET_KEY.has(before) || (isSetting && !KINDS_OF_PLAIN_KEY.has(before));
}

/** The names that give a secret away: ours, and the user's. */
export interface Vocabulary {
  isSecret(name: string): boolean;
  /** False for text that holds none of them. */
  hints(text: string): boolean;
}

export function vocabularyWith(names: readonly string[] = []): Vocabulary {
  const own = new Set(names.map((name) => name.toLowerCase()));
  return {
    isSecret: own.size === 0 ? isSecretName : (name) => own.has(name.toLowerCase()) || isSecretName(name),
    hints: (text) => own.size > 0 || NAME_HINT.test(text),
  };
}

export function isSecretGroup(name: string): boolean {
  return name.length <= LONGEST_NAME && SECRET_GROUP.test(name);
}

export function isDescriptiveName(name: string): boolean {
  return name.length <= LONGEST_NAME && DESCRIPTIVE.test(name);
}

/** Cursors and the like look random but are not secret, and a client needs them back unchanged. */
export function isHandleName(name: string): boolean {
  if (name.length > LONGEST_NAME || !/(?:cursor|token)$/i.test(name)) return false;
  return !isSecretName(name);
}

export function isSecretFlag(word: string, { isSecret }: Vocabulary = vocabularyWith()): boolean {
  return /^--?[a-z][\w.-]*$/i.test(word) && (isSecret(word.replace(/^--?/, '')) || word === '--key');
}

function splitWords(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, '$1$3 $2$4')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .map((word) => (word.endsWith('64') ? word : word.replace(/\d+$/, '')))
    .filter((word) => word !== '');
}
