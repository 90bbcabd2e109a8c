import { errorMessage, Failure } from '../../../core/base/failure.ts';
import { drained } from '../../../core/base/streams.ts';
import { msg, type Text } from '../../../core/base/text.ts';
import { type Frame, MAX_FRAME_BYTES } from '../../../core/protocol/frame.ts';
import type { Tap, TappedConnection, TappedLines } from '../../../core/trace/tap.ts';
import { type Dial, type Link, type Peer, ServerEnded, type Symptoms } from '../link.ts';
import type { Launch, System } from '../system.ts';
import { Evidence } from './evidence.ts';
import { type Exit, ServerProcess } from './server-process.ts';
import { commandDetails, startFailure } from './start-failure.ts';
import { asLine } from './write-line.ts';

/** How long a server gets to exit by itself once its input is closed. Python may take two seconds to shut down. */
export const EXIT_GRACE_MS = 4000;
/** The same where nothing will be said about its exit, because it never spoke or the user has interrupted. */
const SHORT_GRACE_MS = 1000;

export interface StdioOptions {
  readonly system: System;
  readonly tap: Tap;
  readonly note: (text: Text) => void;
  readonly exitGraceMs?: number | undefined;
  readonly interruption?: AbortSignal | undefined;
}

export function dialStdio(launch: Launch, options: StdioOptions): Dial {
  return (peer) => new StdioLink(launch, options, peer);
}

class StdioLink implements Link {
  readonly #launch: Launch;
  readonly #options: StdioOptions;
  readonly #server: ServerProcess;
  readonly #tapped: TappedConnection;
  readonly #sent: TappedLines;
  readonly #stdout: TappedLines;
  readonly #stderr: TappedLines;
  readonly #evidence = new Evidence();
  readonly #done: Promise<void>;
  #isClosing = false;

  constructor(launch: Launch, options: StdioOptions, peer: Peer) {
    this.#launch = launch;
    this.#options = options;
    this.#server = new ServerProcess(launch, options.system);
    this.#tapped = options.tap.open({ transport: 'stdio', command: launch.command });
    this.#sent = this.#tapped.frames('client');
    this.#stderr = this.#tapped.stderr((line) => this.#evidence.noteStderr(line));
    const { stdout, stderr } = this.#server;
    this.#stdout = this.#tapped.frames('server', {
      frame: (frame) => {
        this.#evidence.noteFrame(frame);
        this.#evidence.probeNoise.noteFrame('server', frame);
        const wait = peer.receive(frame);
        if (wait) stdout.pause();
        wait?.then(() => stdout.resume());
      },
      oversized: () => {
        peer.lost(
          new Failure(
            'protocol',
            msg`The server sent a line of more than ${MAX_FRAME_BYTES / 2 ** 20} MB, which is past the limit.`,
          ),
        );
      },
    });
    stdout.on('data', (chunk: Buffer) => this.#stdout.push(chunk));
    stderr.on('data', (chunk: Buffer) => this.#stderr.push(chunk));
    this.#done = this.#server.ended.then((exit) => this.#finish(exit, peer));
  }

  async send(frame: Frame): Promise<void> {
    const line = asLine(frame);
    this.#evidence.probeNoise.noteFrame('client', frame);
    this.#sent.push(line);
    this.#server.stdin.write(line);
    await drained(this.#server.stdin);
  }

  async close(): Promise<void> {
    if (!this.#isClosing) {
      this.#isClosing = true;
      // Nobody waits for its output any more, and holding it back would keep the server from exiting.
      this.#server.stdout.on('pause', () => this.#server.stdout.resume()).resume();
      const isPatient = this.#evidence.hasSpoken && !this.#options.interruption?.aborted;
      const graceMs = this.#options.exitGraceMs ?? (isPatient ? EXIT_GRACE_MS : SHORT_GRACE_MS);
      if (!(await this.#server.stop(graceMs)) && isPatient) {
        this.#options.note(
          msg`The server kept running after its input closed, so it was stopped. Under other clients it may be left behind.`,
        );
      }
    }
    await this.#done;
  }

  symptoms(): Symptoms {
    const { details, hint } = this.#evidence.symptoms(
      { stdout: this.#stdout.peek().toString(), stderr: this.#stderr.peek().toString() },
      this.#launch,
    );
    const silence = msg`Check that the command starts an MCP server on stdio. One that waits for a Content-Length header, as LSP does, never answers. If it only starts slowly, raise --timeout.`;
    return {
      details: [...commandDetails(this.#launch), ...details],
      hint: hint ?? (this.#evidence.hasSpoken ? undefined : silence),
    };
  }

  #finish({ code, signal, error }: Exit, peer: Peer): void {
    this.#stdout.end();
    this.#stderr.end();
    const by = this.#isClosing ? 'client' : 'server';
    const { hadToBeStopped } = this.#server;
    this.#tapped.emit({
      kind: 'close',
      code,
      signal,
      by,
      hadToBeStopped,
      error: error ? errorMessage(error) : undefined,
    });
    if (this.#isClosing) return;
    if (error) {
      peer.lost(startFailure(this.#launch, error));
      return;
    }
    const { details, hint } = this.#evidence.symptoms({ stdout: '', stderr: '' }, this.#launch);
    const text = signal
      ? msg`The server was killed by ${signal} before it answered.`
      : msg`The server exited with code ${code ?? 0} before it answered.`;
    const fallback =
      code === 0
        ? msg`An MCP server keeps reading its standard input. Check that this command starts one.`
        : msg`Run the command by itself to see why it stops.`;
    peer.lost(
      new ServerEnded('unreachable', text, {
        details: [...commandDetails(this.#launch), ...details],
        hint: hint ?? fallback,
      }),
    );
  }
}
