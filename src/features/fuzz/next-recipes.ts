import { formatPointer, resolvePath } from '../../core/base/json-pointer.ts';
import { spaced } from '../../core/schema/inputs/text-kinds.ts';
import type { Variation } from '../../core/schema/inputs/variations.ts';
import { type Recipe, type Setting, toolsOf } from './case.ts';
import { slotsOf } from './changes.ts';
import { asksForId, LIKELY } from './found-values.ts';
import { guessesFor } from './guesses.ts';
import { interleave } from './interleave.ts';
import type { RecipeBook } from './recipe-book.ts';
import type { Exchange } from './step.ts';

const MAX_CANDIDATES = 5;

/** Two arguments that take the same kind of value get two different ones. */
export function distinct(setting: Setting, others: readonly Setting[]): Setting {
  const { source, variation } = setting;
  const instance = others.filter(
    (each) => each.source?.found === source?.found && each.variation !== variation,
  ).length;
  return source ? { ...setting, source: { ...source, instance } } : setting;
}

/** Changes of the argument that the refusal speaks of come first. */
export function neighbours(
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
