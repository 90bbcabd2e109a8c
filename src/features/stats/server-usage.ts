import { closestNames } from '../../core/base/closest.ts';
import { withAnyIndex } from '../../core/base/json-pointer.ts';
import { shorten } from '../../core/base/text.ts';
import type { Struggle } from './argument-check.ts';
import type { Definition, Listing } from './listing.ts';
import { type Example, isUnused, type ServerStats, type ToolStats } from './report.ts';
import { type CountedCall, Tally } from './tally.ts';

/** Further tools share one row, so that made-up names cannot fill the memory. */
const MAX_TOOLS = 5000;
const OTHER_TOOLS = '(other tools)';
const MAX_EXAMPLES_OF_A_KIND = 5;
const MAX_SUBJECT_LENGTH = 200;

interface CalledTool {
  readonly tally: Tally;
  readonly examples: Example[];
  /** As it was listed at its latest call. */
  definition: Definition | undefined;
}

export interface ToolCall extends CountedCall {
  readonly tool: string;
  readonly definition: Definition | undefined;
  readonly found: readonly Struggle[];
  readonly file: string;
  readonly line: number;
}

/** The tools of one server, over all its launches. */
export class ServerUsage {
  readonly address: string;
  /** What it calls itself, once it has said so. */
  ownName: string | undefined;
  /** The name that its tap was given, or else its own. */
  name: string | undefined;
  readonly fallbackName: string | undefined;
  listing: Listing | undefined;
  /** It has said that it has no tools. */
  offersNone = false;
  readonly #tally = new Tally();
  readonly #called = new Map<string, CalledTool>();
  /** Tools that were called, but only in calls that the filter left out. */
  readonly #passedOver = new Set<string>();

  constructor(address: string, fallbackName: string | undefined) {
    this.fallbackName = fallbackName;
    this.address = address;
  }

  add(call: ToolCall): void {
    const name = this.#called.has(call.tool) || this.#called.size < MAX_TOOLS ? call.tool : OTHER_TOOLS;
    const tool = this.#called.get(name) ?? { tally: new Tally(), examples: [], definition: undefined };
    this.#called.set(name, tool);
    if (name === call.tool) tool.definition = call.definition ?? tool.definition;
    tool.tally.add(call);
    this.#tally.add(call);
    for (const struggle of call.found) addExample(tool.examples, struggle, call);
  }

  passOver(tool: string): void {
    if (this.#passedOver.size < MAX_TOOLS) this.#passedOver.add(tool);
  }

  /** `isWanted` chooses among the tools that were never called. */
  tools(server: string, isWanted: (tool: string) => boolean): ToolStats[] {
    const listed = [...(this.listing?.tools.keys() ?? [])];
    const unused = listed.filter((name) => !this.#passedOver.has(name) && isWanted(name));
    return [...new Set([...unused, ...this.#called.keys()])].map((name) => {
      const called = this.#called.get(name);
      const current = this.listing?.tools.get(name);
      const definition = current ?? called?.definition;
      const usage = (called?.tally ?? new Tally()).usage;
      const isInvented = usage.calls > 0 && usage.struggles.inventedTool === usage.calls;
      return {
        name,
        server,
        isListed: current ? true : this.listing?.isComplete ? false : null,
        isAppOnly: definition?.isAppOnly ?? false,
        definitionTokens: definition?.tokens ?? (isInvented ? 0 : null),
        ...usage,
        examples: (called?.examples ?? []).map((example) =>
          example.kind === 'inventedTool'
            ? { ...example, subject: closestNames(name, listed, 1)[0] ?? '' }
            : example,
        ),
      };
    });
  }

  stats(name: string, tools: readonly ToolStats[]): ServerStats {
    const isKnown = this.listing?.isComplete ?? (this.offersNone && tools.length === 0);
    const tokensOf = (some: readonly ToolStats[]): number | null =>
      isKnown ? some.reduce((sum, tool) => sum + (tool.definitionTokens ?? 0), 0) : null;
    const unused = tools.filter(isUnused);
    return {
      name,
      address: this.address,
      listing: isKnown ? 'complete' : this.listing ? 'partial' : 'missing',
      definitionTokens: tokensOf(tools.filter(({ isListed }) => isListed)),
      unusedTools: isKnown ? unused.length : null,
      unusedTokens: tokensOf(unused),
      ...this.#tally.usage,
    };
  }
}

function addExample(examples: Example[], struggle: Struggle, { file, line }: ToolCall): void {
  const { kind, reason } = struggle;
  // Which element of a list was wrong does not make it another mistake.
  const subject = shorten(withAnyIndex(struggle.subject), MAX_SUBJECT_LENGTH);
  const index = examples.findIndex(
    (each) => each.kind === kind && each.subject === subject && each.reason === reason,
  );
  const known = examples[index];
  if (known) examples[index] = { ...known, count: known.count + 1 };
  else if (examples.filter((each) => each.kind === kind).length < MAX_EXAMPLES_OF_A_KIND)
    examples.push({ kind, subject, reason, count: 1, file, line });
}
