import { join } from 'node:path';

export type Environment = Readonly<Record<string, string | undefined>>;

/** What running a server needs from the host. */
export interface System {
  readonly platform: NodeJS.Platform;
  readonly env: Environment;
  kill(pid: number, signal: NodeJS.Signals | 0): void;
}

export interface Launch {
  readonly command: readonly string[];
  /** The command without its secrets, for messages. */
  readonly shownCommand: readonly string[];
  readonly env: Environment;
  readonly cwd: string;
}

/** One of Windows' own programs. A client may give us any PATH, and the current folder would be searched first. */
export function systemProgram(env: Environment, name: string): string {
  return join(env.SystemRoot ?? 'C:\\Windows', 'System32', name);
}
