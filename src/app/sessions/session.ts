import type { Socket } from 'node:net';
import { resolve } from 'node:path';
import { asFailure } from '../../core/base/failure.ts';
import { asString, type JsonObject } from '../../core/base/json.ts';
import { english, msg, type Text } from '../../core/base/text.ts';
import { aborted, MAX_TIMEOUT_MS } from '../../core/base/timers.ts';
import type { Frame } from '../../core/protocol/frame.ts';
import { allOf, type Sink } from '../../core/trace/sink.ts';
import type { Server } from '../../net/transport/server-address.ts';
import { encodeFailure, encodeText, writeControl, writeFrame } from '../../net/transport/session/channel.ts';
import type { Runtime } from '../runtime.ts';
import { nameOfServer } from '../servers/resolve-server.ts';
import { observer, recordTo, recordToState } from '../taps/recording-sink.ts';
import { runningRecordingOf } from '../taps/running-taps.ts';
import { KeptServer } from './kept-server.ts';
import { ownsSessionFile, removeSessionFile, writeSessionFile } from './session-file.ts';
import type { SessionPlan } from './session-plan.ts';
import { describeServer } from './session-server.ts';
import { listenAsSession } from './session-socket.ts';

/** How often a session looks whether commands can still find it. */
const FILE_CHECK_MS = 2000;
/** What is noted between commands waits for the next one. */
const MAX_UNHEARD_NOTES = 10;

/** Any later command may bring --elicit, --sample or --root, and a handshake cannot be repeated. */
const CAPABILITIES = { elicitation: { form: {}, url: {} }, sampling: {}, roots: { listChanged: true } };

/** The process behind `@name`: it keeps one server, and serves the commands that connect to its socket. */
export class Session {
  readonly #runtime: Runtime;
  readonly #plan: SessionPlan;
  readonly #server: Server;
  readonly #kept: KeptServer;
  readonly #capabilities: JsonObject;
  readonly #ending = new AbortController();
  /** The commands that use the server or wait for it, and those of them that have joined its connection. */
  readonly #commands = new Set<Socket>();
  readonly #joined = new Set<Socket>();
  #recording: Sink = allOf([]);
  #unheard: Text[] = [];
  #reset: Text | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(runtime: Runtime, server: Server, plan: SessionPlan) {
    this.#runtime = runtime;
    this.#plan = plan;
    this.#server = server;
    this.#capabilities = { ...plan.capabilities, ...CAPABILITIES };
    this.#kept = new KeptServer(runtime, server, {
      ...plan,
      capabilities: this.#capabilities,
      roots: plan.rootUris.map((uri) => ({ uri })),
      onTransportNote: this.#note,
      sink: observer(runtime, {
        write: (event) => {
          this.#recording.write(event);
          if (event.kind === 'stderr')
            for (const socket of this.#joined) writeControl(socket, { stderr: event.text });
        },
        flush: () => this.#recording.flush?.(),
      }),
      onLost: (reason) => {
        for (const socket of this.#joined) this.#fail(socket, reason);
        this.#joined.clear();
      },
    });
  }

  /** Resolves when the session has ended. It rejects, without `onStarted`, if the server does not start. */
  async run(onStarted: (status: JsonObject) => void): Promise<void> {
    const runtime = this.#runtime;
    const { name, idleSeconds } = this.#plan;
    const { signal } = this.#ending;
    void aborted(runtime.signal).then(() => this.#ending.abort('signal'));
    this.#kept.hold();
    const file = await listenAsSession(runtime, name, (socket, action) => this.#serve(socket, action));
    const fileCheck = setInterval(
      () => ownsSessionFile(runtime, file) || this.#ending.abort('stop'),
      FILE_CHECK_MS,
    );
    const stopped = aborted(signal).then(() => this.#kept.stop());
    try {
      await this.#watchFiles();
      this.#recording = allOf(this.#openRecording());
      if (!signal.aborted) await this.#kept.restart(msg``);
      await this.#kept.running();
      onStarted(this.#status());
      this.#armIdleTimer();
    } catch (error) {
      this.#ending.abort('stop');
      throw error;
    } finally {
      await stopped;
      clearInterval(fileCheck);
      if (signal.reason === 'stop') removeSessionFile(runtime, file);
      else if (signal.reason === 'idle' && ownsSessionFile(runtime, file))
        writeSessionFile(runtime, { ...file, endedIdle: idleSeconds }, 'w');
    }
  }

  #openRecording(): Sink[] {
    const { name, isRecorded, recordPath } = this.#plan;
    if (recordPath !== undefined) return [recordTo(this.#runtime, recordPath, { name })];
    return isRecorded ? recordToState(this.#runtime, name) : [];
  }

  async #watchFiles(): Promise<void> {
    const { name, watchedPaths } = this.#plan;
    if (watchedPaths.length === 0) return;
    const { restartOnChange } = await import('../servers/restart-on-change.ts');
    const restart = async ([changed = '']: readonly string[]): Promise<void> => {
      this.#reset = msg`${changed} changed, so the session ${name} restarted its server, whose state is new.`;
      await this.#kept.restart(msg`${changed} changed.`);
    };
    const restarter = { hold: () => this.#kept.hold(), restart, note: this.#note };
    await restartOnChange(this.#runtime, watchedPaths, restarter, this.#ending.signal);
  }

  #serve(socket: Socket, action: string): ((frame: Frame) => void) | undefined {
    if (action === 'status') this.#finish(socket, this.#status());
    else if (action === 'stop') {
      writeControl(socket, this.#status());
      this.#ending.abort('stop');
      // A session that is ending gives no answer, and the command then reads from its file why it has ended.
    } else if (!this.#ending.signal.aborted) {
      this.#commands.add(socket);
      clearTimeout(this.#idleTimer);
      socket.on('close', () => {
        this.#commands.delete(socket);
        this.#joined.delete(socket);
        this.#armIdleTimer();
      });
      if (action === 'connect') return this.#join(socket);
      this.#answer(socket, action).catch((error: unknown) => this.#fail(socket, error));
    }
    return undefined;
  }

  async #answer(socket: Socket, action: string): Promise<void> {
    if (action === 'restart' && !this.#ending.signal.aborted) {
      this.#reset = undefined;
      await this.#kept.restart(msg`mcptap session restart was run.`);
    }
    const { client } = await this.#kept.running();
    const described = { ...describeServer(this.#runtime, this.#server), capabilities: this.#capabilities };
    this.#finish(
      socket,
      action === 'restart' ? this.#status() : { ...described, protocolVersion: client.version },
    );
  }

  #join(socket: Socket): (frame: Frame) => void {
    const joining = this.#kept.running().then(({ join }) => {
      if (socket.destroyed) return undefined;
      this.#joined.add(socket);
      for (const text of this.#reset ? [this.#reset, ...this.#unheard] : this.#unheard)
        this.#tell(socket, text);
      this.#reset = undefined;
      this.#unheard = [];
      const link = join({
        receive: (frame) => writeFrame(socket, frame),
        lost: (reason) => this.#fail(socket, reason),
      });
      socket.on('close', () => void link.close());
      return link;
    });
    const joined = joining.catch((error: unknown) => void this.#fail(socket, error));
    return (frame) => void joined.then((link) => link?.send(frame));
  }

  #armIdleTimer(): void {
    clearTimeout(this.#idleTimer);
    if (this.#commands.size > 0) return;
    const ms = Math.min(this.#plan.idleSeconds * 1000, MAX_TIMEOUT_MS);
    this.#idleTimer = setTimeout(() => this.#ending.abort('idle'), ms);
  }

  #status(): JsonObject {
    const { host, clean } = this.#runtime;
    const { name, watchedPaths, idleSeconds } = this.#plan;
    const { state, startedAt, restarts } = this.#kept;
    const client = state.name === 'running' ? state.open.client : undefined;
    const crash = state.name === 'crashed' ? state : undefined;
    return {
      name,
      status: this.#ending.signal.aborted ? 'stopping' : state.name,
      pid: host.pid,
      server: clean(nameOfServer(this.#server)),
      serverName: client && clean(asString(client.server.info.name) ?? ''),
      protocolVersion: client?.version,
      startedAt: startedAt.toISOString(),
      restarts: Math.max(0, restarts),
      recording: runningRecordingOf(this.#runtime),
      watch: watchedPaths.map((path) => resolve(host.cwd, path)),
      idleSeconds,
      exitCode: crash?.closed?.code,
      signal: crash?.closed?.signal,
      problem: crash && [crash.failure.text, ...crash.failure.details].map((text) => english(text, clean)),
    };
  }

  readonly #note = (text: Text): void => {
    for (const socket of this.#joined) this.#tell(socket, text);
    if (this.#joined.size === 0) this.#unheard = [...this.#unheard, text].slice(-MAX_UNHEARD_NOTES);
  };

  #tell(socket: Socket, text: Text): void {
    writeControl(socket, { note: encodeText(text, this.#runtime.clean) });
  }

  #fail(socket: Socket, error: unknown): void {
    const failure = asFailure(error, 'unreachable');
    this.#finish(socket, { failure: encodeFailure(failure, this.#runtime.clean) });
  }

  #finish(socket: Socket, message: JsonObject): void {
    writeControl(socket, message);
    socket.end();
  }
}
