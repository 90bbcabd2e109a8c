import { sameJson } from '../../core/base/json-write.ts';
import type { Variation } from '../../core/schema/inputs/variations.ts';
import type { Send } from './argument-plans.ts';
import { type Case, neededBy, type Plan, type Recipe, toolsOf } from './case.ts';
import { byArgument, changed, isListed, optionsOf, slotsOf, variationsFor } from './changes.ts';
import { interleave } from './interleave.ts';
import type { RecipeBook } from './recipe-book.ts';
import type { Step } from './step.ts';

const MAX_RELATED = 10;
const MAX_IN_ONE_CASE = 40;
const MAX_CROSSED = 30;
const EFFECT_ORDER = ['reads', 'writes', 'destroys'];

/** A value may be stored without complaint and break the tool that reads it, so the related tools are called next. */
export function withFollowUps(book: RecipeBook): Send {
  return async (one, step) => {
    const { isSuccess } = await one.send(step);
    if (!isSuccess || step.tool.effect === 'reads') return;
    const related = book
      .relatedTo(one.exchanges.map((each) => each.step.tool))
      .filter(({ tool }) => !tool.isSlow && tool !== step.tool)
      .sort((a, b) => turnOf(a) - turnOf(b));
    for (const recipe of related.slice(0, MAX_RELATED)) await one.tryTo(() => one.run(recipe));
  };
}

/** A tool that is given further data may cover up the value, so it comes after those that are given none. */
function turnOf({ tool, settings }: Recipe): number {
  const isGivenData = slotsOf(tool).required.some(
    (slot) => !settings.some(({ variation, source }) => source && variation === slot),
  );
  return 2 * EFFECT_ORDER.indexOf(tool.effect) + Number(isGivenData);
}

/** The same call again and again, and each other tool after it, such as get after delete. */
export function sequences(recipe: Recipe, book: RecipeBook): Plan[] {
  const { tool } = recipe;
  const send = withFollowUps(book);
  const repeated = async (one: Case): Promise<void> => {
    const step = await one.prepare(recipe);
    const again = (): Step => ({ ...step, trigger: `${tool.name} again` });
    await one.send(step);
    if (tool.effect !== 'reads') await one.send(again());
    await send(one, again());
  };
  const followedBy = (next: Recipe): Plan => ({
    tool: next.tool,
    async run(one) {
      await one.run(recipe);
      await send(one, await one.prepare(next));
    },
  });
  const related = tool.effect === 'reads' ? [] : book.relatedTo(toolsOf(recipe));
  return [{ tool, run: repeated }, ...related.slice(0, 2 * MAX_RELATED).map(followedBy)];
}

/** The choices and the numbers again, on things that another tool has filled and changed. */
export function afterUse(recipe: Recipe, book: RecipeBook): Plan[] {
  const { tool } = recipe;
  const needed = neededBy(recipe);
  if (tool.effect === 'writes' && needed.length === 0) return [];
  const writers = (needed.length > 0 ? book.relatedTo(needed) : book.recipes).filter(
    (each) => each.tool.effect !== 'reads' && !each.tool.isSlow && !needed.includes(each.tool),
  );
  const numbers = variationsFor(recipe, 'edge').filter(({ place }) =>
    place.shapes.some(({ kind }) => kind === 'number'),
  );
  const variations = [...optionsOf(recipe), ...byArgument(numbers, 4)];
  return writers.slice(0, MAX_RELATED).map((writer) => ({
    tool,
    async run(one) {
      const full = optionsOf(writer)
        .filter(({ place }) => place.path.length === 0)
        .map((variation) => ({ variation }));
      for (const settings of [[], full, []])
        await one.tryTo(async () => one.send(await changed(one, writer, settings)));
      await one.run(recipe);
      await sendEach(one, recipe, variations);
    },
  }));
}

/** Each choice of the related tools, on a thing that was made with a value such as zero or nothing. */
export function crossed(recipe: Recipe, book: RecipeBook): Plan[] {
  const { tool } = recipe;
  const related = book
    .relatedTo([tool])
    .filter((each) => !each.tool.isSlow && each.tool.effect !== 'destroys');
  if (tool.effect !== 'writes' || related.length === 0) return [];
  const variations = interleave([byArgument(variationsFor(recipe, 'edge'), 3), optionsOf(recipe)]);
  return variations.slice(0, MAX_CROSSED).map((variation) => ({
    tool,
    async run(one) {
      if (!(await one.send(await changed(one, recipe, [{ variation }]))).isSuccess) return;
      for (const next of related.toSorted((a, b) => turnOf(a) - turnOf(b)).slice(0, MAX_RELATED))
        await sendEach(one, next, optionsOf(next).filter(isListed));
    },
  }));
}

async function sendEach(one: Case, recipe: Recipe, variations: readonly Variation[]): Promise<void> {
  for (const variation of variations.slice(0, MAX_IN_ONE_CASE))
    await one.tryTo(async () => {
      const step = await changed(one, recipe, [{ variation }]);
      if (!sameJson(step.args, step.plain)) await one.send(step);
    });
}
