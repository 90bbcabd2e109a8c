import { basename } from 'node:path';
import { isRecording, isSnapshot } from '../../core/base/file-kind.ts';
import { joinWords } from '../../core/base/shell-words.ts';
import { msg } from '../../core/base/text.ts';
import { kindOfFile, wrongFile } from '../../core/base/wrong-file.ts';
import { launcherOf } from '../../net/transport/launchers/launcher.ts';
import { shownUrl } from '../../net/transport/network/addresses.ts';
import type { Server } from '../../net/transport/server-address.ts';
import { isUrl, parseCommand, serverKindOf } from '../../net/transport/server-argument.ts';
import type { Launch } from '../../net/transport/system.ts';
import type { Runtime } from '../runtime.ts';
import { localServer, remoteServer } from './build-server.ts';
import type { ServerSettings, ServerSpec } from './server-settings.ts';

/** Works out how to reach a server, and has the redactor learn its secrets. Nothing is started or sent. */
export async function resolveServer(
  runtime: Runtime,
  spec: ServerSpec | Server,
  settings: ServerSettings = {},
): Promise<Server> {
  if (typeof spec !== 'string') {
    if ('kind' in spec) return spec;
    return 'url' in spec ? remoteServer(runtime, spec, settings) : localServer(runtime, spec, settings);
  }
  const form = serverKindOf(spec);
  if (form === 'url') return remoteServer(runtime, { url: spec }, settings);
  if (form === 'file') expectNoDataFile(spec);
  if (form === 'name') {
    const name = spec.slice(1);
    const { sessionServer } = await import('../sessions/session-server.ts');
    return (
      (await sessionServer(runtime, name, settings)) ??
      (await import('./named-server.ts')).namedServer(runtime, name, settings)
    );
  }
  return localServer(runtime, { command: parseCommand(spec, runtime.host) }, settings);
}

/** Words that are already split are a command, unless they are one URL. */
export function specOfWords(words: readonly string[]): ServerSpec {
  const [only = '', more] = words;
  return more === undefined && isUrl(only) ? { url: only } : { command: words };
}

/** How a server is shown, without its secrets. */
export function nameOfServer(server: Server): string {
  return server.kind === 'http' ? shownUrl(server.url) : joinWords(server.launch.shownCommand);
}

/** A short name for a local server, such as an entry in a client's config would have. */
export function localName({ command }: Pick<Launch, 'command'>): string {
  const [program = '', ...args] = command;
  const isRunner = /^(?:node|bunx?|deno|uv|python[\d.]*|tsx)(?:\.\w+)?$/.test(basename(program));
  const script = isRunner ? args.find((each) => !each.startsWith('-') && each !== 'run') : undefined;
  const word = launcherOf(command)?.target ?? script ?? program;
  return (
    basename(word)
      .replace(/\.\w+$|(?<=.)(?:[@:]|==).*/, '')
      .replace(/[^\w-]/g, '-') || 'server'
  );
}

function expectNoDataFile(path: string): void {
  const kind = kindOfFile(path);
  if (isRecording(kind) || isSnapshot(kind))
    throw wrongFile(path, kind, {
      wanted: msg`A server is needed here.`,
      hint: msg`A recording becomes a server as "mcptap mock FILE".`,
    });
}
