import { resolve } from 'node:path';
import { Failure } from '../base/failure.ts';
import { splitWords } from '../base/shell-words.ts';
import { msg } from '../base/text.ts';
import type { HeaderMap } from '../trace/event.ts';
import { isFile } from '../transport/stdio/find-program.ts';
import type { Launch } from '../transport/system.ts';
import type { Context } from './context.ts';
import { bearerEnvFlag, cwdFlag, envFlag, headerFlag } from './server-flags.ts';

export interface LocalServer {
  readonly kind: 'stdio';
  readonly launch: Launch;
}

export interface RemoteServer {
  readonly kind: 'http';
  readonly url: URL;
  readonly headers: HeaderMap;
}

export type Server = LocalServer | RemoteServer;

/** The SERVER of a command line: what follows `--`, or else the next word. */
export function takeServer(context: Context): Server {
  const trailing = context.takeTrailing();
  return trailing ? resolveWords(context, trailing) : resolveServer(context, context.take('SERVER'));
}

export function resolveWords(context: Context, words: readonly string[]): Server {
  const [only = '', more] = words;
  return more === undefined && isUrl(only) ? resolveServer(context, only) : localServer(context, words);
}

export function resolveServer(context: Context, word: string): Server {
  if (isUrl(word)) return remoteServer(context, word);
  if (word.startsWith('@')) {
    throw new Failure('usage', msg`There is no server named ${word}.`, {
      hint: msg`Give its command or its URL.`,
    });
  }
  const scheme = /^(\w+):\/\/\S*$/.exec(word)?.[1];
  if (scheme)
    throw new Failure('usage', msg`mcptap does not speak ${scheme}://.`, {
      hint: msg`Give an http:// or https:// URL, or a command.`,
    });
  // A path with spaces in it is one word, though nobody quoted it twice.
  const isProgram = /\s/.test(word) && isFile(resolve(context.host.cwd, word));
  return localServer(context, isProgram ? [word] : splitWords(word, context.host.platform));
}

export function isUrl(word: string): boolean {
  return /^https?:\/\//i.test(word);
}

export function parseServerUrl(text: string): URL {
  if (isUrl(text) && URL.canParse(text)) return new URL(text);
  throw new Failure('usage', msg`${text} is not a valid http:// or https:// URL.`, {
    hint: msg`An example: https://example.com/mcp`,
  });
}

function localServer(context: Context, command: readonly string[]): LocalServer {
  const { host, redactor } = context;
  if (!command[0]) throw context.usageFailure(msg`The server's command is empty.`);
  const given = Object.fromEntries(context.get(envFlag));
  redactor.learnFrom(given);
  const cwd = resolve(host.cwd, context.get(cwdFlag) ?? '.');
  return {
    kind: 'stdio',
    launch: { command, shownCommand: redactor.words(command), env: { ...host.env, ...given }, cwd },
  };
}

function remoteServer(context: Context, text: string): RemoteServer {
  context.redactor.text(text);
  return { kind: 'http', url: parseServerUrl(text), headers: userHeaders(context) };
}

export function userHeaders(context: Context): HeaderMap {
  const headers = new Map<string, string>();
  for (const [spelling, text] of context.get(headerFlag)) {
    const name = spelling.trim().toLowerCase();
    // Sending a placeholder as the credential gives a 401 that explains nothing.
    const value = text
      .trim()
      .replace(/\$\{(\w+)\}/g, (_, variable: string) => requiredVariable(context, variable));
    headers.set(
      name,
      headers.has(name) ? `${headers.get(name)}${name === 'cookie' ? ';' : ','} ${value}` : value,
    );
  }
  const variable = context.get(bearerEnvFlag);
  if (variable !== undefined)
    headers.set('authorization', `Bearer ${requiredVariable(context, variable).replace(/^bearer /i, '')}`);
  context.redactor.learnFrom(Object.fromEntries(headers));
  for (const [name, value] of headers) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t -~\x80-\xff]/.test(value)) {
      throw new Failure('usage', msg`The header ${name} has a character that HTTP does not allow.`, {
        hint: msg`Look for a line break, or for text that is not Latin-1.`,
      });
    }
  }
  return Object.fromEntries(headers);
}

export function requiredVariable({ host }: Context, name: string): string {
  const value = host.env[name]?.trim();
  if (value) return value;
  throw new Failure('usage', msg`The variable ${name} is not set, so nothing was sent.`, {
    hint: msg`Export it first. Give the variable's name, not its value.`,
  });
}
