import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { Failure } from '../../core/base/failure.ts';
import { makeFolder, unwritable } from '../../core/base/files.ts';
import { asString } from '../../core/base/json.ts';
import { msg } from '../../core/base/text.ts';
import type { Frame } from '../../core/protocol/frame.ts';
import { readChannel } from '../../net/transport/session/channel.ts';
import { askSession } from '../../net/transport/session/session-link.ts';
import type { Runtime } from '../runtime.ts';
import {
  readSessionFile,
  removeSessionFile,
  type SessionFile,
  sessionsFolder,
  writeSessionFile,
} from './session-file.ts';

/** macOS allows the fewest. */
const MAX_SOCKET_PATH_BYTES = 103;
const GREETING_TIMEOUT_MS = 10_000;

/** Serves one connection of the owner's, and returns what takes its frames. */
export type OnConnection = (socket: Socket, action: string) => ((frame: Frame) => void) | undefined;

/** Takes the name, and listens where only this user can connect. The socket is gone when the runtime is closed. */
export async function listenAsSession(
  runtime: Runtime,
  name: string,
  onConnection: OnConnection,
): Promise<SessionFile> {
  const { host, config } = runtime;
  const file: SessionFile = {
    name,
    socket: socketPath(runtime),
    // Other users can open a named pipe on Windows, but cannot read the file that holds this.
    token: randomBytes(24).toString('hex'),
    config: config && resolve(host.cwd, config.path),
  };
  const listener = createServer((socket) => admit(socket, file.token, onConnection)).listen(file.socket);
  runtime.afterwards(() => listener.close());
  await once(listener, 'listening').catch((error: unknown) => {
    throw unwritable(file.socket, error);
  });
  if (host.platform !== 'win32') chmodSync(file.socket, 0o600);
  const earlier = readSessionFile(runtime, name);
  if (earlier && !(await askSession(earlier, 'status', () => {}))) removeSessionFile(runtime, earlier);
  if (!writeSessionFile(runtime, file, 'wx'))
    throw new Failure('usage', msg`A session named ${name} is already running.`, {
      hint: msg`Use it as @${name}, or run mcptap session restart ${name} or mcptap session stop ${name}.`,
    });
  return file;
}

function socketPath(runtime: Runtime): string {
  const id = randomBytes(6).toString('hex');
  if (runtime.host.platform === 'win32') return `\\\\.\\pipe\\mcptap-${id}`;
  const path = join(sessionsFolder(runtime), `${id}.sock`);
  try {
    makeFolder(dirname(path), 0o700);
    if (Buffer.byteLength(path) <= MAX_SOCKET_PATH_BYTES) return path;
    const folder = mkdtempSync(join(tmpdir(), 'mcptap-'));
    runtime.afterwards(() => rmSync(folder, { recursive: true, force: true }));
    return join(folder, `${id}.sock`);
  } catch (error) {
    throw unwritable(path, error);
  }
}

function admit(socket: Socket, token: string, onConnection: OnConnection): void {
  let isAdmitted = false;
  let onFrame: ReturnType<OnConnection>;
  socket.on('error', () => {}).setTimeout(GREETING_TIMEOUT_MS, () => socket.destroy());
  readChannel(socket, {
    frame: (frame) => (isAdmitted ? onFrame?.(frame) : socket.destroy()),
    control(greeting) {
      const given = Buffer.from(asString(greeting.token) ?? '');
      if (isAdmitted || given.length !== token.length || !timingSafeEqual(given, Buffer.from(token)))
        return void socket.destroy();
      isAdmitted = true;
      onFrame = onConnection(socket.setTimeout(0), asString(greeting.action) ?? '');
    },
  });
}
