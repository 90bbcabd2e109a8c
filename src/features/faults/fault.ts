import type { Text } from '../../core/base/text.ts';

export const FAULT_RULES = [
  'fuzz.exit',
  'fuzz.hang',
  'fuzz.internal-error',
  'fuzz.stdout-noise',
  'fuzz.output-schema',
  'fuzz.invalid-result',
  'fuzz.exception',
  'fuzz.stack-trace',
  'fuzz.secret',
  'fuzz.invalid-accepted',
] as const;

export type FaultRule = (typeof FAULT_RULES)[number];

/** The ways in which an exception that nobody meant to throw reaches a client. */
export const UNHANDLED: readonly FaultRule[] = ['fuzz.internal-error', 'fuzz.exception', 'fuzz.stack-trace'];

/** These may come a moment after the answer. */
export const MAY_BE_LATE: readonly FaultRule[] = ['fuzz.exit', 'fuzz.stdout-noise'];
/** How long they are waited for. */
export const LATE_MS = 300;

/** Something that a server did in one call, and that no input excuses. */
export interface Fault {
  readonly rule: FaultRule;
  readonly message: Text;
  /** The server's own words, by which two faults of one rule in one tool are told apart. */
  readonly cause?: string | undefined;
  readonly evidence?: string | undefined;
  /** It came only after the answer. */
  readonly isLate?: boolean | undefined;
}

/** After it, the server must be started again. */
export function isFatal({ rule }: Fault): boolean {
  return rule === 'fuzz.exit' || rule === 'fuzz.hang';
}
