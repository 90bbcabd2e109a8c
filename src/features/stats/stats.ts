import type { Json } from '../../core/base/json.ts';
import { english, shorten, type Text } from '../../core/base/text.ts';
import { resultCost } from '../../core/content/model-cost.ts';
import { targetOf } from '../../core/protocol/message.ts';
import type { TraceEvent } from '../../core/trace/event.ts';
import type { Filter } from '../../core/trace/filter/filter.ts';
import { isFailure } from '../../core/trace/joined-calls.ts';
import { ArgumentCheck, type Struggle } from './argument-check.ts';
import { CallHistory } from './call-history.ts';
import { type ServerStats, type StatsReport, type ToolStats, totalTokens } from './report.ts';
import { selectsCall, selectsServer, selectsTool } from './selection.ts';
import { Servers } from './servers.ts';
import { type EndedCall, type Source, SourceReader } from './source-reader.ts';
import { Tally } from './tally.ts';

const MAX_NAME_LENGTH = 300;
const NO_COST = { tokens: 0, media: 0 };

/** Folds recordings into what their tools cost and how they were used, in memory that does not grow with the calls. */
export class Stats {
  readonly #filter: Filter;
  readonly #servers = new Servers();
  readonly #totals = new Tally();
  readonly #arguments: ArgumentCheck;
  readonly #history = new CallHistory();
  readonly #ended: EndedCall[] = [];
  readonly #files: string[] = [];
  #reader: SourceReader | undefined;
  #gaps = 0;

  /** `say` words the reasons in the report, which is plain JSON. */
  constructor(filter: Filter = { terms: [] }, say: (text: Text) => string = english) {
    this.#arguments = new ArgumentCheck(say);
    this.#filter = filter;
  }

  /** Ends the recording before, and begins another. */
  begin(source: Source): void {
    this.#reader?.finish();
    this.#files.push(source.path);
    this.#reader = new SourceReader(source, this.#servers, this.#filter, (ended) => this.#ended.push(ended));
  }

  add(event: TraceEvent, line: number): void {
    if (event.kind === 'gap') this.addGap();
    this.#reader?.add(event, line);
  }

  /** Takes note of a line that could not be read. */
  addGap(): void {
    this.#gaps++;
  }

  /** Counts the calls that had to wait for a validator. Call it often, since they hold their frames. */
  async catchUp(): Promise<void> {
    // The newest call waits, since a log line may yet join it.
    for (const ended of this.#ended.splice(0, this.#ended.length - (this.#reader ? 1 : 0)))
      await this.#count(ended);
  }

  /** Ends the last recording. Calls that are still open count as unanswered. */
  async report(): Promise<StatsReport> {
    this.#reader?.finish();
    this.#reader = undefined;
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

  async #count(ended: EndedCall): Promise<void> {
    const { call, group, file, server, listing } = ended;
    const { request } = call.first;
    const name = targetOf(request) ?? '';
    const tool = shorten(name, MAX_NAME_LENGTH);
    const definition = listing?.tools.get(name) ?? server.listing?.tools.get(name);
    const args = request.params.arguments ?? {};
    // It is an app that calls such a tool, and the model sees nothing of it.
    const isByApp = definition?.isAppOnly === true;
    const earlier = isByApp ? [] : this.#history.add(tool, args, call);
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
      file,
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
}
