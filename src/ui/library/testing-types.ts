// The types of `mcptap/testing`. They ship as they are, so they import only other public types.
import type { Json, JsonObject, MatchOptions, Server } from './types.ts';

export interface TestMockOptions extends MatchOptions {
  /** The real server, which is started only to record. */
  server?: Server | undefined;
  /**
   * `once`, the default, records a file that is missing. `missing` also adds the calls that it lacks, `all` replaces
   * it, and `none` only replays. The variable MCPTAP_RECORD outweighs all but `none`. Under CI only that records.
   */
  record?: 'once' | 'missing' | 'all' | 'none' | undefined;
}

/** A call to a tool. It has neither `result` nor `error` until it is answered. */
export interface MockCall {
  tool: string;
  arguments: JsonObject;
  isOverridden: boolean;
  result?: Json;
  /** The JSON-RPC error, as for a miss. */
  error?: Json;
}

/** What `mcptap serve` takes as a preset: a result or a fault, with what comes before it. */
export interface MockResponse {
  text?: string | undefined;
  content?: readonly object[] | undefined;
  structured_content?: unknown;
  is_error?: boolean | undefined;
  _meta?: object | undefined;
  /** Further members of the result. */
  extra?: object | undefined;
  fault?:
    | 'rpc_error'
    | 'hang'
    | 'drop'
    | 'malformed_json'
    | 'wrong_id'
    | 'huge_result'
    | 'session_expired'
    | 'http_401'
    | 'http_429'
    | 'http_500'
    | undefined;
  /** For the fault `rpc_error`. */
  error?: { code?: number; message?: string; data?: unknown } | undefined;
  /** For the fault `huge_result`. */
  bytes?: number | undefined;
  /** For the fault `http_429`. */
  retry_after_s?: number | undefined;
  delay_s?: number | undefined;
  progress?: readonly { progress: number; total?: number; message?: string; delay_s?: number }[] | undefined;
  ask?:
    | { method: 'elicitation/create' | 'sampling/createMessage' | 'roots/list'; params?: object }
    | undefined;
  /** It applies only to calls whose arguments include these. */
  match?: object | undefined;
  match_exactly?: boolean | undefined;
  /** By pointer into the arguments, a scenario's matcher that stands in for the exact value. */
  match_with?: object | undefined;
}

export interface TestMock {
  /** For a client that connects over HTTP. */
  readonly url: string;
  /** For a client that launches a command. */
  readonly stdio: { command: string; args: string[] };
  /** Whether the real server may be asked. */
  readonly isRecording: boolean;
  /** The calls since the last reset, of all clients and in the order of their arrival. */
  readonly calls: (tool?: string) => MockCall[];
  /** Answers the tool's calls with this, from the next one on. Throws for a bad response. */
  readonly override: (tool: string, response: MockResponse) => void;
  /** Forgets the calls and the overrides. Misses are kept for `check`. */
  readonly reset: () => void;
  /** Throws for the misses since the last check. Call it after each test that shares the mock. */
  readonly check: () => void;
  /** Saves a new recording, and rejects for misses that no check has reported. */
  readonly close: () => Promise<void>;
  /** Like `close`, but for tests that failed: the file stays as it is. */
  readonly discard: () => Promise<void>;
}
