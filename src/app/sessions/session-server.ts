import { resolve } from 'node:path';
import { Failure } from '../../core/base/failure.ts';
import { asObject, asString, type Json, type JsonObject, members, stringsIn } from '../../core/base/json.ts';
import { msg } from '../../core/base/text.ts';
import { formatSpan } from '../../core/base/units.ts';
import type { Server } from '../../net/transport/server-address.ts';
import { askSession, sessionGone } from '../../net/transport/session/session-link.ts';
import type { Runtime } from '../runtime.ts';
import { remoteServer } from '../servers/build-server.ts';
import type { ServerSettings } from '../servers/server-settings.ts';
import { readSessionFile, removeSessionFile, type SessionFile } from './session-file.ts';

/** The server behind the session `@name`, or `undefined` if that name is no session's. */
export async function sessionServer(
  runtime: Runtime,
  name: string,
  settings: ServerSettings,
): Promise<Server | undefined> {
  const file = readSessionFile(runtime, name);
  if (!file || isShadowed(runtime, file)) return undefined;
  const described = await askSession(file, 'describe', runtime.note);
  if (!described) {
    const ended = sessionEnded(readSessionFile(runtime, name) ?? file);
    removeSessionFile(runtime, file);
    throw ended;
  }
  const { env = {}, cwd, headers = [], bearerVariable } = settings;
  if (Object.keys(env).length + headers.length > 0 || (cwd ?? bearerVariable) !== undefined)
    runtime.note(
      msg`The session ${name} keeps the variables, folder and headers that it was started with. Give new ones to mcptap session start.`,
    );
  return {
    ...serverIn(runtime, described),
    name,
    protocolVersion: asString(described.protocolVersion),
    session: { ...file, capabilities: asObject(described.capabilities) ?? {} },
  };
}

/** Sessions belong to the user and not to a folder, so one from elsewhere must not hide this project's own server. */
function isShadowed({ config, host }: Runtime, file: SessionFile): boolean {
  const isOwnName = config !== undefined && Object.hasOwn(config.fields.servers ?? {}, file.name);
  return isOwnName && resolve(host.cwd, config.path) !== file.config;
}

export function sessionEnded({ name, endedIdle }: SessionFile): Failure {
  const gone = sessionGone(name);
  if (endedIdle === undefined) return gone;
  return new Failure(
    'unreachable',
    msg`The session ${name} ended after ${formatSpan(endedIdle * 1000)} without a command, and its state is lost.`,
    { hint: gone.hint },
  );
}

/** What a session tells its owner of its server, so that a command can name it and mask its secrets. */
export function describeServer({ host }: Runtime, server: Server): JsonObject {
  if (server.kind === 'http') return { url: server.url.href, headers: server.headers };
  const { command, shownCommand, env, cwd } = server.launch;
  const given = Object.keys(env).filter((name) => env[name] !== host.env[name]);
  return { command, shownCommand, env, given, cwd };
}

function serverIn(runtime: Runtime, described: JsonObject): Server {
  const { host, redactor } = runtime;
  const url = asString(described.url);
  if (url !== undefined) return remoteServer(runtime, { url, headers: strings(described.headers) }, {});
  const command = stringsIn(described.command);
  const env = strings(described.env);
  const only = (names: readonly string[]): Record<string, string | undefined> =>
    Object.fromEntries(names.map((name) => [name, env[name]]));
  redactor.learnFromGiven(only(stringsIn(described.given)));
  redactor.learnFrom(only(Object.keys(env).filter((name) => env[name] !== host.env[name])));
  redactor.learnFromCommand(command);
  const shownCommand = stringsIn(described.shownCommand);
  return { kind: 'stdio', launch: { command, shownCommand, env, cwd: asString(described.cwd) ?? '' } };
}

function strings(json: Json | undefined): Record<string, string> {
  return Object.fromEntries(members(json).map(([name, value]) => [name, asString(value) ?? '']));
}

/** For work that starts a server anew, or may crash it. A session keeps its state, and the work gets a copy of its server. */
export function outsideSession(runtime: Runtime, server: Server): Server {
  if (!server.session) return server;
  runtime.note(
    msg`This needs connections of its own, so it uses the server of the session ${server.session.name} and not the session itself.`,
  );
  return { ...server, session: undefined, protocolVersion: undefined };
}
