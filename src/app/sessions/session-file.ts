import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../../core/base/failure.ts';
import { makeFolder, unwritable } from '../../core/base/files.ts';
import { asNumber, asString, at } from '../../core/base/json.ts';
import { tryParseJson } from '../../core/base/json-parse.ts';
import type { SessionAddress } from '../../net/transport/server-address.ts';
import type { Runtime } from '../runtime.ts';

export const SESSION_NAME = /^[A-Za-z\d][\w-]{0,39}$/;

/**
 * How a session is found. It outlives a session that was not stopped, so that the next command can say that the
 * state is gone, instead of starting a configured server of the same name.
 */
export interface SessionFile extends SessionAddress {
  /** The mcptap.json that the session was started with. */
  readonly config?: string | undefined;
  /** It ended after this many seconds without a command. */
  readonly endedIdle?: number | undefined;
}

export function sessionsFolder({ state }: Runtime): string {
  return join(state.path, 'sessions');
}

function pathOf(runtime: Runtime, name: string): string {
  return join(sessionsFolder(runtime), `${name}.json`);
}

export function sessionNames(runtime: Runtime): string[] {
  const folder = sessionsFolder(runtime);
  const files = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  return files.flatMap((file) => /^(.+)\.json$/.exec(file)?.[1] ?? []).sort();
}

export function readSessionFile(runtime: Runtime, name: string): SessionFile | undefined {
  if (!SESSION_NAME.test(name)) return undefined;
  let text: string;
  try {
    text = readFileSync(pathOf(runtime, name), 'utf8');
  } catch {
    return undefined;
  }
  const json = tryParseJson(text);
  return {
    name,
    socket: asString(at(json, 'socket')) ?? pathOf(runtime, name),
    token: asString(at(json, 'token')) ?? '',
    config: asString(at(json, 'config')),
    endedIdle: asNumber(at(json, 'endedIdle')),
  };
}

/** With the flag `wx`, it returns false if the name is taken. */
export function writeSessionFile(runtime: Runtime, file: SessionFile, flag: 'w' | 'wx'): boolean {
  const path = pathOf(runtime, file.name);
  try {
    makeFolder(sessionsFolder(runtime), 0o700);
    writeFileSync(path, JSON.stringify(file), { mode: 0o600, flag });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw unwritable(path, error);
  }
}

export function ownsSessionFile(runtime: Runtime, { name, token }: SessionFile): boolean {
  return readSessionFile(runtime, name)?.token === token;
}

/** Leaves the file alone if a newer session has taken the name. */
export function removeSessionFile(runtime: Runtime, file: SessionFile): void {
  if (!ownsSessionFile(runtime, file)) return;
  rmSync(pathOf(runtime, file.name), { force: true });
  // A session that was killed could not remove its socket.
  if (runtime.host.platform !== 'win32' && file.socket.endsWith('.sock'))
    rmSync(file.socket, { force: true });
}
