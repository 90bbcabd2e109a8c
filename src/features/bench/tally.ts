import type { Text } from '../../core/base/text.ts';
import { Distribution } from './distribution.ts';

export const ERROR_KINDS = ['timeouts', 'protocolErrors', 'toolErrors', 'transportErrors'] as const;

export type ErrorKind = (typeof ERROR_KINDS)[number];

export interface CallError {
  readonly kind: ErrorKind;
  /** Worked out only for the first of its kind. */
  message(): Text;
}

/** What a number of calls add up to. */
export class Tally {
  calls = 0;
  successes = 0;
  readonly errorCounts: Record<ErrorKind, number> = {
    timeouts: 0,
    protocolErrors: 0,
    toolErrors: 0,
    transportErrors: 0,
  };
  readonly firstErrors = new Map<ErrorKind, Text>();
  /** Quick refusals would flatter a server, and so would leaving out the calls that it never answered. */
  readonly latency = new Distribution();

  get errors(): number {
    return this.calls - this.successes;
  }

  add(ms: number, error: CallError | undefined): void {
    this.calls++;
    if (!error || error.kind === 'timeouts') this.latency.add(ms);
    if (!error) this.successes++;
    else if (this.errorCounts[error.kind]++ === 0) this.firstErrors.set(error.kind, error.message());
  }
}
