import { BoundedMap } from '../../core/base/bounded-map.ts';
import type { Text } from '../../core/base/text.ts';
import type { Call } from '../../core/trace/call.ts';
import type { Side, TraceEvent } from '../../core/trace/event.ts';
import { type Step, Steps } from '../../core/trace/steps.ts';
import { type Launcher, launcherOf } from '../../net/transport/launchers/launcher.ts';
import type { Symptoms } from '../../net/transport/link.ts';
import { Evidence } from '../../net/transport/stdio/evidence.ts';
import type { ExchangeExcerpt } from './exchange-excerpt.ts';
import { excerpt } from './wording.ts';

const MAX_EXCHANGES = 200;

/** What is known about one connection so far. */
export class ConnectionState {
  readonly id: string;
  readonly evidence = new Evidence();
  /** Requests whose fate an observer has already accounted for. */
  readonly explained = new WeakSet<Call>();
  /** What the timing suggests about requests whose event stream ended before their answer. */
  readonly cutHints = new WeakMap<Call, Text | undefined>();
  readonly exchanges = new BoundedMap<number | undefined, ExchangeExcerpt>(MAX_EXCHANGES);
  /** The command or URL, which later connections to the same server share. */
  server = '';
  command: readonly string[] = [];
  launcher: Launcher | undefined;
  isHttp = false;
  /** When each side last sent a message. */
  readonly lastMessageAt: Record<Side, number> = { client: -1, server: -1 };
  firstMessageAt: number | undefined;
  now = 0;
  /** Messages up to this line may be missing. */
  lastGapLine = 0;
  #steps = new Steps();

  constructor(id: string) {
    this.id = id;
  }

  get open(): Call[] {
    return this.#steps.open;
  }

  /** The server's last output, and what it suggests. */
  get symptoms(): Symptoms {
    return this.evidence.symptoms({ stdout: '', stderr: '' }, { command: this.command });
  }

  lineOf(call: Call): number {
    return call.line ?? 0;
  }

  read(event: TraceEvent, line: number): Step[] {
    this.now = event.t;
    if (event.kind === 'stderr') this.evidence.noteStderr(excerpt(event.text));
    else if (event.kind === 'gap') this.lastGapLine = line;
    else if (event.kind === 'frame' && event.frame.messages.length > 0) {
      this.lastMessageAt[event.from] = event.t;
      this.evidence.probeNoise.noteFrame(event.from, event.frame);
      if (event.from === 'server') this.firstMessageAt ??= event.t;
      this.evidence.hasSpoken = this.firstMessageAt !== undefined;
    }
    const steps = this.#steps.of(event, line);
    for (const { kind, connection } of steps) {
      if (kind === 'open') {
        this.server = excerpt(connection.address);
        this.command = connection.opened?.command ?? [];
        this.launcher = launcherOf(this.command);
        this.isHttp = connection.opened?.transport === 'http';
      }
    }
    return steps;
  }

  forgetOpen(line: number): void {
    this.#steps = new Steps();
    this.lastGapLine = line;
  }
}

/** A step, and where in the recording it stands. */
export interface LocatedStep {
  readonly step: Step;
  readonly line: number;
  readonly connection: ConnectionState;
}

/** Looks out for one family of causes. */
export interface Observer {
  see?(located: LocatedStep): void;
  /** Nothing more will be seen of these requests, which are still open. */
  abandon?(connection: ConnectionState, open: readonly Call[], closing?: LocatedStep): void;
  /** The connection is over, or the recording is. */
  leave?(connection: ConnectionState): void;
  finish?(): void;
}
