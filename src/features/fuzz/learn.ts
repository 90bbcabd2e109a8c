import { textOf } from '../../core/answer/answer-view.ts';
import { asObject, asString, at } from '../../core/base/json.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { spaced } from '../../core/schema/inputs/text-kinds.ts';
import type { Variation } from '../../core/schema/inputs/variations.ts';
import type { Recipe, Setting } from './case.ts';
import { slotsOf } from './changes.ts';
import type { Explorer } from './explorer.ts';
import { causeKey } from './findings.ts';
import { asksForId, LIKELY } from './found-values.ts';
import { distinct, neighbours } from './next-recipes.ts';
import type { RecipeBook } from './recipe-book.ts';
import type { Exchange } from './step.ts';
import type { Tool } from './tool.ts';

/** A few tries each come first, because what a tool needs may be made by one that is listed after it. */
const TRIES_BY_ROUND = [3, 3, 10, 60, 30];

/** Finds for each tool a way to make it succeed. */
export async function learnRecipes(
  explorer: Explorer,
  tools: readonly Tool[],
  book: RecipeBook,
): Promise<void> {
  const rank = (tool: Tool): number =>
    tool.opensWork ? -1 : ['writes', 'reads', 'destroys'].indexOf(tool.effect) * 100 + idsOf(tool).length;
  const tried = new Set<string>();
  const isShallow = (recipe: Recipe): boolean =>
    !recipe.args &&
    recipe.settings.every(({ source }) => !source) &&
    likelySettings(recipe.tool, book).length > 0;
  for (const tries of TRIES_BY_ROUND)
    for (const tool of tools.toSorted((a, b) => rank(a) - rank(b))) {
      const known = book.of(tool);
      // A search succeeds with any id, but shows more with one that exists.
      if (known && isShallow(known) && !isMaker(tool))
        await search(
          explorer,
          [{ ...known, settings: [...known.settings, ...likelySettings(tool, book)] }],
          1,
          book,
          tried,
        );
      if (known) continue;
      const plain: Recipe = { tool, settings: [], after: [] };
      const linked = likelyRecipe(tool, book);
      await search(explorer, isMaker(tool) ? [plain, linked] : [linked, plain], tries, book, tried);
    }
}

/** The plain arguments, with what exists wherever one seems to name something. */
export function likelyRecipe(tool: Tool, book: RecipeBook): Recipe {
  return { tool, settings: likelySettings(tool, book), after: [] };
}

function isMaker(tool: Tool): boolean {
  return (
    tool.effect === 'writes' &&
    (idsOf(tool).length === 0 || /^(?:create|register|new|open)\b/.test(spaced(tool.name)))
  );
}

/** Tries recipes, and others that differ in one thing. A new refusal is progress, so the search goes on from there. */
async function search(
  explorer: Explorer,
  starts: readonly Recipe[],
  tries: number,
  book: RecipeBook,
  tried: Set<string>,
): Promise<void> {
  const queue = [...starts];
  const refusals = new Set<string>();
  for (let left = tries, recipe = queue.shift(); recipe && left > 0; recipe = queue.shift()) {
    const attempt = recipe;
    const key = keyOf(attempt);
    const isStart = starts.includes(attempt);
    if (
      (tried.has(key) && !isStart) ||
      (attempt.tool.isGuarded && !attempt.settings.some(({ source }) => source))
    )
      continue;
    tried.add(key);
    left--;
    const exchange = await explorer.run((one) => one.run(attempt));
    if (exchange?.isSuccess && exchange.isValid)
      return book.add(
        attempt,
        exchange,
        attempt.tool.effect === 'writes' ? await explorer.run((one) => one.run(attempt)) : undefined,
      );
    const refusal = exchange ? refusalIn(exchange) : '';
    const cause = causeKey(refusal, exchange?.args);
    if (refusals.has(cause)) continue;
    refusals.add(cause);
    if (!isStart || refusals.size === 1) attempt.tool.lastRefusal = refusal;
    queue.splice(
      isStart ? queue.filter((each) => starts.includes(each)).length : 0,
      0,
      ...neighbours(attempt, exchange, refusal, book),
    );
  }
}

function refusalIn({ answer }: Exchange): string {
  return asString(at(answer?.error, 'message')) ?? textOf(asObject(answer?.result) ?? {}) ?? '';
}

function keyOf({ tool, settings, after }: Recipe): string {
  const parts = settings.map(({ variation, value, source }) => [
    tool.inputs.variations.indexOf(variation),
    value ?? null,
    source?.instance ?? null,
  ]);
  return writeJson([tool.name, parts, after.map((each) => each.tool.name)]);
}

function idsOf(tool: Tool): Variation[] {
  return slotsOf(tool).required.filter(({ place }) => asksForId(place));
}

/** The likeliest value for each argument that seems to name something which exists. */
function likelySettings(tool: Tool, book: RecipeBook): Setting[] {
  const settings: Setting[] = [];
  for (const variation of slotsOf(tool).required) {
    const [best] = book.candidates(tool, variation);
    const isId = asksForId(variation.place);
    const isText = variation.place.shapes.some(({ kind }) => kind === 'string');
    if (
      best &&
      (isId ? best.score > 2 : isText && best.score >= (tool.effect === 'writes' ? LIKELY : LIKELY - 1))
    )
      settings.push(distinct(best, settings));
  }
  return settings;
}
