import { relative, resolve } from 'node:path';
import { joinWords } from '../../core/base/shell-words.ts';
import { hasPlaceholder } from '../../core/trace/placeholder.ts';
import { joinTemplate, referenceTo } from '../../features/scenario/format/template.ts';
import type { Server } from '../../net/transport/server-address.ts';
import type { Runtime } from '../runtime.ts';
import type { ServerSettings, ServerSpec } from '../servers/server-settings.ts';
import type { Reporting } from './report-faults.ts';

/** How a finding's command line and its scenario name the server. What is secret in that becomes a variable. */
export function serverLine(
  { host, redactor }: Runtime,
  spec: ServerSpec,
  server: Server,
  {
    env = {},
    cwd,
    headers = [],
    bearerVariable,
    folder = '.',
  }: ServerSettings & { readonly folder?: string | undefined },
): Pick<Reporting, 'server' | 'serverWords' | 'serverSecrets'> {
  const serverSecrets: string[] = [];
  const template = (name: string, value: string, shown: string): string => {
    if (!hasPlaceholder(shown)) return joinTemplate([value]);
    const variable = name.replace(/\W/g, '_').replace(/^(?![A-Za-z])/, 'v');
    serverSecrets.push(variable);
    return referenceTo(variable);
  };
  const templates = (
    entries: readonly (readonly [string, string | undefined])[],
  ): Record<string, string> | undefined =>
    entries.length > 0
      ? Object.fromEntries(
          entries.map(([name, value = '']) => [name, template(name, value, redactor.field(name, value))]),
        )
      : undefined;
  const isNamed = typeof spec === 'string' && spec.startsWith('@');
  const quoted = (word: string): string => joinWords([word], host.platform);
  const setting = (flag: string, name: string, joint: string, value: string): string => {
    const variable = name.replace(/\W/g, '_').toUpperCase();
    const isSecret = hasPlaceholder(redactor.field(name, value));
    return `${flag} ${isSecret ? `${quoted(name + joint)}"$${variable}"` : quoted(name + joint + value)}`;
  };
  const shown =
    server.kind === 'stdio'
      ? joinWords(server.launch.shownCommand, host.platform)
      : redactor.url(server.url.href);
  const serverWords: Reporting['serverWords'] = [
    quoted(isNamed ? spec : shown),
    ...Object.entries(env).map(([name, value = '']) => setting('--env', name, '=', value)),
    ...(cwd === undefined ? [] : [`--cwd ${quoted(cwd)}`]),
    ...headers.map(([name, value]) => setting('-H', name, ':', value)),
    ...(bearerVariable === undefined ? [] : [`--bearer-env ${quoted(bearerVariable)}`]),
  ];
  if (isNamed && server.name !== undefined && Object.keys(env).length === 0 && !server.session)
    return { server: spec, serverWords, serverSecrets };
  if (server.kind === 'http') {
    const url = template('url', server.url.href, redactor.url(server.url.href));
    const given = templates(Object.entries(server.headers));
    return { server: given ? { url, headers: given } : url, serverWords, serverSecrets };
  }
  const { command, shownCommand, cwd: serverFolder } = server.launch;
  const [program = '', ...args] = command.map((word, index) =>
    template(`argument_${index}`, word, shownCommand[index] ?? word),
  );
  const from = relative(resolve(host.cwd, folder), serverFolder).replaceAll('\\', '/');
  return {
    server: { command: program, args, env: templates(Object.entries(env)), cwd: from || undefined },
    serverWords,
    serverSecrets,
  };
}
