import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import { Failure } from '../core/base/failure.ts';
import type { Text } from '../core/base/text.ts';
import { shorten } from '../core/base/text.ts';
import { Timers } from '../core/base/timers.ts';
import type { RedactorOptions } from '../core/redaction/redactor.ts';
import { Redactor } from '../core/redaction/redactor.ts';
import { StateFolder } from '../core/trace/state-folder.ts';
import { statePath } from '../core/trace/state-path.ts';
import { DEFAULT_CONFIG } from '../features/client-configs/default-config.ts';
import type { ProjectConfig } from '../features/client-configs/project-config.ts';
import type { System } from '../net/transport/system.ts';

const MAX_VALUE_LENGTH = 600;

/** All that the application knows of the process that it runs in. */
export interface Host extends System {
  /** Empty if the folder has been deleted. */
  readonly cwd: string;
  readonly pid: number;
  readonly parentPid?: number | undefined;
}

/** How the application reaches whoever runs it. */
export interface FrontEnd {
  /** Tells of something that does not stop the work. `clean` must be applied to the values in `text`. */
  note(text: Text, clean: (value: string) => string): void;
  /** Aborts when the work is to stop. It is asked for only by work that can be stopped. */
  signal(): AbortSignal;
  /** Gets work that must not be cut off by the end of the process. */
  finishBeforeExit?(work: Promise<unknown>): void;
  /** Follows the reading of one recording. */
  readingProgress?(reading: ReadingFacts): ReadingProgress | undefined;
  /** Nobody would hear a warning, so a damaged line of a recording is a failure. */
  readonly refusesDamagedLines?: boolean;
}

export interface ReadingFacts {
  readonly path: string;
  /** Zero for a pipe. */
  readonly size: number;
  /** How often the file will be read. */
  readonly passes: number;
  readonly isFollowed: boolean;
  /** What is read is passed on meanwhile, as to standard output. */
  readonly isStreamed: boolean;
}

export interface ReadingProgress {
  advance(byteCount: number): void;
  /** Called before anything is noted, and at the end of each pass. */
  clear(): void;
}

/** What all parts of one command or one library call share. A front end makes it once. */
export class Runtime {
  readonly host: Host;
  readonly frontEnd: FrontEnd;
  readonly state: StateFolder;
  readonly timers = new Timers();
  /** Knows every secret that this run has met. All that mcptap says passes through it. */
  redactor: Redactor;
  config: ProjectConfig | undefined;
  /** Why mcptap.json could not be read, for work that goes on without it. */
  configFailure: { readonly path: string; readonly message: Text; readonly error: Failure } | undefined;
  /** The rules for masking are unknown, so messages leave out whatever they would quote. */
  withholdsValues = false;
  readonly #cleanUps: (() => void)[] = [];

  constructor(host: Host, frontEnd: FrontEnd) {
    this.host = host;
    this.frontEnd = frontEnd;
    this.state = new StateFolder(statePathOrNone(host));
    this.redactor = this.newRedactor();
  }

  /** Reads the given config, or else the current folder's, and then learns the secrets of the environment. */
  async loadConfig({ path, toleratesMistakes }: ConfigOptions = {}): Promise<void> {
    const file = path ?? (existsSync(DEFAULT_CONFIG) ? DEFAULT_CONFIG : undefined);
    if (file !== undefined) {
      const { ProjectConfig } = await import('../features/client-configs/project-config.ts');
      try {
        this.config = new ProjectConfig(file);
      } catch (error) {
        if (!toleratesMistakes || !(error instanceof Failure)) throw error;
        this.configFailure = { path: file, message: error.text, error };
      }
      this.redactor = this.newRedactor();
    }
    this.redactor.learnFrom(this.host.env);
  }

  get signal(): AbortSignal {
    return this.frontEnd.signal();
  }

  /** One that has learnt nothing yet. */
  newRedactor(onMask?: RedactorOptions['onMask']): Redactor {
    return new Redactor({ ...this.config?.redaction, key: this.state.redactionKey, onMask });
  }

  /** A value as it may be shown: without secrets, and then of a bearable length. */
  readonly clean = (value: string): string =>
    this.withholdsValues ? '…' : shorten(this.redactor.text(value), MAX_VALUE_LENGTH);

  readonly note = (text: Text, clean = this.clean): void => this.frontEnd.note(text, clean);

  /** `cleanUp` runs when the runtime is closed, however its work has ended. */
  afterwards(cleanUp: () => void): void {
    this.#cleanUps.push(cleanUp);
  }

  close(): void {
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
  }
}

interface ConfigOptions {
  readonly path?: string | undefined;
  /** A mistake in the file is kept in `configFailure` instead of being thrown. */
  readonly toleratesMistakes?: boolean | undefined;
}

/** Without a home folder there is no state folder. A path that cannot be written to says so to whatever needs one. */
function statePathOrNone(host: Host): string {
  try {
    return statePath(host);
  } catch {
    return devNull;
  }
}
