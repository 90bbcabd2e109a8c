import type { Observer } from '../../app/servers/open-server.ts';
import { msg, type Text } from '../../core/base/text.ts';
import type { TraceEvent } from '../../core/trace/event.ts';
import { ProbeCrash } from '../../net/transport/stdio/probe-crash.ts';
import { ProbeNoise } from '../../net/transport/stdio/probe-noise.ts';
import { escapeLines } from '../view/escape.ts';
import type { Screen } from '../view/screen.ts';

/** A server that is quick to fail has its last words quoted in the failure, and need not be heard twice. */
const HOLD_MS = 1000;

const NOISE = msg`The server logged a harmless validation error for the server/discover probe. --trace shows it, and pinning the revision with --protocol-version avoids it.`;
const CRASH = msg`The server crashed on the server/discover probe, as old releases of the Python SDK do. --trace shows the traceback, and pinning the revision with --protocol-version avoids it.`;

interface Filters {
  readonly noise: ProbeNoise;
  readonly crash: ProbeCrash;
}

/**
 * Shows a server's stderr, once it is clear that the server has started or is slow to. What the discovery probe
 * causes there takes one line.
 */
export class ServerLog implements Observer {
  readonly showsOnlyStderr = true;
  readonly #screen: Screen;
  readonly #timer = setTimeout(() => this.onConnected(), HOLD_MS).unref();
  readonly #filters = new Map<string, Filters>();
  readonly #said = new Set<Text>();
  #held: string[] | undefined = [];

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  write(event: TraceEvent): void {
    const filters = this.#filters.get(event.conn) ?? { noise: new ProbeNoise(), crash: new ProbeCrash() };
    this.#filters.set(event.conn, filters);
    if (event.kind === 'stderr') this.#read(event.text, filters);
    else if (event.kind === 'frame') {
      filters.noise.noteFrame(event.from, event.frame);
      if (event.from === 'server') this.#release(filters.crash);
    } else if (event.kind === 'close') {
      this.#release(filters.crash);
      this.#filters.delete(event.conn);
    }
  }

  onConnected(): void {
    clearTimeout(this.#timer);
    this.#screen.printAll(this.#held ?? []);
    this.#held = undefined;
  }

  #read(line: string, { noise, crash }: Filters): void {
    if (noise.takes(line)) this.#sayOnce(NOISE);
    else if (!crash.holds(line)) this.#quote(line);
  }

  #release(crash: ProbeCrash): void {
    const { ownLines, isCrash } = crash.release();
    if (isCrash) this.#sayOnce(CRASH);
    for (const line of ownLines) this.#quote(line);
  }

  #sayOnce(text: Text): void {
    if (!this.#said.has(text)) this.#show(this.#screen.say(text));
    this.#said.add(text);
  }

  #quote(line: string): void {
    this.#show(`server: ${escapeLines(line).join('')}`);
  }

  #show(text: string): void {
    if (this.#screen.isBackedUp) return;
    const line = this.#screen.paint.dim(text);
    if (this.#held) this.#held.push(line);
    else this.#screen.print(line);
  }
}
