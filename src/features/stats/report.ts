// The report is plain JSON, for the terminal, for programs and for the page. What is unknown is null, never 0.

export const STRUGGLE_KINDS = [
  'invalidArguments',
  'inventedArguments',
  'inventedTool',
  'repeats',
  'corrections',
] as const;

export type StruggleKind = (typeof STRUGGLE_KINDS)[number];

export type LatencyStats = {
  readonly p50: number;
  readonly p95: number;
  readonly p99: number;
  readonly max: number;
};

/** One way in which calls went wrong, and where it first happened. */
export type Example = {
  readonly kind: StruggleKind;
  /** A pointer into the arguments, the names of arguments, or the listed tool that was probably meant. */
  readonly subject: string;
  /** For invalid arguments, what the schema asks. */
  readonly reason?: string | undefined;
  readonly count: number;
  readonly file: string;
  readonly line: number;
};

/** What some calls add up to. */
export type Usage = {
  /** A call counts once, with all its input rounds and task polls. */
  readonly calls: number;
  readonly errors: number;
  readonly cancelled: number;
  readonly unanswered: number;
  readonly resultTokens: number;
  readonly maxResultTokens: number;
  /** Images, audio and binary resources in the results, which are not counted as tokens. */
  readonly media: number;
  readonly latencyMs: LatencyStats | null;
  /** The calls of each kind. One call may be of several. */
  readonly struggles: Readonly<Record<StruggleKind, number>>;
  /** The calls of any of those kinds. */
  readonly strugglingCalls: number;
  /** The calls that could not be compared with a listed schema. */
  readonly uncheckedCalls: number;
};

export type ToolStats = Usage & {
  readonly name: string;
  /** The `name` of one of the report's servers. */
  readonly server: string;
  /** Whether the server's newest listing has it, or null if the recordings do not tell. */
  readonly isListed: boolean | null;
  /** It is hidden from the model, so it costs no tokens. */
  readonly isAppOnly: boolean;
  /** Null if no listing of it was recorded. */
  readonly definitionTokens: number | null;
  readonly examples: readonly Example[];
};

export type Totals = Usage & {
  /** Of the tools that are listed now. Null unless every listing is there in full. */
  readonly definitionTokens: number | null;
  /** The listed tools that a model could call and never did, and what their definitions cost. */
  readonly unusedTools: number | null;
  readonly unusedTokens: number | null;
};

export type ServerStats = Totals & {
  /** Unique in the report. */
  readonly name: string;
  /** Its command or URL. */
  readonly address: string;
  readonly listing: 'complete' | 'partial' | 'missing';
};

export type StatsReport = {
  readonly files: readonly string[];
  /** The most costly first. */
  readonly tools: readonly ToolStats[];
  readonly servers: readonly ServerStats[];
  readonly totals: Totals;
  /** Messages or lines that are missing from the recordings, so that the counts may be too low. */
  readonly gaps: number;
};

export function isUnused({ calls, isListed, isAppOnly }: ToolStats): boolean {
  return calls === 0 && isListed === true && !isAppOnly;
}

export function totalTokens({ definitionTokens, resultTokens }: ToolStats): number {
  return (definitionTokens ?? 0) + resultTokens;
}
