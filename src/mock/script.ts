import type { Notification, Request, Response } from '../protocol/message.ts';
import type { Call } from '../trace/pairing.ts';

/** When something happened: its place among all messages of the recording, and its time. */
export interface Moment {
  readonly order: number;
  readonly t: number;
}

/** Something that the server did, or waited for, besides answering. */
export type Cue = Moment &
  (
    | {
        readonly kind: 'notify';
        readonly message: Notification;
        /** The request whose progress token or subscription id it carries. */
        readonly about?: Scene | undefined;
        /** The server's own request that it cancels. */
        readonly cancels?: Call | undefined;
      }
    | { readonly kind: 'ask'; readonly call: Call }
    /** The client answered the server's request here. */
    | { readonly kind: 'await'; readonly call: Call }
    /** The server ended a subscription. */
    | { readonly kind: 'end'; readonly about: Scene; readonly message: Response }
  );

/** A message from the client, with what the server did once it had been dealt with. */
export interface Trigger {
  readonly message: Request | Notification;
  /** Connections count up, so the highest is the newest launch. */
  readonly launch: number;
  readonly start: Moment;
  readonly after: Cue[];
}

/** A client's request, with all that the server did about it. */
export interface Scene extends Trigger {
  readonly message: Request;
  readonly call: Call;
  readonly during: Cue[];
  end?: Moment;
  /** A later request was answered first. */
  isOvertaken?: boolean;
}

/** A recording, arranged for playing. Both maps are by method, in recorded order. */
export interface Script {
  readonly scenes: ReadonlyMap<string, readonly Scene[]>;
  readonly reactions: ReadonlyMap<string, readonly Trigger[]>;
  /** The HTTP status of each request that never reached the server, by its key. */
  readonly refusals: ReadonlyMap<string, number | undefined>;
  /** The newest launch's server. */
  readonly origin: { readonly command?: readonly string[] | undefined; readonly url?: string | undefined };
}

export function isSubscription({ message }: Trigger): boolean {
  return message.method === 'subscriptions/listen';
}
