import { Failure } from '../../core/base/failure.ts';
import type { VariationKind } from '../../core/schema/inputs/variations.ts';
import { knownValues, pairs, relations, type Send, singles } from './argument-plans.ts';
import type { Caller } from './caller.ts';
import type { Plan, Recipe } from './case.ts';
import { slotsOf } from './changes.ts';
import { Explorer, LimitReached, type Limits } from './explorer.ts';
import type { FuzzFinding } from './findings.ts';
import { interleave } from './interleave.ts';
import { learnRecipes, likelyRecipe } from './learn.ts';
import { randomPlans } from './random-plans.ts';
import { RecipeBook } from './recipe-book.ts';
import { afterUse, crossed, sequences, withFollowUps } from './sequence-plans.ts';
import type { Exchange } from './step.ts';
import type { Tool } from './tool.ts';

const WALKS_BY_TOOL = 15;
/** A slow tool gets this many cases of each phase, after all others have had theirs. */
const SLOW_CASES = 10;

/** The likeliest of a tool's pairs and stored edges come early, in case time runs out. */
const FIRST_PAIRS = 50;
const FIRST_EDGES = 12;

export type Phase = 'examples' | 'systematic' | 'sequences' | 'random' | 'confirming';

export interface Progress {
  readonly phase: Phase;
  readonly calls: number;
  readonly faults: number;
}

export interface FuzzSettings extends Limits {
  readonly seed: number;
  /** Real calls, which are made first and then varied. */
  readonly examples: readonly Recipe[];
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

export interface FuzzOutcome {
  readonly findings: readonly FuzzFinding[];
  /** The phase that was cut short, and by what. A failure is an interruption, or a server that does not come back. */
  readonly cutShort: { readonly phase: Phase; readonly by: 'calls' | 'time' | Failure } | undefined;
}

const alone: Send = (one, step) => one.send(step);

/** One run: it learns how each tool succeeds, varies that, and then confirms what it has seen. */
export class FuzzRun {
  readonly #tools: readonly Tool[];
  readonly #settings: FuzzSettings;
  readonly #explorer: Explorer;
  readonly #book = new RecipeBook();
  readonly #putOff: Plan[] = [];
  #phase: Phase = 'examples';

  constructor(caller: Caller, tools: readonly Tool[], settings: FuzzSettings) {
    this.#tools = tools;
    this.#settings = settings;
    this.#explorer = new Explorer(caller, settings, () => {
      const { calls, findings, suspects } = this.#explorer;
      settings.onProgress?.({ phase: this.#phase, calls, faults: findings.length + suspects.length });
    });
  }

  async run(): Promise<FuzzOutcome> {
    const explorer = this.#explorer;
    const { suspects, reproducer, findings } = explorer;
    let cutShort: FuzzOutcome['cutShort'];
    try {
      await this.#explore().catch((error: unknown) => {
        if (!(error instanceof LimitReached)) throw error;
        cutShort = { phase: this.#phase, by: error.limit };
      });
      await explorer.finish();
      this.#phase = 'confirming';
      if (suspects.length > 0) explorer.startAfresh();
      for (let [suspect] = suspects; suspect; [suspect] = suspects) {
        const now = performance.now();
        explorer.add(await reproducer.confirm(suspect, now + (this.#settings.until - now) / suspects.length));
        suspects.shift();
      }
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      cutShort = { phase: this.#phase, by: error };
      for (const suspect of suspects) explorer.add({ ...suspect, isConfirmed: false });
    }
    return { findings, cutShort };
  }

  async #explore(): Promise<void> {
    const [explorer, book] = [this.#explorer, this.#book];
    await this.#readEmptyServer();
    const recipes = await this.#findRecipes();
    const forEach = (plansOf: (recipe: Recipe, index: number) => Plan[]): Promise<void> =>
      this.#runAll(recipes.map((recipe, index) => ({ recipe, plans: plansOf(recipe, index) })));
    const followed = withFollowUps(book);
    const stored = (recipe: Recipe, ...kinds: VariationKind[]): Plan[] =>
      recipe.tool.effect === 'reads' ? [] : singles(recipe, followed, ...kinds);

    // What takes the fewest calls to find comes first.
    this.#phase = 'systematic';
    await forEach((recipe) => [...singles(recipe, alone, 'choice'), ...knownValues(recipe, alone, book)]);
    await forEach((recipe) =>
      interleave([
        singles(recipe, alone, 'edge'),
        singles(recipe, alone, 'invalid'),
        relations(recipe, alone),
      ]),
    );
    await forEach((recipe) => pairs(recipe, alone).slice(0, FIRST_PAIRS));
    this.#phase = 'sequences';
    await forEach((recipe) => sequences(recipe, book));
    await forEach((recipe) => [...stored(recipe, 'choice'), ...stored(recipe, 'edge').slice(0, FIRST_EDGES)]);
    await forEach((recipe) => singles(recipe, alone, 'large'));
    // Large values would make every later list large.
    explorer.startAfresh();
    await forEach((recipe) => interleave([afterUse(recipe, book), crossed(recipe, book)]));
    await forEach((recipe) => pairs(recipe, alone).slice(FIRST_PAIRS));
    await forEach((recipe) => [
      ...stored(recipe, 'edge').slice(FIRST_EDGES),
      ...(recipe.tool.effect === 'reads' ? [] : relations(recipe, followed)),
    ]);
    await forEach((recipe) => stored(recipe, 'invalid', 'large'));
    explorer.startAfresh();
    explorer.avoidsStrikes = false;
    for (const plan of this.#putOff.splice(0)) await explorer.run(plan.run, plan.varies);
    this.#phase = 'random';
    const { seed } = this.#settings;
    await forEach((recipe, index) =>
      recipe.tool.isSlow ? [] : randomPlans(recipe, book, seed + index, WALKS_BY_TOOL),
    );
  }

  /** One for each tool, even if it does not succeed, and then the other real calls. */
  async #findRecipes(): Promise<Recipe[]> {
    const [explorer, book] = [this.#explorer, this.#book];
    const { examples } = this.#settings;
    const worked: [Recipe, Exchange][] = [];
    for (const recipe of examples) {
      const first = await explorer.run((one) => one.run(recipe));
      if (!first?.isSuccess) continue;
      worked.push([recipe, first]);
      // A call that works only once, as when it takes a name, is a poor ground for others.
      const again = await explorer.run((one) => one.run(recipe));
      if (again?.isSuccess && !book.of(recipe.tool)) book.add(recipe, first, again);
    }
    await learnRecipes(explorer, this.#tools, book);
    for (const [recipe, exchange] of worked) if (!book.of(recipe.tool)) book.add(recipe, exchange);
    const guess = (tool: Tool): Recipe[] => (tool.isGuarded ? [] : [likelyRecipe(tool, book)]);
    return [
      ...this.#tools.flatMap((tool) => book.of(tool) ?? guess(tool)),
      ...examples.filter((recipe) => book.of(recipe.tool) !== recipe),
    ];
  }

  /** An average of nothing and the last of an empty list go wrong only before anything has been made. */
  async #readEmptyServer(): Promise<void> {
    const readers = this.#tools.filter(
      (tool) => tool.effect === 'reads' && slotsOf(tool).required.length === 0,
    );
    for (const tool of readers) {
      const recipe = { tool, settings: [], after: [] };
      await this.#explorer.run((one) => one.run(recipe));
      for (const plan of tool.isSlow ? [] : singles(recipe, alone, 'choice').slice(0, 30))
        await this.#explorer.run(plan.run, plan.varies);
    }
  }

  /** The tools take turns, so that a limit cuts each of them short alike. */
  async #runAll(
    groups: readonly { readonly recipe: Recipe; readonly plans: readonly Plan[] }[],
  ): Promise<void> {
    const isSlow = ({ recipe }: (typeof groups)[number]): boolean => recipe.tool.isSlow;
    for (const plan of interleave(groups.filter((each) => !isSlow(each)).map(({ plans }) => plans))) {
      if (!plan.tool.isSlow) await this.#explorer.run(plan.run, plan.varies);
      if (plan.tool.isSlow || this.#explorer.wasPutOff) this.#putOff.push(plan);
    }
    for (const plan of interleave(groups.filter(isSlow).map(({ plans }) => plans.slice(0, SLOW_CASES))))
      await this.#explorer.run(plan.run, plan.varies);
  }
}
