import fc from 'fast-check';
import type { Json } from '../../core/base/json.ts';
import type { Place } from '../../core/schema/inputs/place.ts';
import { asKind, leadsNowhere } from '../../core/schema/inputs/text-kinds.ts';
import { numberAt } from '../../core/schema/inputs/variations.ts';
import { type Case, type Plan, type Recipe, type Setting, toolsOf } from './case.ts';
import { changed, variationsFor } from './changes.ts';
import type { RecipeBook } from './recipe-book.ts';

/** Letters of several scripts, and the signs of ordinary writing. */
const CHARACTERS = [..."abcdeXYZ0129   -_,.:'()+#éßıЖ中אّ🙂"];

const change = fc.record({
  pick: fc.nat(),
  isFree: fc.boolean(),
  text: fc.string({ unit: fc.constantFrom(...CHARACTERS), minLength: 1, maxLength: 20 }),
  thousandths: fc.nat(1000),
});
const walk = fc.noBias(
  fc.array(fc.record({ pick: fc.nat(), changes: fc.array(change, { maxLength: 3 }) }), {
    minLength: 1,
    maxLength: 6,
  }),
);

type Change = typeof change extends fc.Arbitrary<infer Value> ? Value : never;

/** Short walks through related tools, which begin at `recipe`. Each call has up to three valid changes. */
export function randomPlans(recipe: Recipe, book: RecipeBook, seed: number, count: number): Plan[] {
  const related = [recipe, ...book.relatedTo(toolsOf(recipe)).filter(({ tool }) => !tool.isSlow)];
  return fc.sample(walk, { seed, numRuns: count }).map((calls) => ({
    tool: recipe.tool,
    async run(one: Case) {
      for (const [index, { pick, changes }] of calls.entries()) {
        const next = (index > 0 && related[pick % related.length]) || recipe;
        const step = await changed(
          one,
          next,
          changes.flatMap((each) => settingOf(next, each) ?? []),
        );
        const isValid = next.tool.validate(step.args).status !== 'invalid';
        await one.send({ ...step, args: isValid ? step.args : step.plain, trigger: `${next.tool.name}/*` });
      }
    },
  }));
}

function settingOf(recipe: Recipe, { pick, isFree, ...material }: Change): Setting | undefined {
  const isLinked = ({ path }: Place): boolean =>
    recipe.settings.some(({ source, variation }) => source && variation.place.path[0] === path[0]);
  const variations = (
    isFree ? variationsFor(recipe, 'free') : variationsFor(recipe, 'choice', 'edge')
  ).filter(({ place }) => !isLinked(place));
  const variation = variations[pick % variations.length];
  const value = variation && isFree ? valueFor(variation.place, material) : undefined;
  return variation && (!isFree || value !== undefined) ? { variation, value } : undefined;
}

function valueFor(
  { shapes, kind }: Place,
  { text, thousandths }: Pick<Change, 'text' | 'thousandths'>,
): Json | undefined {
  const shape = shapes.find((each) => each.kind === 'number' || each.kind === 'string');
  if (shape?.kind === 'number') return numberAt(shape, thousandths / 1000);
  const day = new Date(Date.UTC(2030, 0, thousandths, thousandths % 24)).toISOString();
  const made =
    kind === 'date'
      ? day.slice(0, 10)
      : kind === 'moment'
        ? day
        : kind === 'clock'
          ? day.slice(11, 16)
          : asKind(kind, `m${text}`);
  return shape && leadsNowhere(kind, made) ? made : undefined;
}
