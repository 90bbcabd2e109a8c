import { english, msg, shorten, Text } from '../../core/base/text.ts';
import { MODERN_VERSION } from '../../core/protocol/era.ts';
import { type Judgement, MAX_FINDING_LINES, type Observation } from '../../core/report/rule.ts';
import type { Check, CheckResult, Fault } from './check.ts';
import type { CheckEvent } from './check-events.ts';
import { clauseLink } from './clause.ts';
import type { ConnectionState } from './connection-state.ts';
import { MAX_FRAME_LENGTH, proofOf, subjectOf } from './evidence.ts';
import { isPythonDeviation, PYTHON_SDK, usesPythonSdk } from './python-sdk.ts';

const MAX_FINDINGS = 20;
/** In other families, the same fault in the answers to many requests is one finding. */
const ABOUT_ENTRIES = /^(?:apps|tools|prompts|resources|content|icons|mrtr|elicit|sampling)\./;

export interface Grading {
  /** Deviations that the official SDKs share are errors too. */
  readonly isStrict: boolean;
  /** Applied to a frame before it is shortened, so that no secret is cut in two and missed. */
  readonly redact: (text: string) => string;
}

/** What one check has found so far. Repeats count once. */
export class Tally {
  readonly check: Check;
  readonly #grading: Grading;
  readonly #found = new Map<string, Observation & { readonly lines: number[] | undefined }>();
  /** By key, where each finding was seen that the Python SDK would cause. Only the end shows if the server uses it. */
  readonly #likePython = new Map<string, ConnectionState>();
  #isExercised = false;

  constructor(check: Check, grading: Grading) {
    this.check = check;
    this.#grading = grading;
  }

  /** `line` is where a recording shows it. */
  add(checkResult: CheckResult, context: CheckEvent | undefined, line?: number): void {
    if (checkResult === undefined) return;
    this.#isExercised = true;
    if (checkResult === true) return;
    const seen: Fault = checkResult instanceof Text ? { message: checkResult } : checkResult;
    const isLikePython = context && isPythonDeviation(this.check.id, context, seen);
    const fault = isLikePython ? { ...seen, isLikeSdk: true } : seen;
    const { message } = fault;
    const severity = this.#severityOf(fault);
    // Milder findings must not crowd out the one that fails the check.
    const isWorse = (): boolean =>
      severity === 'error' && ![...this.#found.values()].some((each) => each.severity === severity);
    if (this.#found.size >= MAX_FINDINGS && !isWorse()) return;
    const subject = (context && subjectOf(context)) ?? (isAboutClient(this.check) ? 'client' : 'server');
    const key = `${ABOUT_ENTRIES.test(this.check.id) ? subject : ''} ${severity} ${isLikePython === true} ${english(message)}`;
    const known = this.#found.get(key);
    if (line !== undefined && known?.lines && known.lines.length < MAX_FINDING_LINES) known.lines.push(line);
    if (known) return;
    if (isLikePython) this.#likePython.set(key, context.connection);
    const proof = fault.proof ?? (context ? proofOf(context) : []);
    this.#found.set(key, {
      subject,
      severity,
      lines: line === undefined ? undefined : [line],
      message,
      hint: this.#hint(fault, context?.version),
      evidence:
        proof.map((line) => shorten(this.#grading.redact(line), MAX_FRAME_LENGTH)).join('\n') || undefined,
    });
  }

  judgement(reasonToSkip: Text): Judgement {
    if (!this.#isExercised) return { skipped: reasonToSkip };
    return [...this.#found].map(([key, found]) => {
      const connection = this.#likePython.get(key);
      return connection && usesPythonSdk(connection) ? { ...found, sdk: PYTHON_SDK } : found;
    });
  }

  #severityOf({ severity = this.check.severity, isLikeSdk }: Fault): Check['severity'] {
    if (!isLikeSdk || severity === 'info') return severity;
    return this.#grading.isStrict ? 'error' : 'warning';
  }

  #hint({ isLikeSdk }: Fault, version: string | undefined): Text {
    const { clause, title, revisions } = this.check;
    const revision = version || (revisions?.at(-1) ?? MODERN_VERSION);
    const place = `${clause.join(' § ')} ${clauseLink(clause, revision)}`;
    const source = msg`${title}. See ${place}`;
    // A title says what is right, so by itself it would seem to contradict the finding.
    const rule = msg`Expected: ${source}`;
    return isLikeSdk ? msg`An official SDK or reference server deviates in the same way. ${rule}` : rule;
  }
}

export function isAboutClient({ id }: Check): boolean {
  return id.startsWith('client.');
}
