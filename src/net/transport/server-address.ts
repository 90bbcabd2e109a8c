import { Failure } from '../../core/base/failure.ts';
import type { JsonObject } from '../../core/base/json.ts';
import { msg } from '../../core/base/text.ts';
import type { Redactor } from '../../core/redaction/redactor.ts';
import type { HeaderMap } from '../../core/trace/event.ts';
import type { LoginSettings } from './login-settings.ts';
import { isUrl } from './server-argument.ts';
import type { Environment, Launch } from './system.ts';

/** Where a running `mcptap session` listens. */
export interface SessionAddress {
  readonly name: string;
  readonly socket: string;
  readonly token: string;
}

interface AnyServer {
  /** Its entry's name, if it comes from a config. */
  readonly name?: string | undefined;
  /** It is reached through this session's connection, on which `capabilities` were declared. */
  readonly session?: (SessionAddress & { readonly capabilities: JsonObject }) | undefined;
  /** The only revision to speak with it, where its entry pins one. */
  readonly protocolVersion?: string | undefined;
}

export interface LocalServer extends AnyServer {
  readonly kind: 'stdio';
  readonly launch: Launch;
}

export interface RemoteServer extends AnyServer {
  readonly kind: 'http';
  readonly url: URL;
  readonly headers: HeaderMap;
  /** The OAuth settings of its entry. */
  readonly login?: LoginSettings | undefined;
}

export type Server = LocalServer | RemoteServer;

export function parseServerUrl(text: string): URL {
  if (isUrl(text) && URL.canParse(text)) return new URL(text);
  throw new Failure('usage', msg`${text} is not a valid http:// or https:// URL.`, {
    hint: msg`An example: https://example.com/mcp`,
  });
}

/**
 * Adds variables to an environment. On Windows, other spellings of their names are removed, because it does not
 * tell PATH from Path and Node would pass on the first in the alphabet.
 */
export function withVariables(inherited: Environment, given: Environment, platform: string): Environment {
  const replaced = new Set(platform === 'win32' ? Object.keys(given).map((name) => name.toUpperCase()) : []);
  const kept = Object.entries(inherited).filter(([name]) => !replaced.has(name.toUpperCase()));
  return { ...Object.fromEntries(kept), ...given };
}

/** Checks a user's headers, and lets the redactor learn the secrets among them. Their names must be in lower case. */
export function prepareHeaders(
  given: Iterable<readonly [name: string, value: string]>,
  redactor: Redactor,
): HeaderMap {
  const headers = Object.fromEntries(given);
  redactor.learnFromGiven(headers);
  for (const [name, value] of Object.entries(headers)) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t -~\x80-\xff]/.test(value)) {
      throw new Failure('usage', msg`The header ${name} has a character that HTTP does not allow.`, {
        hint: msg`Look for a line break, or for text that is not Latin-1.`,
      });
    }
  }
  return headers;
}
