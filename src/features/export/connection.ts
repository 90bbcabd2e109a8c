import { basename } from 'node:path';
import { shorten } from '../../core/base/text.ts';
import type { Connection } from '../../core/trace/connection.ts';
import { startOf } from './wall-clock.ts';

const MAX_PROGRAM_LENGTH = 100;

/** A connection with the clock and the counter that an export keeps for it. */
export class TimedConnection {
  readonly facts: Connection;
  readonly id: string;
  /** Milliseconds since 1970. A connection whose start is not recorded counts from there. */
  readonly startedAt: number;
  /** The time of its latest event. */
  now = 0;
  calls = 0;
  #program: string | undefined;

  constructor(facts: Connection) {
    this.facts = facts;
    this.id = facts.id;
    this.startedAt = startOf(facts.opened?.at ?? '') ?? 0;
  }

  /** Enough of the command to tell servers apart, such as `node server.js`, without its paths and options. */
  get program(): string | undefined {
    const command = this.facts.opened?.command;
    this.#program ??= command && programOf(command);
    return this.#program;
  }
}

function programOf(command: readonly string[]): string {
  const words = command.filter((word) => !word.startsWith('-')).slice(0, 2);
  return shorten(words.map((word) => basename(word)).join(' '), MAX_PROGRAM_LENGTH);
}
