import { Runtime } from '../../app/runtime.ts';
import { errorMessage, Failure } from '../../core/base/failure.ts';
import type { Json } from '../../core/base/json.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { msg, type Text } from '../../core/base/text.ts';
import { within } from '../../core/base/timers.ts';
import { failureJson } from '../view/failure-json.ts';
import { Screen } from '../view/screen.ts';
import type { Arguments } from './arguments.ts';
import type { CommandSyntax } from './command-syntax.ts';
import { FAILURE_CODES, INTERNAL, signalCode } from './exit-codes.ts';
import { anyText, type Flag, nameOf, optional, toggle } from './flag.ts';
import type { Host } from './host.ts';
import { showReadingProgress } from './reading-progress.ts';

const MAX_FINISHING_MS = 10_000;
const ENDING_SIGNALS: readonly NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];

export const jsonFlag = toggle('--json', msg`print one JSON value, for programs`);

export const configFlag = optional('--config <file>', msg`read this instead of ./mcptap.json`, anyText);

/** What each file in `commands/` exports. It parses, calls the operation of its name in `app`, and prints. */
export interface Command extends CommandSyntax {
  /** Resolves to the exit code. */
  run(context: Context): Promise<number>;
}

/** One run of a command: its arguments, its streams, and the runtime that it hands to the application. */
export class Context {
  readonly host: Host;
  readonly out: Screen;
  readonly err: Screen;
  readonly runtime: Runtime;
  name = '';
  arguments: Arguments = { words: [], trailing: undefined, given: [], wantsHelp: false };
  wantsJson: boolean;
  readonly #unfinished = new Set<Promise<unknown>>();
  #usage = '';
  #words: string[] = [];
  #trailing: readonly string[] | undefined;
  #interruption: AbortController | undefined;
  #interruptedBy: NodeJS.Signals | undefined;

  constructor(host: Host, wantsJson: boolean) {
    this.host = host;
    this.wantsJson = wantsJson;
    this.out = new Screen(host.stdout, host.env, host.dictionary);
    this.err = new Screen(host.stderr, host.env, host.dictionary);
    this.runtime = new Runtime(host, {
      note: (text, clean) =>
        this.err.print(`${this.err.paint.yellow('mcptap:')} ${this.err.say(text, clean)}`),
      signal: () => this.interruption,
      finishBeforeExit: (work) => this.#finishBeforeExit(work),
      readingProgress: (reading) => showReadingProgress(host, this.err, reading),
    });
  }

  async run(name: string, command: Command, parsed: Arguments): Promise<number> {
    this.name = name;
    this.#usage = command.usage;
    this.arguments = parsed;
    this.#words = [...parsed.words];
    this.#trailing = parsed.trailing;
    this.wantsJson =
      this.get(jsonFlag) ||
      parsed.given.some(({ flag, text }) => nameOf(flag) === '--format' && text === 'json');
    await this.runtime.loadConfig({
      path: this.get(configFlag),
      toleratesMistakes: command.survivesBadConfig || command.isProxy,
    });
    // A bad value is refused before anything is started.
    for (const flag of command.flags) this.get(flag);
    try {
      return await command.run(this);
    } finally {
      if (this.#unfinished.size > 0) await within(MAX_FINISHING_MS, Promise.all(this.#unfinished));
      this.runtime.close();
    }
  }

  /** For work that must not be cut off. The command's end waits a while for it, and no signal ends the process meanwhile. */
  #finishBeforeExit(work: Promise<unknown>): void {
    const stopListening = this.host.onSignals(ENDING_SIGNALS, () => {});
    const settled = Promise.allSettled([work]).then(() => {
      stopListening();
      this.#unfinished.delete(settled);
    });
    this.#unfinished.add(settled);
  }

  get<Value>(flag: Flag<Value>): Value {
    return flag.read(this.arguments.given.filter((each) => each.flag === flag).map(({ text }) => text));
  }

  has(flag: Flag): boolean {
    return this.arguments.given.some((each) => each.flag === flag);
  }

  /** The next positional word. `what` names it, as in the usage line. */
  take(what: string): string {
    const word = this.#words.shift();
    if (word === undefined) throw this.usageFailure(msg`${what} is missing.`);
    return word;
  }

  takeOptional(): string | undefined {
    return this.#words.shift();
  }

  takeRest(): string[] {
    return this.#words.splice(0);
  }

  takeTrailing(): readonly string[] | undefined {
    const trailing = this.#trailing;
    this.#trailing = undefined;
    return trailing;
  }

  expectNoMore(): void {
    const [extra] = [...this.#words, ...(this.#trailing ?? [])];
    if (extra !== undefined)
      throw this.usageFailure(
        msg`Did not expect "${extra}". A server's command needs quotes around it, or -- before it.`,
      );
  }

  usageFailure(text: Text): Failure {
    return new Failure('usage', text, { hint: msg`Usage: mcptap ${this.name} ${this.#usage}` });
  }

  /** Aborts on the first Ctrl-C or request to end. A second one is left to end the process at once. */
  get interruption(): AbortSignal {
    if (this.#interruption) return this.#interruption.signal;
    const controller = new AbortController();
    const stopListening = this.host.onSignals(ENDING_SIGNALS, (signal) => {
      stopListening();
      this.#interruptedBy = signal;
      controller.abort(new Failure('interrupted', msg`Interrupted; what was under way has been cancelled.`));
    });
    this.#interruption = controller;
    return controller.signal;
  }

  get isInteractive(): boolean {
    return this.host.stderr.isTTY === true && this.host.stdin.isTTY === true;
  }

  readonly note = (text: Text): void => this.runtime.note(text);

  printJson(value: Json): void {
    this.out.print(writeJson(value, { indent: 2 }));
  }

  /** Explains an error, and gives its exit code. */
  report(error: unknown): number {
    const stack = (error instanceof Error && error.stack?.split('\n').slice(1)) || [];
    const { kind, text, hint, details } =
      error instanceof Failure
        ? error
        : ({
            kind: 'internal',
            text: msg`Internal error: ${errorMessage(error)}`,
            hint: msg`This is a bug in mcptap. Please report it.`,
            details: stack.map((line) => msg`${line.trim()}`),
          } as const);
    const { err } = this;
    const { clean } = this.runtime;
    err.print(
      `${err.paint.red('mcptap:')} ${err.say(text, clean)}`,
      ...details.map((detail) => `  ${err.paint.dim(err.say(detail, clean))}`),
      ...(hint ? [`  ${err.say(hint, clean)}`] : []),
    );
    if (this.wantsJson) this.printJson({ failure: failureJson({ kind, text, hint, details }, clean) });
    if (kind === 'interrupted' && this.#interruptedBy) return signalCode(this.#interruptedBy);
    return kind === 'internal' ? INTERNAL : FAILURE_CODES[kind];
  }
}
