import { spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { didYouMean } from '../../core/base/did-you-mean.ts';
import { asFailure, Failure } from '../../core/base/failure.ts';
import { readTextStream } from '../../core/base/files.ts';
import { asObject, type JsonObject } from '../../core/base/json.ts';
import { tryParseJson } from '../../core/base/json-parse.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { msg } from '../../core/base/text.ts';
import { unlessAborted, within } from '../../core/base/timers.ts';
import {
  decodeFailure,
  decodeText,
  encodeFailure,
  encodeText,
  readChannel,
  writeControl,
} from '../../net/transport/session/channel.ts';
import { askSession } from '../../net/transport/session/session-link.ts';
import { Runtime } from '../runtime.ts';
import { resolveServer } from '../servers/resolve-server.ts';
import type { ServerSettings } from '../servers/server-settings.ts';
import {
  readSessionFile,
  removeSessionFile,
  SESSION_NAME,
  type SessionFile,
  sessionNames,
} from '../sessions/session-file.ts';
import type { SessionPlan } from '../sessions/session-plan.ts';
import { sessionEnded } from '../sessions/session-server.ts';

const STATUS_TIMEOUT_MS = 5000;

export interface StartOptions extends Pick<ServerSettings, 'consent'> {
  /** The command that runs `serveSession` in a process of its own. */
  readonly launcher: readonly string[];
}

/** Starts a session in the background, and gives its status once the server has answered. */
export async function startSession(
  runtime: Runtime,
  plan: SessionPlan,
  { launcher, consent }: StartOptions,
): Promise<JsonObject> {
  const { name } = plan;
  if (!SESSION_NAME.test(name))
    throw new Failure('usage', msg`"${name}" cannot be a session's name.`, {
      hint: msg`The name comes before SERVER, and has up to 40 letters, digits, "-" and "_", as in: mcptap session start dev "node server.js"`,
    });
  const earlier = readSessionFile(runtime, name);
  if (earlier && (await statusOf(earlier)).status === 'ended') removeSessionFile(runtime, earlier);
  // Only this process has a terminal on which to ask for trust.
  const server = await resolveServer(runtime, plan.spec, { ...plan, consent });
  if (server.session)
    throw new Failure('usage', msg`A session named ${server.session.name} is already running.`, {
      hint: msg`Give the server itself as SERVER.`,
    });
  if (server.kind === 'http' && plan.watchedPaths.length > 0)
    throw new Failure(
      'usage',
      msg`Only a server that mcptap starts can be restarted on a change, and this is a URL.`,
    );
  const [program = '', ...args] = launcher;
  const child = spawn(program, args, {
    env: runtime.host.env,
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  child.stdin.on('error', () => {}).end(writeJson(plan));
  const started = new Promise<JsonObject>((resolve, reject) => {
    let failure = new Failure('unreachable', msg`The session's process ended before its server had started.`);
    readChannel(child.stdout, {
      control(message) {
        if (message.note) runtime.note(decodeText(message.note));
        if (message.failure) failure = decodeFailure(message.failure);
        if (message.status) resolve(asObject(message.status) ?? {});
      },
    });
    child.on('error', reject).on('close', () => reject(failure));
  });
  try {
    return await unlessAborted(runtime.signal, started);
  } catch (error) {
    child.kill();
    throw error;
  } finally {
    child.stdout.destroy();
    child.unref();
  }
}

/** The work of a session's own process. It reports to `startSession` on its standard output. */
export async function serveSession(
  starter: Runtime,
  { stdin, stdout }: { readonly stdin: Readable; readonly stdout: Writable },
): Promise<void> {
  const [{ sessionPlan }, { Session }] = await Promise.all([
    import('../sessions/session-plan.ts'),
    import('../sessions/session.ts'),
  ]);
  const runtime = new Runtime(starter.host, {
    note: (text, clean) => writeControl(stdout, { note: encodeText(text, clean) }),
    signal: () => starter.signal,
  });
  try {
    await runtime.loadConfig({ path: starter.config?.path });
    const plan = sessionPlan.parse(tryParseJson(await readTextStream(stdin, 'stdin')));
    const server = await resolveServer(runtime, plan.spec, { ...plan, consent: async () => true });
    await new Session(runtime, server, plan).run((status) => writeControl(stdout, { status }));
  } catch (error) {
    const failure = asFailure(error, 'unreachable');
    writeControl(stdout, { failure: encodeFailure(failure, runtime.clean) });
  } finally {
    runtime.close();
  }
}

/** The status of each session. One that has ended by itself is listed until a command has been told so. */
export function listSessions(runtime: Runtime): Promise<JsonObject[]> {
  return Promise.all(
    sessionNames(runtime)
      .flatMap((name) => readSessionFile(runtime, name) ?? [])
      .map(statusOf),
  );
}

export async function restartSession(
  runtime: Runtime,
  name: string,
  signal = runtime.signal,
): Promise<JsonObject> {
  const file = sessionNamed(runtime, name);
  const status = await unlessAborted(signal, askSession(file, 'restart', runtime.note));
  if (status) return status;
  removeSessionFile(runtime, file);
  throw sessionEnded(file);
}

/** Resolves when the session's processes are gone. */
export async function stopSession(runtime: Runtime, name: string): Promise<JsonObject> {
  const file = sessionNamed(runtime, name);
  const status = await unlessAborted(runtime.signal, askSession(file, 'stop', runtime.note));
  removeSessionFile(runtime, file);
  return { name, ...status, status: 'stopped' };
}

async function statusOf(file: SessionFile): Promise<JsonObject> {
  const { name, endedIdle } = file;
  const asked = askSession(file, 'status', () => {}).then(
    (status) => status ?? { name, status: 'ended', idleSeconds: endedIdle },
  );
  return (await within(STATUS_TIMEOUT_MS, asked)) ?? { name, status: 'unresponsive' };
}

function sessionNamed(runtime: Runtime, typed: string): SessionFile {
  const file = readSessionFile(runtime, typed);
  if (file) return file;
  throw new Failure('usage', msg`There is no session named ${typed}.`, {
    hint: didYouMean(typed, sessionNames(runtime)) ?? msg`mcptap session list shows those that are running.`,
  });
}
