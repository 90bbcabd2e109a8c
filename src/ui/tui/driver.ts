import type { Text } from '../../core/base/text.ts';
import { pause } from '../../core/base/timers.ts';
import type { Screen } from '../view/screen.ts';
import { type Effect, type Event, initialState, type Notice, type Source, type State } from './state.ts';
import type { ScriptStep } from './terminal/script.ts';
import { Terminal, type TerminalStreams } from './terminal/terminal.ts';
import { update } from './update.ts';
import { view } from './view.ts';

/** Traffic is drawn at most this often; a key is drawn at once. */
const TRAFFIC_MS = 50;
const TICK_MS = 100;
const SCRIPT_KEY_MS = 30;

export interface DriverOptions {
  /** The filter that the screen starts with. */
  readonly filter?: string | undefined;
  readonly device: TerminalStreams;
  readonly screen: Screen;
  readonly source: Source;
  /** Stops the process as Ctrl-Z does, and returns when it goes on. */
  readonly suspend: () => void;
}

/** Why the screen was closed. An error is a bug, but must not break the terminal or a proxy's connection. */
export type CloseReason = 'quit' | 'interrupt' | 'closed' | { readonly error: unknown };

/** Feeds events to `update`, draws `view`, and owns the terminal in between. */
export class Driver {
  state: State;
  /** Gets the effects that concern the source. */
  onEffect: (effect: Effect) => void = () => {};
  /** True once another program has the terminal, whose output a redraw would erase. */
  isDisplaced: () => boolean = () => false;
  readonly ended: Promise<CloseReason>;
  readonly #options: DriverOptions;
  readonly #terminal: Terminal;
  readonly #closing = new AbortController();
  #resolve: (ending: CloseReason) => void = () => {};
  #timer: { readonly handle: NodeJS.Timeout; readonly ms: number } | undefined;
  #isOpen = false;
  #jobs = 0;

  constructor(options: DriverOptions) {
    this.#options = options;
    this.#terminal = new Terminal(options.device, this.dispatch, () => this.close('closed'));
    this.state = initialState(options.screen, options.source, this.#terminal.size, options.filter);
    this.ended = new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  /** Aborts when the screen is left. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** Until this is called the terminal is untouched, so a source that fails at once leaves only its error. */
  open(): void {
    if (this.#isOpen || this.closing.aborted) return;
    this.#isOpen = true;
    this.#terminal.take();
    this.dispatch({ kind: 'resize', size: this.#terminal.size });
  }

  close(ending: CloseReason): void {
    if (this.closing.aborted) return;
    if (typeof ending === 'string') this.#draw();
    this.#isOpen = false;
    clearTimeout(this.#timer?.handle);
    this.#terminal.release(this.isDisplaced());
    this.#resolve(ending);
    this.#closing.abort();
  }

  readonly dispatch = (event: Event): void =>
    this.#guarded(() => {
      const [state, effect] = update(this.state, event);
      this.state = state;
      this.#drawIn(0);
      if (effect) this.#perform(effect);
    });

  /** Schedules a redraw after a session has received new events. */
  readonly refresh = (): void => this.#drawIn(TRAFFIC_MS);

  /** Makes way for other output on the same terminal. The picture comes back below it. */
  stepAside(): void {
    this.#terminal.erase();
    this.refresh();
  }

  /** Shows work as under way, until the function that it returns is called. */
  begin(text: Text): (notice?: Notice) => void {
    const id = ++this.#jobs;
    this.dispatch({ kind: 'began', job: { id, text, since: performance.now() } });
    return (notice) => this.dispatch({ kind: 'ended', id, notice });
  }

  /** Each key waits for the work that is under way, so a script does the same on a slow machine. */
  async play(script: readonly ScriptStep[]): Promise<void> {
    for (const step of script) {
      do await pause(SCRIPT_KEY_MS, this.closing);
      while (!this.closing.aborted && (!this.#isOpen || this.#isWorking));
      if (typeof step === 'number') await pause(step, this.closing);
      else this.dispatch({ kind: 'key', key: step });
    }
  }

  /** A job that waits for the user's answer does not count as work under way. */
  get #isWorking(): boolean {
    const { jobs, prompt } = this.state;
    return jobs.length > 0 && (prompt?.kind !== 'answer' || prompt.isWithdrawn === true);
  }

  #perform(effect: Effect): void {
    if (effect.kind === 'quit' || effect.kind === 'interrupt') this.close(effect.kind);
    else if (effect.kind === 'repaint') this.#terminal.erase();
    else if (effect.kind === 'suspend') {
      this.#terminal.release();
      this.#options.suspend();
      this.#isOpen = false;
      this.open();
    } else this.onEffect(effect);
  }

  #drawIn(ms: number): void {
    if (!this.#isOpen || (this.#timer && this.#timer.ms <= ms)) return;
    clearTimeout(this.#timer?.handle);
    const handle = setTimeout(() => {
      this.#timer = undefined;
      if (this.#terminal.isBehind) return this.refresh();
      this.#draw();
      if (this.#isWorking) this.#drawIn(TICK_MS);
    }, ms);
    this.#timer = { handle, ms };
  }

  #draw(): void {
    if (!this.#isOpen || this.isDisplaced()) return;
    this.#guarded(() => {
      [this.state] = update(this.state, { kind: 'tick', now: performance.now() });
      this.#terminal.draw(view(this.state, this.state.size));
    });
  }

  #guarded(work: () => void): void {
    try {
      if (!this.closing.aborted) work();
    } catch (error) {
      this.close({ error });
    }
  }
}
