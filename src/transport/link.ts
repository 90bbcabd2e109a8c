import { Failure } from '../base/failure.ts';
import type { Text } from '../base/text.ts';
import type { Frame } from '../protocol/frame.ts';
import type { Id } from '../protocol/message.ts';

/** The client's end of a conversation. */
export interface Peer {
  /** `about` is the request that the frame belongs to, where that is known. A promise asks the link to wait. */
  receive(frame: Frame, about?: Id): Promise<void> | undefined;
  /** The server is gone. Not called after `close`. */
  lost(reason: Failure): void;
}

/** What was last seen of a server that does not answer, and what that suggests. */
export interface Symptoms {
  readonly details: readonly Text[];
  readonly hint?: Text | undefined;
}

/** The way to a server: a child process, a URL, or handlers in this process. */
export interface Link {
  /** Rejects when this frame could not be delivered, or its answer can no longer come. */
  send(frame: Frame): Promise<void>;
  close(): Promise<void>;
  symptoms?(): Symptoms;
  /** Whether arguments are mirrored into HTTP headers, which rules out tools with bad annotations. */
  readonly mirrorsHeaders?: boolean;
}

/** Starts a conversation. A client uses one, and a served transport offers one, so any two can be joined. */
export type Dial = (peer: Peer) => Link;

/** The server turned one message away, but is still there. */
export class Refusal extends Failure {}

/** The server was running, and ended. */
export class Hangup extends Failure {}
