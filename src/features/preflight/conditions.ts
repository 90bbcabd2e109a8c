import { delimiter, parse } from 'node:path';
import { withVariables } from '../../net/transport/server-address.ts';
import type { Environment } from '../../net/transport/system.ts';
import type { ClientSpec } from '../client-configs/clients/client-spec.ts';
import { isRelativePath } from '../client-configs/entries/path-issues.ts';
import { type Machine, spellingOf, variableOf } from '../client-configs/machine.ts';
import { geminiPassesOn } from './gemini-environment.ts';

const SDK_POSIX = 'HOME LOGNAME PATH SHELL TERM USER';
const SDK_WINDOWS =
  'APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PROCESSOR_ARCHITECTURE PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE';
const LOCALE = 'LANG LC_ALL TMPDIR TZ __CF_USER_TEXT_ENCODING';
const DOCK_PATH = '/usr/bin:/bin:/usr/sbin:/sbin';
const LINUX_SESSION_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

/** What a server is started with, apart from its command. */
export interface LaunchConditions {
  readonly env: Environment;
  readonly cwd: string;
}

/** A server as its entry, or the command line, gives it. */
export interface ServerCommand {
  readonly words: readonly string[];
  readonly env: Environment;
  readonly cwd: string | undefined;
  /** Set for a project's own server, which clients start there. */
  readonly project: string | undefined;
}

export function pathOf({ env }: Pick<LaunchConditions, 'env'>, platform: NodeJS.Platform): string[] {
  return (variableOf({ env, platform }, 'PATH') ?? '').split(delimiter).filter(Boolean);
}

export function withPath(
  conditions: LaunchConditions,
  folders: readonly string[],
  platform: NodeJS.Platform,
): LaunchConditions {
  const key = spellingOf({ env: conditions.env, platform }, 'PATH');
  return { ...conditions, env: { ...conditions.env, [key]: [...new Set(folders)].join(delimiter) } };
}

/** The shell's PATH is appended to one that the entry sets, so that a folder which the entry lacks can be named. */
export function shellConditions(
  server: ServerCommand,
  machine: Machine,
  client: ClientSpec | undefined,
): LaunchConditions {
  const { platform } = machine;
  const env = withVariables({ ...machine.env, ...providedBy(client, server, machine) }, server.env, platform);
  const folders = [...pathOf(server, platform), ...pathOf(machine, platform)];
  return withPath({ env, cwd: server.cwd ?? server.project ?? machine.cwd }, folders, platform);
}

/** How a client starts the server. If none is given, this is how the TypeScript and Python SDKs do it. */
export function clientConditions(
  server: ServerCommand,
  machine: Machine,
  client: ClientSpec | undefined,
): LaunchConditions {
  if (client?.runsIn === 'desktop') return desktopConditions(server, machine, client);
  const given = { ...providedBy(client, server, machine), ...server.env };
  const env = withVariables(inherited(machine, client), given, machine.platform);
  // A path that was typed relative to the shell's folder is only shorthand, so just the desktop trial warns of it.
  const isShorthand =
    !client && server.words.some((word, index) => isRelativePath(word, index === 0, machine.cwd));
  const usual = client?.runsIn === 'terminal' || isShorthand ? machine.cwd : parse(machine.cwd).root;
  return { env, cwd: server.cwd ?? server.project ?? usual };
}

/** The worst case: started from the Dock or a menu, by a client that does not ask the shell for its PATH. */
export function desktopConditions(
  server: ServerCommand,
  machine: Machine,
  client: ClientSpec | undefined,
): LaunchConditions {
  const { platform, cwd } = machine;
  const path = platform === 'win32' ? {} : { PATH: platform === 'darwin' ? DOCK_PATH : LINUX_SESSION_PATH };
  return {
    env: withVariables(inherited(machine, client), { ...path, ...server.env }, platform),
    cwd: server.cwd ?? (client?.runsIn === 'desktop' ? undefined : server.project) ?? parse(cwd).root,
  };
}

function providedBy(
  client: ClientSpec | undefined,
  { project }: ServerCommand,
  { cwd }: Machine,
): Environment {
  return client?.projectVariable ? { [client.projectVariable]: project ?? cwd } : {};
}

function inherited({ env, platform }: Machine, client: ClientSpec | undefined): Environment {
  const sdk = platform === 'win32' ? SDK_WINDOWS : SDK_POSIX;
  const isIn = (list: string, name: string): boolean =>
    list.split(' ').includes(platform === 'win32' ? name.toUpperCase() : name);
  const keeps = (name: string): boolean => {
    switch (client?.inherits) {
      case 'all':
        return true;
      case 'all-but-secrets':
        return geminiPassesOn(name, env);
      case 'path':
        return isIn('PATH', name);
      case 'sdk-and-locale':
        return isIn(`${sdk} ${LOCALE}`, name);
      default:
        return isIn(sdk, name);
    }
  };
  return Object.fromEntries(Object.entries(env).filter(([name]) => keeps(name)));
}
