import { dirname, resolve } from 'node:path';
import { closestNames } from '../base/closest.ts';
import { Failure } from '../base/failure.ts';
import { splitWords } from '../base/shell-words.ts';
import { msg } from '../base/text.ts';
import type { Context } from './context.ts';
import { expandVariables, localServer, remoteServer, type Server } from './resolve-server.ts';

/** The server that `@name` stands for. Flags add to what its entry says. */
export async function namedServer(context: Context, name: string): Promise<Server> {
  const { config, host } = context;
  const entries = new Map(Object.entries(config?.fields.servers ?? {}));
  const entry = entries.get(name);
  if (!config || !entry) {
    const [closest] = closestNames(name, [...entries.keys()]);
    throw new Failure('usage', msg`There is no server named @${name}.`, {
      hint: closest
        ? msg`Did you mean @${closest}?`
        : msg`Name it under "servers" in mcptap.json, or give its command or URL.`,
    });
  }
  const expand = (text: string): string => expandVariables(context, text);
  const expandAll = (values: Record<string, string> = {}): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key, expand(value)]));
  const { command = '', args, url } = entry;
  if (url !== undefined) return remoteServer(context, expand(url), expandAll(entry.headers));
  const words = args ? [command, ...args] : splitWords(command, host.platform);
  return localServer(context, words.map(expand), {
    env: expandAll(entry.env),
    cwd: resolve(dirname(config.path), expand(entry.cwd ?? '.')),
  });
}
