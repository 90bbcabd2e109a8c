import { keyOf } from '../../core/answer/id-evidence.ts';
import { groupBy } from '../../core/base/group-by.ts';
import { leafText } from '../../core/base/json-leaves.ts';
import { formatPointer, resolvePath } from '../../core/base/json-pointer.ts';
import { sameJson } from '../../core/base/json-write.ts';
import { oncePer } from '../../core/base/once-per.ts';
import type { Variation, VariationKind } from '../../core/schema/inputs/variations.ts';
import type { Case, Recipe, Setting } from './case.ts';
import { interleave } from './interleave.ts';
import type { Step } from './step.ts';
import type { Tool } from './tool.ts';

/** An id that is well formed and is nobody's. */
const UNKNOWN_NUMBER = 987_654_321;
const MAX_ID_EDGES = 4;

/** The recipe's step with further settings. */
export async function changed(one: Case, recipe: Recipe, settings: readonly Setting[]): Promise<Step> {
  let step = await one.prepare(recipe);
  for (const setting of settings) step = await one.apply(step, setting);
  const paths = settings.map(({ variation }) => formatPointer(variation.place.path) || '/');
  return paths.length > 0 ? { ...step, trigger: step.tool.name + paths.join(' ') } : step;
}

/** The variations that set a text or a number, apart by whether the plain arguments have it. */
export const slotsOf = oncePer(
  (tool: Tool): { readonly required: Variation[]; readonly optional: Variation[] } => {
    const plain = tool.inputs.plain({ serial: 0 });
    const slots = tool
      .variations('free')
      .filter(({ place }) => place.shapes.some(({ kind }) => kind === 'string' || kind === 'number'));
    const required = slots.filter(({ place }) => leafText(resolvePath(plain, place.path)) !== undefined);
    return { required, optional: slots.filter((each) => !required.includes(each)) };
  },
);

/** A tool that destroys keeps what it is aimed at, if it was not named. It is never aimed at a whole folder. */
export function variationsFor({ tool, settings }: Recipe, ...kinds: readonly VariationKind[]): Variation[] {
  // Whatever else stands in place of an id is just another unknown one.
  const ids = settings.flatMap(({ source, variation: { place } }) =>
    source && 'capture' in source.found ? [place] : [],
  );
  const surplus = ids.flatMap((id) =>
    tool
      .variations('edge')
      .filter(({ place }) => place === id)
      .slice(MAX_ID_EDGES),
  );
  const variations = tool.variations(...kinds).filter((each) => !surplus.includes(each));
  if (tool.effect !== 'destroys') return variations;
  const aimed = settings.flatMap(({ source, variation }) => (source ? variation.place.path.slice(0, 1) : []));
  const plain = tool.inputs.plain({ serial: 0 });
  return variations.filter((variation) => {
    const { path, kind } = variation.place;
    const value = resolvePath(tool.inputs.vary(plain, variation, { serial: 0 }), path);
    if ((kind === 'file' || kind === 'folder') && (value === '' || value === '.')) return false;
    return (
      !tool.isGuarded ||
      (path.length > 0 && !aimed.includes(path[0] ?? '') && !/^(?:all|every)/i.test(keyOf(path)))
    );
  });
}

/** The first of each argument's variations come first, since they are the likeliest to matter. `most` is for each. */
export function byArgument(variations: readonly Variation[], most?: number): Variation[] {
  return interleave(
    [...groupBy(variations, ({ place }) => place).values()].map((same) => same.slice(0, most)),
  );
}

/** The choices that make a difference to the plain arguments. */
export function optionsOf(recipe: Recipe): Variation[] {
  const { inputs } = recipe.tool;
  const plain = inputs.plain({ serial: 0 });
  return variationsFor(recipe, 'choice').filter(
    (each) => !sameJson(inputs.vary(plain, each, { serial: 0 }), plain),
  );
}

/** It sets a flag, or one of the values that an argument's schema lists. */
export function isListed({ place }: Variation): boolean {
  return place.path.length === 1 && place.shapes.every(({ kind }) => kind === 'values');
}

/** For each argument that names something, a name that nothing has. */
export function unknownValues({ tool, settings }: Recipe): Setting[] {
  const madeUp = tool.inputs.plain({ serial: UNKNOWN_NUMBER, isFull: true });
  return settings.flatMap(({ source, variation }) => {
    const { shapes, path } = variation.place;
    const value = shapes.some(({ kind }) => kind === 'number') ? UNKNOWN_NUMBER : resolvePath(madeUp, path);
    return source ? [{ variation, value }] : [];
  });
}
