import { keyOf } from '../../core/answer/id-evidence.ts';
import type { Json, JsonObject } from '../../core/base/json.ts';
import { leafText } from '../../core/base/json-leaves.ts';
import { numberInside } from '../../core/base/json-parse.ts';
import { resolvePath } from '../../core/base/json-pointer.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { oncePer } from '../../core/base/once-per.ts';
import { MARK } from '../../core/schema/inputs/plain-value.ts';
import type { Variation } from '../../core/schema/inputs/variations.ts';
import type { FoundValue } from './found-values.ts';
import { capturedValue, type Exchange, type Step, withUsedLinks } from './step.ts';
import type { Tool } from './tool.ts';

/** How to make a call of a tool succeed: its plain arguments, some changes to them, and the calls that come first. */
export interface Recipe {
  readonly tool: Tool;
  /** A real call's arguments, in place of the plain ones. */
  readonly args?: JsonObject | undefined;
  readonly settings: readonly Setting[];
  /** They bring about a state, and give no argument. */
  readonly after: readonly Recipe[];
}

export interface Setting {
  readonly variation: Variation;
  readonly value?: Json | undefined;
  /** `value` is only what this gave when the recipe was found. */
  readonly source?: Source | undefined;
}

export interface Source {
  readonly recipe: Recipe;
  readonly found: FoundValue;
  /** Which call of that tool, from 0. A transfer needs two accounts. */
  readonly instance: number;
}

/** One case, before it is run. */
export interface Plan {
  readonly tool: Tool;
  /** It makes one varied call of this recipe, so the calls before that may be those of an earlier such case. */
  readonly varies?: Recipe | undefined;
  run(one: Case): Promise<unknown>;
}

/** The case cannot go on, because its server is gone or one of its calls is no longer made. */
export class CaseEnded extends Error {}

/** One call cannot be made, because what it needs could not be. Others may follow. */
export class NotPrepared extends CaseEnded {}

export interface CaseRunner {
  nextSerial(): number;
  /** Throws `CaseEnded`. */
  send(step: Step, earlier: readonly Exchange[]): Promise<Exchange>;
}

/** A short sequence that makes all that it needs, so that it can be taken again on a server that has just started. */
export class Case {
  readonly exchanges: Exchange[];
  readonly #runner: CaseRunner;
  /** By the plain arguments of each step. */
  readonly #recipes = new Map<JsonObject, Recipe>();

  /** `made` are calls that it takes over as its own. */
  constructor(runner: CaseRunner, made: readonly Exchange[] = []) {
    this.#runner = runner;
    this.exchanges = [...made];
  }

  /** The recipe's own step. The calls that it needs are made first, unless this case has made them already. */
  async prepare(recipe: Recipe): Promise<Step> {
    const { tool, args: given, settings, after } = recipe;
    for (const earlier of after) await this.#ensure(earlier, 0);
    const serial = this.#runner.nextSerial();
    const args = given ? { ...given } : tool.inputs.plain({ serial });
    const previous = this.exchanges.findLast(({ step }) => step.tool.effect !== 'reads')?.step.trigger;
    let step: Step = {
      tool,
      args,
      plain: args,
      serial,
      links: [],
      trigger: previous?.includes('/') ? previous : `${tool.name} after ${previous?.split(' ')[0]}`,
    };
    for (const setting of settings) step = await this.apply(step, setting);
    this.#recipes.set(step.args, recipe);
    return { ...step, plain: step.args };
  }

  async apply(step: Step, { variation, value, source }: Setting): Promise<Step> {
    const { tool } = step;
    const from = source && (await this.#ensure(source.recipe, source.instance));
    const live = source && from && value !== undefined ? liveValue(from, source.found, value) : undefined;
    // A server may allow only one of a thing, and then the one from an earlier case serves. It is never destroyed.
    const mayBeOld =
      !tool.isGuarded &&
      this.exchanges.every(
        (each) => each.step.tool.effect !== 'destroys' && each.step.args === each.step.plain,
      );
    if (source && live === undefined && !mayBeOld) throw new NotPrepared();
    // A varied call may have been given, or have answered with, the name of something that was there before.
    const isSureToBeOurs =
      from?.isSuccess &&
      (from.step.args === from.step.plain ||
        String(live).includes(MARK) ||
        (source && 'capture' in source.found && !writeJson(from.args).includes(writeJson(live ?? null))));
    if (source && tool.isGuarded && !isSureToBeOurs) throw new NotPrepared();
    const args = tool.inputs.vary(step.args, variation, {
      serial: step.serial,
      value: live ?? value,
    });
    if (!from || live === undefined || !('capture' in source.found)) return { ...step, args };
    const link = {
      key: keyOf(variation.place.path),
      value: live,
      from: from.step,
      capture: source.found.capture,
    };
    return { ...step, args, links: [link, ...step.links] };
  }

  async send(step: Step): Promise<Exchange> {
    const exchange = await this.#runner.send(withUsedLinks(step), this.exchanges);
    this.exchanges.push(exchange);
    return exchange;
  }

  async run(recipe: Recipe): Promise<Exchange> {
    return this.send(await this.prepare(recipe));
  }

  /** Goes on without a call that cannot be prepared. */
  async tryTo(work: () => Promise<unknown>): Promise<void> {
    await work().catch((error: unknown) => {
      if (!(error instanceof NotPrepared)) throw error;
    });
  }

  async #ensure(recipe: Recipe, instance: number): Promise<Exchange | undefined> {
    // Any call of the tool will do, unless it is a real one, whose own values later calls may name.
    const isOfRecipe = ({ tool, plain }: Step): boolean =>
      recipe.args ? this.#recipes.get(plain) === recipe : tool === recipe.tool;
    const made = (): Exchange[] =>
      this.exchanges.filter(({ step, isSuccess }) => isSuccess && isOfRecipe(step));
    while (made().length <= instance) {
      const exchange = await this.run(recipe);
      // It may have been refused because the thing exists, and then its arguments still name it.
      if (!exchange.isSuccess) return exchange;
    }
    return made()[instance];
  }
}

function liveValue({ args, answer }: Exchange, found: FoundValue, like: Json): Json | undefined {
  if ('capture' in found) return capturedValue(answer, found.capture, like);
  const text = leafText(resolvePath(args, found.argument));
  return text === undefined || typeof like === 'string' ? text : numberInside(text);
}

/** The tools that a recipe calls, its own last. */
export const toolsOf: (recipe: Recipe) => readonly Tool[] = oncePer((recipe: Recipe) => {
  const before = [...recipe.after, ...recipe.settings.flatMap(({ source }) => source?.recipe ?? [])];
  return [...new Set(before.flatMap((each) => toolsOf(each))), recipe.tool];
});

/** The tools that make what a recipe works on. */
export function neededBy(recipe: Recipe): Tool[] {
  return toolsOf(recipe)
    .slice(0, -1)
    .filter(({ opensWork }) => !opensWork);
}
