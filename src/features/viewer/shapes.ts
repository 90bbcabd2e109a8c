import * as z from 'zod/mini';
import { STRUGGLE_KINDS } from '../stats/report.ts';

// What the page gets, from the API or from inside an export. This file and `list/` also run in a browser.
// Traffic travels as text, so that the page can keep every digit and show the exact frames.

const optionalText = z.optional(z.string());
const optionalNumber = z.optional(z.number());

/** A message in each language of the page, which does not hold the terminal's dictionary. */
export const Translated = z.object({ en: z.string(), zh: optionalText });
export type Translated = z.infer<typeof Translated>;

export const Problem = z.object({
  message: Translated,
  hint: z.optional(Translated),
  details: z.array(Translated),
});
export type Problem = z.infer<typeof Problem>;

/** A recording that the page can show. */
export const Session = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(['tap', 'session', 'sent', 'file', 'recent']),
  client: optionalText,
  path: optionalText,
  bytes: z.number(),
  changedAt: z.number(),
  isLive: z.boolean(),
  /** It is shown until the user chooses. */
  isDefault: z.boolean(),
  /** Its calls were sent from a viewer, and not by a client. */
  isSent: z.optional(z.boolean()),
  /** Its server crashed, or did not start. */
  hasFailed: z.optional(z.boolean()),
  /** The share of the file that has been read, while reading goes on. */
  progress: optionalNumber,
  problem: z.optional(Problem),
});
export type Session = z.infer<typeof Session>;

/** A form that a server wants filled in. Its schema is JSON text. */
export const Ask = z.object({ id: z.number(), server: z.string(), message: z.string(), schema: z.string() });
export type Ask = z.infer<typeof Ask>;

export const Sessions = z.object({ sessions: z.array(Session), asks: z.array(Ask) });
export type Sessions = z.infer<typeof Sessions>;

/** What the index knows of a row without reading the file. */
export const RowFacts = z.object({
  /** A call, or else the kind of the step that belongs to no call. */
  kind: z.string(),
  from: z.optional(z.enum(['client', 'server'])),
  method: optionalText,
  tool: optionalText,
  server: optionalText,
  serverInfoName: optionalText,
  status: z.optional(
    z.enum(['ok', 'tool_error', 'protocol_error', 'http_failure', 'cancelled', 'unanswered', 'open']),
  ),
  /** The last answer was not yet the call's result. */
  waitsFor: z.optional(z.enum(['input', 'task'])),
  isError: z.boolean(),
  /** It is listed only on request, like the opening of each HTTP connection. */
  isQuiet: z.boolean(),
  httpStatus: optionalNumber,
  errorCode: optionalNumber,
  /** Milliseconds since 1970, or since the connection opened if the recording has no date. */
  start: z.number(),
  durationMs: optionalNumber,
  size: z.number(),
});
export type RowFacts = z.infer<typeof RowFacts>;

/** The facts that many rows share. */
export const Traits = z.omit(RowFacts, {
  server: true,
  serverInfoName: true,
  start: true,
  durationMs: true,
  size: true,
});
export type Traits = z.infer<typeof Traits>;

export const Row = z.extend(RowFacts, {
  /** The session's id and the row's number, with a dot between. */
  key: z.string(),
  /** The name of a row that is no call. */
  label: z.optional(Translated),
  target: optionalText,
  /** The start of the arguments, or of the text. */
  preview: z.string(),
  /** The start of what went wrong. */
  errorText: optionalText,
  /** How many steps nest under it. */
  nested: z.number(),
  resendOf: optionalText,
});
export type Row = z.infer<typeof Row>;

/** A part of the list, and what all of the list adds up to. */
export const RowPage = z.object({
  /** Changes whenever the list or a row of it does. */
  version: z.string(),
  total: z.number(),
  calls: z.number(),
  errors: z.number(),
  unanswered: z.number(),
  /** The share of the rows that the filter has been through, until that is all and they are in order. */
  searched: optionalNumber,
  from: z.number(),
  /** Left out if the version is the one that the page has. */
  rows: z.optional(z.array(Row)),
  /** Where the row that was asked for stands in the list. */
  position: optionalNumber,
});
export type RowPage = z.infer<typeof RowPage>;

export const RowStep = z.object({
  kind: z.string(),
  /** For a step of HTTP. */
  phase: optionalText,
  /** A `task` is the poll's answer that holds the call's result. */
  role: z.optional(z.enum(['request', 'answer', 'task'])),
  from: z.optional(z.enum(['client', 'server'])),
  label: Translated,
  /** Since the row began. */
  afterMs: z.number(),
  line: z.number(),
  isTrouble: z.boolean(),
  text: z.string(),
  /** The length of the whole text, if `text` is only its start. */
  wholeLength: optionalNumber,
});
export type RowStep = z.infer<typeof RowStep>;

export const Peer = z.object({
  transport: optionalText,
  /** The command line or the URL. */
  address: z.string(),
  server: optionalText,
  client: optionalText,
  protocolVersion: optionalText,
});
export type Peer = z.infer<typeof Peer>;

/** A peer, with the names by which the filter knows its server. */
export const NamedPeer = z.extend(Peer, { name: optionalText, serverInfoName: optionalText });
export type NamedPeer = z.infer<typeof NamedPeer>;

export const Detail = z.object({
  row: Row,
  peer: Peer,
  steps: z.array(RowStep),
  /** How many steps in the middle are left out. */
  omitted: z.number(),
  /** The rows that were sent again from this one. */
  resends: z.array(z.string()),
});
export type Detail = z.infer<typeof Detail>;

/** The calls of one tool or method. A mark's place and width are shares of the time axis. */
export const Lane = z.object({
  server: optionalText,
  method: z.string(),
  tool: optionalText,
  calls: z.number(),
  errors: z.number(),
  p50: optionalNumber,
  p95: optionalNumber,
  max: optionalNumber,
  marks: z.array(z.object({ key: z.string(), place: z.number(), width: z.number(), isBad: z.boolean() })),
});
export type Lane = z.infer<typeof Lane>;

export const Timeline = z.object({
  lanes: z.array(Lane),
  start: z.number(),
  end: z.number(),
  /** The places at which idle time is left out. */
  breaks: z.array(z.number()),
});
export type Timeline = z.infer<typeof Timeline>;

export const Finding = z.object({
  session: z.string(),
  rule: z.string(),
  severity: z.enum(['info', 'warning', 'error']),
  subject: z.string(),
  message: Translated,
  hint: z.optional(Translated),
  evidence: optionalText,
  /** The keys of the rows in which it was seen. */
  rows: z.array(z.string()),
});
export type Finding = z.infer<typeof Finding>;

export const Findings = z.object({
  findings: z.array(Finding),
  /** The sessions that are being examined, and those so large that they wait to be asked for. */
  running: z.array(z.string()),
  waiting: z.array(z.string()),
  problems: z.array(Problem),
});
export type Findings = z.infer<typeof Findings>;

/** A server of the shown sessions, with the last tools that it listed, each as JSON text. */
export const KnownServer = z.object({
  name: z.string(),
  server: z.string(),
  address: z.string(),
  tools: z.array(z.string()),
});
export type KnownServer = z.infer<typeof KnownServer>;
export const KnownServers = z.object({ servers: z.array(KnownServer) });

/** What would be started or reached. Sending its id back is the yes. */
export const Consent = z.object({
  id: z.string(),
  kind: z.enum(['command', 'url', 'project']),
  address: z.string(),
  details: z.array(Translated),
});
export type Consent = z.infer<typeof Consent>;

export const ListedTools = z.object({ tools: z.optional(z.array(z.string())), consent: z.optional(Consent) });
export type ListedTools = z.infer<typeof ListedTools>;

export const Sent = z.object({ key: optionalText, consent: z.optional(Consent) });
export type Sent = z.infer<typeof Sent>;

export const SavedScenario = z.object({ name: z.string(), text: z.string(), notes: z.array(Translated) });
export type SavedScenario = z.infer<typeof SavedScenario>;

export const Uploaded = z.object({ number: z.number(), session: optionalText });

const figure = z.nullable(z.number());
const Usage = z.object({
  calls: z.number(),
  errors: z.number(),
  resultTokens: z.number(),
  maxResultTokens: z.number(),
  media: z.number(),
  definitionTokens: figure,
  latencyMs: z.nullable(z.object({ p50: z.number(), p95: z.number() })),
  strugglingCalls: z.number(),
  uncheckedCalls: z.number(),
});

/** The parts of the report of `mcptap stats` that the page shows. An example has the key of its row. */
export const Stats = z.object({
  tools: z.array(
    z.extend(Usage, {
      name: z.string(),
      server: z.string(),
      isUnused: z.boolean(),
      examples: z.array(
        z.object({
          kind: z.enum(STRUGGLE_KINDS),
          subject: z.string(),
          reason: optionalText,
          count: z.number(),
          key: optionalText,
        }),
      ),
    }),
  ),
  totals: z.extend(Usage, { unusedTools: figure, unusedTokens: figure }),
  /** The servers whose list of tools was not recorded in full. */
  unlisted: z.array(z.string()),
  gaps: z.number(),
});
export type Stats = z.infer<typeof Stats>;

/** There are no stats yet while a large file is being read. */
export const StatsAnswer = z.object({ stats: z.optional(Stats), isRunning: z.boolean() });
export type StatsAnswer = z.infer<typeof StatsAnswer>;

/** One difference between two answers. Its values are JSON text. */
export const Change = z.object({
  kind: z.string(),
  pointer: z.string(),
  before: optionalText,
  after: optionalText,
  lines: z.optional(z.readonly(z.array(z.string()))),
});
export type Change = z.infer<typeof Change>;

const ComparedCall = z.object({
  key: optionalText,
  name: z.string(),
  preview: z.string(),
  outcome: z.string(),
  latencyMs: optionalNumber,
});
export type ComparedCall = z.infer<typeof ComparedCall>;

export const Comparison = z.object({
  /** How many pairs of calls got the same answer. */
  same: z.number(),
  different: z.array(
    z.object({
      before: ComparedCall,
      after: ComparedCall,
      changes: z.array(Change),
      omitted: z.number(),
      isApproximate: z.boolean(),
      isSlower: z.boolean(),
    }),
  ),
  onlyBefore: z.array(ComparedCall),
  onlyAfter: z.array(ComparedCall),
});
export type Comparison = z.infer<typeof Comparison>;

/** What an export holds beside its rows. */
export const ExportFacts = z.object({
  version: z.string(),
  session: Session,
  traits: z.array(Traits),
  peers: z.array(NamedPeer),
  findings: z.optional(z.array(Finding)),
  stats: z.optional(Stats),
});
export type ExportFacts = z.infer<typeof ExportFacts>;
