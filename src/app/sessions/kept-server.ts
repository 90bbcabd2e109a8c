import { asFailure, Failure } from '../../core/base/failure.ts';
import type { JsonObject } from '../../core/base/json.ts';
import { joinText, msg, type Text } from '../../core/base/text.ts';
import type { Closed, TraceEvent } from '../../core/trace/event.ts';
import type { Sink } from '../../core/trace/sink.ts';
import type { Client } from '../../net/client/client.ts';
import { SharedClient } from '../../net/client/shared-client.ts';
import type { Link, Peer } from '../../net/transport/link.ts';
import type { Server } from '../../net/transport/server-address.ts';
import type { Runtime } from '../runtime.ts';
import { type OpenOptions, type OpenServer, openServer } from '../servers/open-server.ts';

export interface KeptServerOptions extends OpenOptions {
  readonly name: string;
  readonly roots: readonly JsonObject[];
  /** Gets the redacted events of every launch. */
  readonly sink: Sink;
  /** Whoever has joined the connection has lost it. */
  onLost(reason: Failure): void;
}

type State =
  | { readonly name: 'starting' }
  | { readonly name: 'running'; readonly open: OpenServer; readonly shared: SharedClient }
  | { readonly name: 'crashed'; readonly failure: Failure; readonly closed: Closed | undefined };

/** A session's server. Only `restart` starts it, so that a crash is never hidden behind a fresh state. */
export class KeptServer {
  state: State = { name: 'starting' };
  startedAt = new Date();
  restarts = -1;
  readonly #runtime: Runtime;
  readonly #server: Server;
  readonly #options: KeptServerOptions;
  /** Starts and stops take turns. */
  #turn: Promise<unknown> = Promise.resolve();
  #starting: AbortController | undefined;
  #held: { readonly done: Promise<void>; readonly release: () => void } | undefined;
  #closed: Closed | undefined;

  constructor(runtime: Runtime, server: Server, options: KeptServerOptions) {
    this.#runtime = runtime;
    this.#server = server;
    this.#options = options;
  }

  /** Makes `running` wait for the next restart. */
  hold(): void {
    if (this.#held) return;
    let release = (): void => {};
    const done = new Promise<void>((resolve) => {
      release = resolve;
    });
    this.#held = { done, release };
  }

  /** Waits while the server starts, and throws if it is not running then. */
  async running(): Promise<{ readonly client: Client; join(peer: Peer): Link }> {
    for (let turn: unknown; turn !== this.#turn || this.#held; ) {
      await this.#held?.done;
      turn = this.#turn;
      await turn;
    }
    const { state } = this;
    if (state.name === 'crashed') throw state.failure;
    if (state.name === 'starting') throw this.#stopped();
    const { client } = state.open;
    return { client, join: (peer) => state.shared.join(client, peer) };
  }

  /** `why` is a sentence for the commands that are cut off. It resolves when the start has succeeded or failed. */
  restart(why: Text): Promise<unknown> {
    const { name } = this.#options;
    const cutOff = new Failure(
      'unreachable',
      msg`The session ${name} restarted before its server answered.`,
      {
        details: [why],
        hint: msg`Run the command again. The server's state is new.`,
      },
    );
    return this.#inTurn(cutOff, () => this.#start());
  }

  stop(): Promise<unknown> {
    return this.#inTurn(this.#stopped(), async () => {});
  }

  #stopped(): Failure {
    return new Failure('unreachable', msg`The session ${this.#options.name} was stopped.`);
  }

  #inTurn(reason: Failure, then: () => Promise<void>): Promise<unknown> {
    this.#starting?.abort(reason);
    this.#turn = this.#turn.then(async () => {
      const { state } = this;
      this.state = { name: 'starting' };
      if (state.name === 'running') {
        this.#options.onLost(reason);
        await state.open.close();
      }
      await then();
    });
    this.#held?.release();
    this.#held = undefined;
    return this.#turn;
  }

  async #start(): Promise<void> {
    const { roots, sink } = this.#options;
    const shared = new SharedClient(roots);
    this.#starting = new AbortController();
    this.#closed = undefined;
    this.restarts++;
    this.startedAt = new Date();
    try {
      const open = await openServer(this.#runtime, this.#server, {
        ...this.#options,
        signal: this.#starting.signal,
        answer: shared.answer,
        onNotification: shared.notify,
        observe: () => sink,
        rawSink: { write: (event) => this.#observe(event, shared) },
      });
      this.state = { name: 'running', open, shared };
      void open.client.connection.lost.then((reason) => this.#crash(open, reason));
    } catch (error) {
      const failure = asFailure(error, 'unreachable');
      this.state = { name: 'crashed', failure: this.#failedStart(failure), closed: this.#closed };
    } finally {
      this.#starting = undefined;
    }
  }

  #observe(event: TraceEvent, shared: SharedClient): void {
    if (event.kind === 'close') this.#closed = event;
    if (event.kind === 'frame' && event.from === 'server' && event.frame.messages.length === 0)
      shared.broadcast(event.frame);
  }

  #failedStart(failure: Failure): Failure {
    if (this.restarts === 0) return failure;
    const { name } = this.#options;
    const text = joinText([msg`The server of the session ${name} did not start again.`, failure.text], ' ');
    return new Failure(failure.kind, text, { details: failure.details, hint: this.#restartHint() });
  }

  #crash(open: OpenServer, reason: Failure): void {
    if (this.state.name !== 'running' || this.state.open !== open) return;
    const { name, onLost } = this.#options;
    const { code, signal } = this.#closed ?? {};
    const text = signal
      ? msg`The server of the session ${name} was killed by ${signal}, and its state is lost.`
      : code === undefined
        ? msg`The session ${name} has lost its server. ${reason.text}`
        : msg`The server of the session ${name} exited with code ${code}, and its state is lost.`;
    const failure = new Failure('unreachable', text, { details: reason.details, hint: this.#restartHint() });
    this.state = { name: 'crashed', failure, closed: this.#closed };
    onLost(failure);
    this.#turn = this.#turn.then(() => open.close());
  }

  #restartHint(): Text {
    return msg`Start it anew with: mcptap session restart ${this.#options.name}`;
  }
}
