import type { Json } from '../base/json.ts';
import type { Text } from '../base/text.ts';

/** From least to most serious. */
export const SEVERITIES = ['info', 'warning', 'error'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** What the catalogue says about a rule. */
export interface RuleInfo {
  /** A stable `family.name` pair. */
  readonly id: string;
  readonly title: Text;
  /** Why it matters and what to do about it. */
  readonly explanation: Text;
  readonly severity: Severity;
  /** The protocol revisions that it applies to; all when absent. */
  readonly revisions?: readonly string[];
  /** Links to the clause or the reports that it rests on. */
  readonly sources?: readonly string[];
  /** It judges more than requests and their answers, so it cannot pass on a format that keeps only those. */
  readonly needsWire?: boolean | undefined;
}

/** A place in a file. Lines and columns count from 1. */
export interface Location {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  /** The path from the repository's root, as GitHub wants it. */
  readonly repositoryPath?: string | undefined;
}

/** As editors and terminals know it. */
export function formatLocation({ path, line, column }: Location): string {
  return `${path}:${line}:${column}`;
}

export const MAX_FINDING_LINES = 200;

/** One thing that a rule saw. */
export interface Observation {
  /** What it is about: the name of a tool or prompt, a resource's URI, or `server`. */
  readonly subject: string;
  /** A JSON pointer to the place inside the subject. */
  readonly pointer?: string | undefined;
  /** Where a file that a person wrote says it. */
  readonly location?: Location | undefined;
  /** The line of a recording on which it was first seen. */
  readonly line?: number | undefined;
  /** The lines of a recording on which it was seen, up to `MAX_FINDING_LINES` of them. */
  readonly lines?: readonly number[] | undefined;
  readonly message: Text;
  readonly hint?: Text | undefined;
  /** Text from the subject that shows it; may hold several lines. */
  readonly evidence?: string | undefined;
  /** An input that proves it. */
  readonly witness?: Json | undefined;
  /** The SDK that causes it, where the server's own code does not. */
  readonly sdk?: string | undefined;
  /** Set if this case has another severity than its rule. */
  readonly severity?: Severity | undefined;
}

/** A rule that could not run has not passed. */
export interface Skipped {
  readonly skipped: Text;
}

export type Judgement = readonly Observation[] | Skipped;

export interface Rule<Subject> extends RuleInfo {
  judge(subject: Subject): Judgement | Promise<Judgement>;
}
