import type { Readable } from 'node:stream';
import type { Host as AppHost } from '../../app/runtime.ts';
import type { Dictionary } from '../../core/locales/dictionary.ts';
import type { Output } from '../view/screen.ts';

/** All that a command knows of the process that it runs in. */
export interface Host extends AppHost {
  readonly stdin: Readable & { readonly isTTY?: boolean };
  readonly stdout: Output;
  readonly stderr: Output;
  /** The language that people read, unless it is English. */
  readonly dictionary?: Dictionary | undefined;
  /** The words that run this mcptap, with absolute paths: Node and the script, or the single executable alone. */
  readonly self: readonly [program: string, ...args: string[]];
  /** Returns the function that stops listening. */
  onSignals(signals: readonly NodeJS.Signals[], handler: (signal: NodeJS.Signals) => void): () => void;
}
