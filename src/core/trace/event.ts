import type { Frame } from '../protocol/frame.ts';
import type { LineEnding } from '../protocol/line-framer.ts';

export type Side = 'client' | 'server';

export interface Opened {
  readonly kind: 'open';
  /** ISO 8601. Every `t` of the connection counts from here. */
  readonly at: string;
  readonly transport: 'stdio' | 'http';
  readonly command?: readonly string[] | undefined;
  readonly url?: string | undefined;
  /** The server's name in a config, or as the user gave it. */
  readonly name?: string | undefined;
  /** The id of the process that started the tap. The servers of one client share it. */
  readonly parent?: number | undefined;
  /** Imported from a format that keeps only requests and their answers: ids, times and order are made up. */
  readonly reconstructed?: true | undefined;
}

export interface Framed {
  readonly kind: 'frame';
  readonly from: Side;
  readonly frame: Frame;
  readonly eol?: LineEnding | undefined;
  /** The HTTP request and response that carried it. */
  readonly exchange?: number | undefined;
  /** The id of the SSE event that carried it. */
  readonly eventId?: string | undefined;
}

/** One line of the server's standard error, without its line feed. */
export interface Logged {
  readonly kind: 'stderr';
  readonly text: string;
}

export type HeaderMap = Readonly<Record<string, string>>;

export type HttpPhase =
  | {
      readonly phase: 'request';
      readonly method: string;
      readonly url: string;
      readonly headers: HeaderMap;
      readonly proxy?: string | undefined;
    }
  | { readonly phase: 'response'; readonly status: number; readonly headers: HeaderMap }
  /** A body that is not JSON-RPC, such as an error page. */
  | { readonly phase: 'body'; readonly from: Side; readonly text: string }
  /** An SSE event or field that carries no message. */
  | {
      readonly phase: 'sse';
      readonly event?: string | undefined;
      readonly id?: string | undefined;
      readonly retry?: number | undefined;
      readonly data?: string | undefined;
    }
  /** `cutBy` names the side that broke the exchange off before its end. */
  | { readonly phase: 'end'; readonly cutBy?: Side | undefined; readonly error?: string | undefined };

export type HttpStep = { readonly kind: 'http'; readonly exchange: number } & HttpPhase;

export interface Closed {
  readonly kind: 'close';
  readonly code?: number | undefined;
  readonly signal?: string | undefined;
  /** Who ended the conversation first. */
  readonly by?: Side | undefined;
  /** The server ran on after its input had closed, until it was sent a signal. */
  readonly hadToBeStopped?: true | undefined;
  /** Why the server could not be started. */
  readonly error?: string | undefined;
}

/** Something crossed the wire that is not here. */
export interface Gap {
  readonly kind: 'gap';
  /**
   * `oversized`, `withheld` (it could not be scanned for secrets), `undecodable`, `lost` (a sink failed) or
   * `continued` (the connection began in an earlier file).
   */
  readonly reason: string;
  readonly from?: Side | undefined;
  readonly bytes?: number | undefined;
  readonly events?: number | undefined;
}

export type EventBody = Opened | Framed | Logged | HttpStep | Closed | Gap;

export interface Stamp {
  /** Milliseconds since the connection opened. */
  readonly t: number;
  readonly conn: string;
}

export type TraceEvent = Stamp & EventBody;

export function otherSide(side: Side): Side {
  return side === 'client' ? 'server' : 'client';
}
