import { isStandIn, looksRandom } from '../../trace/redaction/named-value.ts';
import { isSecretName } from '../../trace/redaction/secret-names.ts';
import type { Environment } from '../../transport/system.ts';
import { maskUrls, maskWords } from './masking.ts';
import type { Resolved } from './resolve-entry.ts';

/** A shorter value is everywhere by chance, unless its name says that it is secret. */
const SHORTEST_PLAIN_VALUE = 4;
const HARMLESS = /^(?:PATH|PWD|OLDPWD|INIT_CWD|HOME|USERPROFILE|USER|LOGNAME|SHELL|TERM|_)$/i;

type Values = Pick<Resolved, 'words' | 'env' | 'url' | 'headers'>;

/** The values in an entry that are likely to be secret. */
export function secretsOf({ words, env, url = '', headers }: Values): string[] {
  const secrets: string[] = [];
  const add = (secret: string): void => void secrets.push(secret);
  maskWords(words, add);
  maskUrls(url, add);
  for (const [name, value = ''] of Object.entries({ ...env, ...headers })) {
    const credential = value.replace(/^(?:bearer|basic|token) +/i, '');
    if (value.includes('://')) maskUrls(value, add);
    else if (isSecretName(name) || (looksRandom(credential) && !/[\\/.]/.test(credential))) add(credential);
  }
  return secrets.filter((secret) => !isStandIn(secret));
}

/** Takes the values of these variables and of an entry, however short, out of what a server said. */
export function valueScrubber(values: Values, inherited: Environment = {}): (text: string) => string {
  const plain = Object.entries({ ...inherited, ...values.env, ...values.headers }).flatMap(
    ([name, value = '']) =>
      !HARMLESS.test(name) &&
      !isStandIn(value) &&
      (value.length >= SHORTEST_PLAIN_VALUE || isSecretName(name))
        ? [value, ...value.split(/\r?\n/).filter((line) => line.length >= SHORTEST_PLAIN_VALUE)]
        : [],
  );
  const longestFirst = [...new Set([...secretsOf(values), ...plain])].sort((a, b) => b.length - a.length);
  return (text) =>
    longestFirst.reduce(
      (result, value) =>
        result.replaceAll(value, (found, at: number) => {
          const isInsideWord = /[A-Za-z\d]/.test(result.charAt(at - 1) + result.charAt(at + found.length));
          return isInsideWord && found.length < 8 ? found : '***';
        }),
      text,
    );
}
