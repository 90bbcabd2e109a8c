import { textOf } from '../../core/answer/answer-view.ts';
import { asObject, asString, at } from '../../core/base/json.ts';
import { formatPointer, resolvePath } from '../../core/base/json-pointer.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { spaced } from '../../core/schema/inputs/text-kinds.ts';
import type { Variation } from '../../core/schema/inputs/variations.ts';
import { type Recipe, type Setting, toolsOf } from './case.ts';
import { slotsOf } from './changes.ts';
import type { Explorer } from './explorer.ts';
import { causeKey } from './findings.ts';
import { asksForId, LIKELY } from './found-values.ts';
import { guessesFor } from './guesses.ts';
import { interleave } from './interleave.ts';
import type { RecipeBook } from './recipe-book.ts';
import type { Exchange } from './step.ts';
import type { Tool } from './tool.ts';

/** A few tries each come first, because what a tool needs may be made by one that is listed after it. */
const TRIES_BY_ROUND = [3, 3, 10, 60, 30];
const MAX_CANDIDATES = 5;

/** Finds for each tool a way to make it succeed. */
export async function learnRecipes(
  explorer: Explorer,
  tools: readonly Tool[],
  book: RecipeBook,
): Promise<void> {
  const rank = (tool: Tool): number =>
    ['writes', 'reads', 'destroys'].indexOf(tool.effect) * 100 + idsOf(tool).length;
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
    if (exchange?.isSuccess && exchange.isValid) return book.add(attempt, exchange);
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

/** Two arguments that take the same kind of value get two different ones. */
function distinct(setting: Setting, others: readonly Setting[]): Setting {
  const { source, variation } = setting;
  const instance = others.filter(
    (each) => each.source?.found === source?.found && each.variation !== variation,
  ).length;
  return source ? { ...setting, source: { ...source, instance } } : setting;
}

/** Changes of the argument that the refusal speaks of come first. */
function neighbours(
  recipe: Recipe,
  exchange: Exchange | undefined,
  refusal: string,
  book: RecipeBook,
): Recipe[] {
  const { tool, settings, after } = recipe;
  const { required, optional } = slotsOf(tool);
  const needed = toolsOf(recipe);
  const others = ({ place }: Variation): Setting[] =>
    settings.filter((each) => formatPointer(each.variation.place.path) !== formatPointer(place.path));
  const setting = (one: Setting): Recipe => ({
    ...recipe,
    settings: [...others(one.variation), distinct(one, settings)],
  });
  const isBlamed = ({ place }: Variation): boolean => {
    const value = resolvePath(exchange?.args, place.path);
    return (
      (typeof value === 'string' && value.length > 2 && refusal.includes(value)) ||
      ` ${spaced(refusal.slice(0, 300))} `.includes(` ${spaced(place.name)} `)
    );
  };
  const changesOf = (variation: Variation): Recipe[] => {
    const all = book.candidates(tool, variation);
    const isNear = ({ source }: Setting): boolean =>
      source !== undefined && needed.includes(source.recipe.tool);
    const linked = [
      ...new Set([...all.slice(0, MAX_CANDIDATES), ...all.filter(isNear).slice(0, MAX_CANDIDATES)]),
    ];
    const guessed = tool.isGuarded
      ? []
      : guessesFor(variation.place, tool, refusal).map((value) => ({ variation, value }));
    const [likely, rest] = [
      linked.filter(({ score }) => score >= LIKELY),
      linked.filter(({ score }) => score < LIKELY),
    ];
    return [
      ...[...likely, ...guessed.slice(0, 4), ...rest, ...guessed.slice(4)].map(setting),
      { ...recipe, settings: others(variation) },
    ];
  };
  const preconditions = book.recipes
    .filter(
      (other) =>
        other.tool.effect !== 'reads' && !needed.includes(other.tool) && !toolsOf(other).includes(tool),
    )
    .sort(
      (a, b) =>
        Number(toolsOf(b).some((each) => needed.includes(each))) -
        Number(toolsOf(a).some((each) => needed.includes(each))),
    )
    .map((other) => ({ ...recipe, after: [...after, other] }));
  const choices = tool.isGuarded
    ? []
    : tool.variations('choice').filter(({ place }) => place.path.length <= 1);
  const slots = [...required, ...optional];
  const all = interleave([
    interleave(slots.filter(isBlamed).map(changesOf)),
    preconditions,
    choices.map((variation) => setting({ variation })),
    interleave(
      [...required, ...optional.filter(({ place }) => asksForId(place))]
        .filter((each) => !isBlamed(each))
        .map(changesOf),
    ),
  ]);
  // What a list happens to hold is a last resort for a tool that changes it.
  const restsOnReading = (each: Recipe): boolean =>
    tool.effect !== 'reads' && toolsOf(each).some(({ effect }) => effect === 'reads');
  return all.sort((a, b) => Number(restsOnReading(a)) - Number(restsOnReading(b)));
}
