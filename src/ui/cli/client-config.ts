import { existsSync } from 'node:fs';
import { basename, delimiter, dirname, resolve } from 'node:path';
import { localName } from '../../app/servers/resolve-server.ts';
import type { JsonObject } from '../../core/base/json.ts';
import { msg } from '../../core/base/text.ts';
import type { Server } from '../../net/transport/server-address.ts';
import { findProgram } from '../../net/transport/stdio/find-program.ts';
import type { Launch } from '../../net/transport/system.ts';
import { type Context, configFlag } from './context.ts';
import { nameOf, takesValue } from './flag.ts';
import { listenFlag } from './listen-flags.ts';
import { otlpFlag } from './otlp-flags.ts';
import { nameFlag, printConfigFlag, routeFlag } from './proxy-flags.ts';
import { bearerEnvFlag, cwdFlag, yesFlag } from './server-flags.ts';

/** A client's config entry for this very command line. Clients start servers in any folder, with a short PATH. */
export function clientConfig(context: Context, server: Server | undefined): JsonObject {
  const { host } = context;
  const name =
    context.get(nameFlag) ??
    (server?.kind === 'stdio' ? localName(server.launch) : (server?.url.hostname ?? 'mcptap'));
  const address = context.get(listenFlag);
  if (address?.port === 0) throw context.usageFailure(msg`--print-config needs a fixed port, not 0.`);
  if (address) {
    const origin = `http://${address.host.includes(':') ? `[${address.host}]` : address.host}:${address.port}`;
    const routes = context
      .get(routeFlag)
      .map(([prefix]) => [basename(prefix), { type: 'http', url: new URL(prefix, origin).href }]);
    return {
      mcpServers: Object.fromEntries([
        ...(server ? [[name, { type: 'http', url: `${origin}/mcp` }]] : []),
        ...routes,
      ]),
    };
  }
  const flags = context.arguments.given
    .filter(({ flag }) => ![printConfigFlag, cwdFlag, configFlag, yesFlag].some((each) => each === flag))
    .flatMap(({ flag, text }) => [
      flag.isValue && text ? `${nameOf(flag)}=${text}` : nameOf(flag),
      ...(takesValue(flag) ? [/<(?:file|path)>$/.test(flag.spec) ? resolve(host.cwd, text) : text] : []),
    ]);
  if (context.runtime.config) flags.push(nameOf(configFlag), resolve(context.runtime.config.path));
  const [program, ...ownArgs] = host.self;
  const command = server?.kind === 'stdio' ? absoluteCommand(server.launch) : [];
  const [word = ''] = context.arguments.words;
  const target = word.startsWith('@')
    ? [word]
    : server?.kind === 'stdio'
      ? ['--cwd', server.launch.cwd, '--', ...command]
      : [server?.url.href ?? ''];
  // Scripts such as npx look for their interpreter on the PATH.
  const node = server?.kind === 'stdio' ? findProgram({ ...server.launch, command: ['node'] }) : undefined;
  const found = [program, command[0], node].flatMap((each) => (each ? [dirname(resolve(each))] : []));
  const folders = [...found, '/usr/local/bin', '/usr/bin', '/bin'];
  const env = {
    PATH: host.platform === 'win32' ? undefined : [...new Set(folders)].join(delimiter),
    MCPTAP_HOME: host.env.MCPTAP_HOME ? context.runtime.state.path : undefined,
  };
  if (context.has(otlpFlag))
    context.note(
      msg`Add any OTEL variables to the entry's env: clients do not pass on your shell's variables.`,
    );
  const variable = context.get(bearerEnvFlag);
  if (variable)
    context.note(msg`Add ${variable} to the entry's env: clients do not pass on your shell's variables.`);
  return {
    mcpServers: { [name]: { command: program, args: [...ownArgs, context.name, ...flags, ...target], env } },
  };
}

function absoluteCommand(launch: Launch): string[] {
  const [program = '', ...args] = launch.command;
  const isPath = (word: string): boolean =>
    /[./\\]/.test(word) && !word.startsWith('-') && existsSync(resolve(launch.cwd, word));
  return [
    findProgram(launch) ?? program,
    ...args.map((word) => (isPath(word) ? resolve(launch.cwd, word) : word)),
  ];
}
