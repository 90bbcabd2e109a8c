import { BoundedMap } from '../../core/base/bounded-map.ts';
import type { Json } from '../../core/base/json.ts';
import { english, shorten, type Text } from '../../core/base/text.ts';
import { resultCost } from '../../core/content/model-cost.ts';
import { targetOf } from '../../core/protocol/message.ts';
import { opensConversation } from '../../core/protocol/methods.ts';
import type { Call } from '../../core/trace/call.ts';
import type { Connection } from '../../core/trace/connection.ts';
import type { TraceEvent } from '../../core/trace/event.ts';
import { type CallGroup, keepingWordsOf } from '../../core/trace/filter/call-group.ts';
import { CallGroups } from '../../core/trace/filter/call-groups.ts';
import type { Filter } from '../../core/trace/filter/filter.ts';
import { isFailure, type JoinedCall, JoinedCalls } from '../../core/trace/joined-calls.ts';
import type { Step } from '../../core/trace/steps.ts';
import { ArgumentCheck, type Struggle } from './argument-check.ts';
import { CallHistory, type Conversation } from './call-history.ts';
import { Listing } from './listing.ts';
import { type ServerStats, type StatsReport, type ToolStats, totalTokens } from './report.ts';
import { selectsCall, selectsServer, selectsTool } from './selection.ts';
import type { ServerUsage } from './server-usage.ts';
import { Servers } from './servers.ts';
import { Tally } from './tally.ts';

/** In characters of schema text. */
const LISTINGS_CAPACITY = 32_000_000;
const MAX_NAME_LENGTH = 300;
const NO_COST = { tokens: 0, media: 0 };

/** A recording whose events come next. */
export interface Source {
  readonly path: string;
  /** Stands in if its traffic names no server. */
  readonly server?: string | undefined;
}

interface EndedCall {
  readonly call: JoinedCall;
  /** What the filter judges, if there is one. */
  readonly group: CallGroup | undefined;
  readonly source: Source;
  readonly server: ServerUsage;
  /** What the model had been shown. */
  readonly listing: Listing | undefined;
  readonly isStale: boolean;
}

/** Folds recordings into what their tools cost and how they were used, in memory that does not grow with the calls. */
export class Stats {
  readonly #filter: Filter;
  readonly #servers = new Servers();
  readonly #totals = new Tally();
  readonly #arguments: ArgumentCheck;
  readonly #history = new CallHistory();
  readonly #conversations = new WeakMap<Connection, Conversation>();
  readonly #listings = new BoundedMap<string, Listing>(LISTINGS_CAPACITY);
  readonly #listingWhenSent = new WeakMap<Call, Listing | undefined>();
  readonly #ended: EndedCall[] = [];
  readonly #files: string[] = [];
  #calls: JoinedCalls | undefined;
  #groups: CallGroups | undefined;
  #conversationCount = 0;
  #gaps = 0;

  /** `say` words the reasons in the report, which is plain JSON. */
  constructor(filter: Filter = { terms: [] }, say: (text: Text) => string = english) {
    this.#arguments = new ArgumentCheck(say);
    this.#filter = filter;
  }

  /** Ends the recording before, and begins another. */
  begin(source: Source): void {
    this.#calls?.finish();
    this.#files.push(source.path);
    this.#groups?.finish();
    if (this.#filter.terms.length > 0) this.#groups = new CallGroups({ keep: keepingWordsOf(this.#filter) });
    this.#calls = new JoinedCalls({
      step: (step) => {
        this.#groups?.add(step, 0);
        this.#see(step);
      },
      ended: (call) => this.#take(call, source),
    });
  }

  add(event: TraceEvent, line: number): void {
    this.#calls?.add(event, line);
  }

  /** Takes note of a line that could not be read. */
  addGap(): void {
    this.#gaps++;
  }

  /** Counts the calls that had to wait for a validator. Call it often, since they hold their frames. */
  async catchUp(): Promise<void> {
    for (const ended of this.#ended.splice(0)) await this.#count(ended);
  }

  /** Ends the last recording. Calls that are still open count as unanswered. */
  async report(): Promise<StatsReport> {
    this.#calls?.finish();
    this.#groups?.finish();
    this.#calls = undefined;
    await this.catchUp();
    const servers: ServerStats[] = [];
    const tools: ToolStats[][] = [];
    for (const [name, server] of this.#servers.named()) {
      if (!selectsServer(this.#filter, server)) continue;
      const own = server.tools(name, (tool) => selectsTool(this.#filter, tool));
      servers.push(server.stats(name, own));
      tools.push(own);
    }
    const sum = (key: 'definitionTokens' | 'unusedTools' | 'unusedTokens'): number | null =>
      servers.length === 0 || servers.some((server) => server[key] === null)
        ? null
        : servers.reduce((total, server) => total + (server[key] ?? 0), 0);
    return {
      files: this.#files,
      tools: tools.flat().sort((a, b) => totalTokens(b) - totalTokens(a)),
      servers,
      totals: {
        definitionTokens: sum('definitionTokens'),
        unusedTools: sum('unusedTools'),
        unusedTokens: sum('unusedTokens'),
        ...this.#totals.usage,
      },
      gaps: this.#gaps,
    };
  }

  #see({ kind, message, call, connection }: Step): void {
    if (kind === 'gap') this.addGap();
    else if (kind === 'request' && call?.request.method === 'tools/call')
      this.#listingWhenSent.set(call, this.#listings.get(this.#scopeOf(connection)));
    else if (message?.kind === 'notification' && message.method === 'notifications/tools/list_changed') {
      const listing = this.#listings.get(this.#scopeOf(connection));
      if (listing) listing.isStale = true;
    }
  }

  #take(call: JoinedCall, source: Source): void {
    const { first } = call;
    const { connection, request } = first;
    const isOpening = opensConversation(request.method) && call.outcome === 'result';
    if (!isOpening && request.method !== 'tools/list' && request.method !== 'tools/call') return;
    const server = this.#servers.of(first, source.server);
    const scope = this.#scopeOf(connection);
    if (isOpening) server.offersNone = !connection.serverCapabilities?.tools;
    else if (request.method === 'tools/call') {
      // A script may send its call without waiting for the list, which has then come by the answer.
      const listing = this.#listingWhenSent.get(first) ?? this.#listings.get(scope);
      this.#ended.push({
        call,
        group: this.#groups?.groupOf(first),
        source,
        server,
        listing,
        isStale: listing?.isStale === true,
      });
    } else {
      const listing = Listing.withPage(this.#listings.get(scope), first);
      if (listing) this.#listings.set(scope, listing, listing.size);
      if (listing?.isBetterThan(server.listing)) server.listing = listing;
    }
  }

  async #count(ended: EndedCall): Promise<void> {
    const { call, group, source, server, listing } = ended;
    const { connection, request } = call.first;
    const name = targetOf(request) ?? '';
    const tool = shorten(name, MAX_NAME_LENGTH);
    const definition = listing?.tools.get(name) ?? server.listing?.tools.get(name);
    const args = request.params.arguments ?? {};
    // It is an app that calls such a tool, and the model sees nothing of it.
    const isByApp = definition?.isAppOnly === true;
    const earlier = isByApp ? [] : this.#history.add(this.#conversationOf(connection), tool, args, call);
    if (group && !selectsCall(this.#filter, group, server)) return server.passOver(tool);
    const mistakes = isByApp ? [] : await this.#mistakesIn(ended, name, args);
    const found = [...(mistakes ?? []), ...earlier];
    const counted = {
      outcome: call.outcome,
      latencyMs: call.latencyMs,
      isError: isFailure(call),
      cost: call.answer && !isByApp ? resultCost(call.answer) : NO_COST,
      struggles: new Set(found.map(({ kind }) => kind)),
      isChecked: mistakes !== undefined,
      tool,
      definition,
      found,
      file: source.path,
      line: call.line,
    };
    this.#totals.add(counted);
    server.add(counted);
  }

  /** Gives `undefined` if the recording does not show what the model was offered. */
  async #mistakesIn(
    { call, listing, isStale }: EndedCall,
    name: string,
    args: Json,
  ): Promise<Struggle[] | undefined> {
    const definition = listing?.tools.get(name);
    const isRefused = call.outcome === 'tool_error' || call.outcome === 'protocol_error';
    if (!definition)
      return listing?.isComplete && isRefused ? [{ kind: 'inventedTool', subject: '' }] : undefined;
    const found =
      definition.schema === undefined ? undefined : await this.#arguments.struggles(definition.schema, args);
    // The call may be right by a newer schema that the recording lacks.
    return isStale && !isRefused && found?.length ? undefined : found;
  }

  #conversationOf(connection: Connection): Conversation {
    const conversation = this.#conversations.get(connection) ?? { id: this.#conversationCount++, calls: 0 };
    this.#conversations.set(connection, conversation);
    return conversation;
  }

  /** Each launch is a server of its own, while HTTP clients share one. */
  #scopeOf(connection: Connection): string {
    const isHttp = connection.opened?.transport === 'http';
    return isHttp
      ? `${this.#files.length} ${connection.address}`
      : String(this.#conversationOf(connection).id);
  }
}
