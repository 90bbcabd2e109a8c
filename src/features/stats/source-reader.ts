import { BoundedMap } from '../../core/base/bounded-map.ts';
import { opensConversation } from '../../core/protocol/methods.ts';
import type { Call } from '../../core/trace/call.ts';
import type { Connection } from '../../core/trace/connection.ts';
import type { TraceEvent } from '../../core/trace/event.ts';
import { type CallGroup, keepingWordsOf } from '../../core/trace/filter/call-group.ts';
import { CallGroups } from '../../core/trace/filter/call-groups.ts';
import type { Filter } from '../../core/trace/filter/filter.ts';
import { type JoinedCall, JoinedCalls } from '../../core/trace/joined-calls.ts';
import type { Step } from '../../core/trace/steps.ts';
import { Listing } from './listing.ts';
import type { ServerUsage } from './server-usage.ts';
import type { Servers } from './servers.ts';

/** In characters of schema text. */
const LISTINGS_CAPACITY = 32_000_000;

export interface Source {
  readonly path: string;
  /** Stands in if its traffic names no server. */
  readonly server?: string | undefined;
}

export interface EndedCall {
  readonly call: JoinedCall;
  readonly file: string;
  readonly server: ServerUsage;
  /** What the model had been shown. */
  readonly listing: Listing | undefined;
  readonly isStale: boolean;
  /** What the filter judges, if there is one. */
  readonly group: CallGroup | undefined;
}

/** Follows the listings of one recording, and reports each tool call with the listing that it was made from. */
export class SourceReader {
  readonly #source: Source;
  readonly #servers: Servers;
  readonly #onCall: (ended: EndedCall) => void;
  readonly #groups: CallGroups | undefined;
  readonly #calls = new JoinedCalls({ step: (step) => this.#see(step), ended: (call) => this.#take(call) });
  readonly #listings = new BoundedMap<string, Listing>(LISTINGS_CAPACITY);
  readonly #listingWhenSent = new WeakMap<Call, Listing | undefined>();

  constructor(source: Source, servers: Servers, filter: Filter, onCall: (ended: EndedCall) => void) {
    this.#source = source;
    this.#servers = servers;
    this.#onCall = onCall;
    this.#groups = filter.terms.length > 0 ? new CallGroups({ keep: keepingWordsOf(filter) }) : undefined;
  }

  add(event: TraceEvent, line: number): void {
    this.#calls.add(event, line);
  }

  finish(): void {
    this.#calls.finish();
    this.#groups?.finish();
  }

  #see(step: Step): void {
    const { kind, message, call, connection } = step;
    this.#groups?.add(step, 0);
    if (kind === 'request' && call?.request.method === 'tools/call')
      this.#listingWhenSent.set(call, this.#listings.get(scopeOf(connection)));
    else if (message?.kind === 'notification' && message.method === 'notifications/tools/list_changed') {
      const listing = this.#listings.get(scopeOf(connection));
      if (listing) listing.isStale = true;
    }
  }

  #take(call: JoinedCall): void {
    const { first } = call;
    const { connection, request } = first;
    const isOpening = opensConversation(request.method) && call.outcome === 'result';
    if (!isOpening && request.method !== 'tools/list' && request.method !== 'tools/call') return;
    const server = this.#servers.of(first, this.#source.server);
    const scope = scopeOf(connection);
    if (isOpening) server.offersNone = !connection.serverCapabilities?.tools;
    else if (request.method === 'tools/call') {
      // A script may send its call without waiting for the list, which has then come by the answer.
      const listing = this.#listingWhenSent.get(first) ?? this.#listings.get(scope);
      this.#onCall({
        call,
        file: this.#source.path,
        server,
        listing,
        isStale: listing?.isStale === true,
        group: this.#groups?.groupOf(first),
      });
    } else {
      const listing = Listing.withPage(this.#listings.get(scope), first);
      if (listing) this.#listings.set(scope, listing, listing.size);
      if (listing?.isBetterThan(server.listing)) server.listing = listing;
    }
  }
}

/** Each launch is a server of its own, while HTTP clients share one. */
function scopeOf({ opened, address, launch }: Connection): string {
  return opened?.transport === 'http' ? address : String(launch);
}
