import { asString, at, isArray, type JsonObject, objectsIn } from '../../core/base/json.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { definitionTokens } from '../../core/content/model-cost.ts';
import { isVisibleTo } from '../../core/protocol/apps.ts';
import type { Call } from '../../core/trace/call.ts';
import { clockOf } from '../../core/trace/joined-calls.ts';

/** Pages that never end must not fill the memory. In characters. */
const MAX_LISTING_SIZE = 16_000_000;
const TOOL_OVERHEAD = 300;

export interface Definition {
  readonly tokens: number;
  readonly isAppOnly: boolean;
  /** The input schema as text. */
  readonly schema: string | undefined;
}

/** One run through the pages of a server's tools. */
export class Listing {
  readonly tools = new Map<string, Definition>();
  readonly time: number;
  size = TOOL_OVERHEAD;
  /** The server has said since that its tools have changed. */
  isStale = false;
  #lacksPages: boolean;
  #nextCursor: string | undefined;

  private constructor(time: number, lacksPages: boolean) {
    this.time = time;
    this.#lacksPages = lacksPages;
  }

  /** The listing that an answer to `tools/list` begins or goes on with, if it holds a list. */
  static withPage(previous: Listing | undefined, call: Call): Listing | undefined {
    const result = call.response?.result;
    if (!isArray(at(result, 'tools'))) return undefined;
    const cursor = asString(call.request.params.cursor) || undefined;
    const listing = (cursor && previous) || new Listing(clockOf(call), cursor !== undefined);
    const isExpected = cursor === listing.#nextCursor;
    for (const tool of objectsIn(at(result, 'tools'))) listing.#add(tool);
    // A page that is fetched again does not open a finished listing.
    if (isExpected) listing.#nextCursor = asString(at(result, 'nextCursor')) || undefined;
    return listing;
  }

  get isComplete(): boolean {
    return !this.#lacksPages && this.#nextCursor === undefined;
  }

  /** A whole listing is better than a part, and then a newer one than an older. */
  isBetterThan(other: Listing | undefined): boolean {
    if (!other) return true;
    return this.isComplete === other.isComplete ? this.time >= other.time : this.isComplete;
  }

  #add(tool: JsonObject): void {
    const name = asString(tool.name);
    if (this.size > MAX_LISTING_SIZE) this.#lacksPages = true;
    if (name === undefined || this.size > MAX_LISTING_SIZE) return;
    const schema = tool.inputSchema === undefined ? undefined : writeJson(tool.inputSchema);
    this.tools.set(name, { tokens: definitionTokens(tool), isAppOnly: !isVisibleTo('model', tool), schema });
    this.size += name.length + (schema?.length ?? 0) + TOOL_OVERHEAD;
  }
}
