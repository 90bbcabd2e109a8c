// These types ship as they are, so they import nothing and use none of Node's own.

export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json | undefined;
}

/** A server to launch, as in a client's config. No shell is run. */
export interface LocalServer {
  command: string;
  args?: readonly string[] | undefined;
  /** Added to this process's variables. `undefined` takes one away. */
  env?: Readonly<Record<string, string | undefined>> | undefined;
  cwd?: string | undefined;
}

export interface RemoteServer {
  url: string;
  headers?: Readonly<Record<string, string>> | undefined;
}

/** A string is an http(s):// URL, an `@name` or a command line. */
export type Server = string | LocalServer | RemoteServer;

/** A path, or a `file:` URL object. */
export type FilePath = string | { readonly href: string };

export interface ClientOptions {
  /** How long to wait for each answer; 30,000 by default. */
  timeoutMs?: number | undefined;
  /** Speak only this revision, such as 2025-11-25. */
  protocolVersion?: string | undefined;
  /** Agrees to run a project's `@name`, as `--yes` does. */
  trust?: boolean | undefined;
}

export interface ConnectOptions extends ClientOptions {
  /** Appends the conversation to this recording, redacted. */
  record?: FilePath | undefined;
  /** Answers the server's requests. Only the capabilities that are answered here are declared. */
  answers?:
    | { elicitation?: Answer | undefined; sampling?: Answer | undefined; roots?: Answer | undefined }
    | undefined;
  onNotification?: ((notification: { method: string; params: JsonObject }) => void) | undefined;
  /** Something odd that did not stop the work. The library itself prints nothing. */
  onWarning?: ((message: string) => void) | undefined;
}

/** Takes the params of a server's request, and gives its result. */
export type Answer = (params: JsonObject) => object | Promise<object>;

export interface Catalog {
  tools: JsonObject[];
  resources: JsonObject[];
  resourceTemplates: JsonObject[];
  prompts: JsonObject[];
}

/** Each request resolves to the server's result, and rejects on a JSON-RPC error. */
export interface Connection {
  /** The server's name and version. */
  readonly server: JsonObject;
  readonly protocolVersion: string;
  readonly capabilities: JsonObject;
  readonly instructions: string | undefined;
  /** All pages of all four lists. */
  list(): Promise<Catalog>;
  /** A tool's own failure is a result with `isError`. */
  call(tool: string, args?: object): Promise<JsonObject>;
  read(uri: string): Promise<JsonObject>;
  prompt(name: string, args?: Readonly<Record<string, string>>): Promise<JsonObject>;
  request(method: string, params?: object): Promise<JsonObject>;
  /**
   * Ends the conversation, and a launched server with all that it started. Rejects if `record` could not be
   * written.
   */
  close(): Promise<void>;
}

export interface RecordedMessage {
  line: number;
  /** Tells the conversations of one recording apart. */
  connection: string;
  from: 'client' | 'server';
  method: string;
  params: JsonObject;
}

/** A request that was never answered has neither `result` nor `error`. */
export interface RecordedCall extends RecordedMessage {
  /** How the call ended. A cancelled call stays cancelled even if an answer came afterwards. */
  outcome: 'result' | 'tool_error' | 'protocol_error' | 'http_failure' | 'cancelled' | 'unanswered';
  /** The HTTP status, if the request was refused or redirected. */
  httpStatus?: number;
  result?: Json;
  error?: Json;
  latencyMs?: number;
}

export interface Recording {
  calls: RecordedCall[];
  notifications: RecordedMessage[];
  /** The lines at which something is missing: damaged ones, and traffic that could not be kept. */
  gaps: number[];
}

/** Listings as a server would send them. A part that is left out is unknown, so its rules are skipped. */
export interface Contract {
  tools?: readonly object[] | undefined;
  resources?: readonly object[] | undefined;
  resourceTemplates?: readonly object[] | undefined;
  prompts?: readonly object[] | undefined;
  instructions?: string | null | undefined;
}

/** A recording's file, or a live server. A string is a file, a URL or an `@name`, and never a command. */
export type CheckTarget = FilePath | LocalServer | RemoteServer;

/** A snapshot's or recording's file, a live server, or listings. A string is never a command. */
export type Target = CheckTarget | Contract;

/** What a snapshot's file holds. */
export interface Snapshot extends Contract {
  format: string;
  version: number;
  [member: string]: unknown;
}

export interface SnapshotOptions extends ClientOptions {
  /** Also writes it to this file. */
  out?: FilePath | undefined;
}

export type Severity = 'info' | 'warning' | 'error';

export interface PolicyOptions {
  /** The least severity that makes `ok` false; `error` by default. */
  failOn?: Severity | undefined;
  /** Rules to turn off, by id or as a family such as `safety.*`. */
  ignoreRules?: readonly string[] | undefined;
}

export interface GateOptions extends ClientOptions, PolicyOptions {}

export interface DiffOptions extends GateOptions {
  /** Recordings whose calls are tried against the change. */
  usage?: readonly FilePath[] | undefined;
}

export interface LintOptions extends GateOptions {
  /** Check portability for these clients only, such as `gemini`. */
  clients?: readonly string[] | undefined;
}

/** Without one of these, no tool is called. */
export interface ToolOptions {
  allowToolCalls?: boolean | undefined;
  allowTools?: readonly string[] | undefined;
}

export interface CheckOptions extends GateOptions, ToolOptions {
  /** Deviations that the official SDKs share are errors too. */
  strict?: boolean | undefined;
  /** Tries every revision, and not just the newest of each era. */
  all?: boolean | undefined;
}

export interface VerifyOptions extends GateOptions, ToolOptions {
  /** Compares values too, apart from times and UUIDs. */
  exact?: boolean | undefined;
  /** JSON pointers to leave out when answers are compared. */
  ignore?: readonly string[] | undefined;
}

export interface Finding {
  rule: string;
  severity: Severity;
  /** A tool's or prompt's name, a resource's URI, or `server`. */
  subject: string;
  /** A JSON pointer into the subject. */
  pointer?: string;
  /** Its place in a scenario. */
  file?: string;
  line?: number;
  column?: number;
  message: string;
  hint?: string;
  evidence?: string;
  /** An input that proves it. */
  witness?: Json;
  /** The SDK that causes it, where the server's own code does not. */
  sdk?: string;
}

export interface Verdict {
  ok: boolean;
  findings: Finding[];
  rules: { id: string; status: 'passed' | 'failed' | 'skipped'; reason?: string }[];
}

export interface CheckVerdict extends Verdict {
  /** The revisions of the protocol that were spoken. */
  revisions: string[];
  /** From 0 to 100: the weighted share of the exercised rules that hold. */
  score: number;
}

export interface VerifyVerdict extends Verdict {
  /** How many requests were sent again. */
  sent: number;
  skipped: { subject: string; method: string; line: number; reason: string }[];
}

export interface TestOptions extends GateOptions, Pick<MatchOptions, 'vars' | 'ignore'> {
  /** It wins over the files' own. Without it, each file's server must have been trusted on the command line. */
  server?: Server | undefined;
  /** The values of results are compared too. */
  exact?: boolean | undefined;
  /** Each file that passes gets the live results. */
  update?: boolean | undefined;
}

export interface TestVerdict extends Verdict {
  scenarios: {
    path: string;
    server: string;
    ok: boolean;
    steps: { name?: string; subject: string; line: number; status: 'passed' | 'failed' | 'not run' }[];
    /** The path of a failed run's recording. */
    recording?: string;
    updated: boolean;
  }[];
  untestedTools: string[];
}

export interface MatchOptions {
  /** JSON pointers to leave out when requests are compared, such as `/arguments/timestamp`. */
  ignore?: readonly string[] | undefined;
  /** `method` falls back on any recorded request of the method, which can be another call's answer. */
  match?: 'exact' | 'method' | undefined;
  /** A scenario's variables. */
  vars?: Readonly<Record<string, unknown>> | undefined;
  /** Closing the mock rejects if a call of the file was never asked for. */
  requireAll?: boolean | undefined;
  /** A call that comes out of the file's order is a miss. */
  inOrder?: boolean | undefined;
}

export interface MockOptions extends MatchOptions {
  /** On 127.0.0.1; any free one by default. */
  port?: number | undefined;
}

export interface Mock {
  readonly url: string;
  /** Why each request that had no recorded answer had none, so far. */
  readonly misses: readonly string[];
  /** A sentence that names the file's calls that have not been asked for so far, if there are any. */
  unused(): Promise<string | undefined>;
  close(): Promise<void>;
}

/** The four lists take what `PUT /api/tools` and its like take, with snake_case fields. */
export interface ServerOptions {
  tools?: readonly object[] | undefined;
  presets?: readonly object[] | undefined;
  resources?: readonly object[] | undefined;
  prompts?: readonly object[] | undefined;
  /** For a call without a preset: `manual`, the default, holds it, and `auto` gives an error result. */
  mode?: 'manual' | 'auto' | undefined;
  /** How long a call is held; 300,000 by default. */
  timeoutMs?: number | undefined;
  /** On 127.0.0.1; any free one by default. */
  port?: number | undefined;
  /** Appends the traffic to this recording, redacted. */
  record?: FilePath | undefined;
}

export interface ControllableServer {
  /** The MCP endpoint. */
  readonly url: string;
  /** Where `/api` and the dashboard, `/live`, are. */
  readonly origin: string;
  /** One call to the REST API, such as `api('GET', '/api/journal')`. Rejects if it is refused. */
  api(method: 'GET' | 'PUT' | 'POST' | 'DELETE', path: string, body?: object): Promise<Json>;
  close(): Promise<void>;
}

export type ErrorKind = 'usage' | 'input' | 'protocol' | 'timeout' | 'unreachable' | 'interrupted' | 'miss';
