import { english, msg, type Text, type TextValue } from './text.ts';

/** Each kind has its own exit code; see `cli/exit-codes.ts`. */
export type FailureKind = 'usage' | 'input' | 'protocol' | 'timeout' | 'unreachable' | 'interrupted';

export interface FailureNotes {
  /** The next step. */
  readonly hint?: Text | undefined;
  /** Evidence, one line each. */
  readonly details?: readonly Text[] | undefined;
}

/** An expected way for a command to go wrong. Any other error is a bug. */
export class Failure extends Error {
  readonly kind: FailureKind;
  readonly text: Text;
  readonly hint: Text | undefined;
  readonly details: readonly Text[];

  constructor(kind: FailureKind, text: Text, { hint, details = [] }: FailureNotes = {}) {
    super(english(text));
    this.name = 'Failure';
    this.kind = kind;
    this.text = text;
    this.hint = hint;
    this.details = details;
  }
}

/** For a place that must go on whatever was thrown. Any other error becomes a failure of this kind. */
export function asFailure(error: unknown, kind: FailureKind): Failure {
  return error instanceof Failure ? error : new Failure(kind, msg`${errorMessage(error)}`);
}

/** Under Jest, Node's own errors come from another realm, and `instanceof` does not know them. */
function isError(value: unknown): value is Error {
  return value instanceof Error || Object.prototype.toString.call(value) === '[object Error]';
}

/** The system's code for an error, such as ENOENT. */
export function errorCode(error: unknown): string | undefined {
  return isError(error) && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** What went wrong, as a part of another message. */
export function causeOf(error: unknown): TextValue {
  return error instanceof Failure ? error.text : errorMessage(error);
}

export function errorMessage(error: unknown): string {
  return isError(error) ? error.message : String(error);
}
