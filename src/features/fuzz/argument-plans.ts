import { groupBy } from '../../core/base/group-by.ts';
import { members } from '../../core/base/json.ts';
import { formatPointer, resolvePath } from '../../core/base/json-pointer.ts';
import { sameJson } from '../../core/base/json-write.ts';
import type { VariationKind } from '../../core/schema/inputs/variations.ts';
import { kindOf } from '../../core/schema/kind.ts';
import type { Case, Plan, Recipe, Setting } from './case.ts';
import {
  byArgument,
  changed,
  isListed,
  optionsOf,
  slotsOf,
  unknownValues,
  variationsFor,
} from './changes.ts';
import { asksForId, LIKELY } from './found-values.ts';
import { guessesFor } from './guesses.ts';
import { interleave } from './interleave.ts';
import type { RecipeBook } from './recipe-book.ts';
import type { Step } from './step.ts';

const MAX_PAIRS = 150;
const MAX_RELATIONS = 15;
const MAX_KNOWN_VALUES = 8;
/** Of each argument, how many edges are tried with each listed choice. */
const PAIRED_EDGES = 4;

/** Sends a varied step, and perhaps further ones. */
export type Send = (one: Case, step: Step) => Promise<unknown>;

/** Each variation of these kinds by itself. */
export function singles(recipe: Recipe, send: Send, ...kinds: readonly VariationKind[]): Plan[] {
  return byArgument(variationsFor(recipe, ...kinds)).map((variation) =>
    varied(recipe, [{ variation }], send),
  );
}

/** Values that the server has given or its descriptions name, and ids that nothing has. */
export function knownValues(recipe: Recipe, send: Send, book: RecipeBook): Plan[] {
  const { tool } = recipe;
  const { required, optional } = slotsOf(tool);
  const known = (tool.isGuarded ? [] : [...required, ...optional]).flatMap((variation): Setting[] => {
    const { place } = variation;
    const found = book
      .candidates(tool, variation)
      .filter(({ score }) => score >= (asksForId(place) ? 2 : LIKELY - 1.5))
      // What was there before the run is only read.
      .filter(({ source }) => tool.effect === 'reads' || source?.recipe.tool.effect === 'writes');
    const guessed = place.shapes.some(({ kind }) => kind === 'number') ? [] : guessesFor(place, tool);
    return [...found.slice(0, MAX_KNOWN_VALUES), ...guessed.map((value) => ({ variation, value }))];
  });
  return [...unknownValues(recipe), ...known].map((setting) => varied(recipe, [setting], send));
}

/** Two arguments of one type made equal, and swapped, as with the ends of a range or of a transfer. */
export function relations(recipe: Recipe, send: Send): Plan[] {
  const { tool } = recipe;
  const sortOf = (name: string, value: unknown): string =>
    `${tool.variations('free').find(({ place }) => place.name === name)?.place.kind} ${typeof value}`;
  const scalars = members(tool.inputs.plain({ serial: 0, isFull: true })).filter(([, value]) =>
    ['string', 'number'].includes(kindOf(value)),
  );
  const pairs = tool.isGuarded
    ? []
    : pairsOf(scalars).filter(([first, second]) => sortOf(...first) === sortOf(...second));
  const plan = (a: string, b: string, isSwap: boolean): Plan => ({
    tool,
    async run(one) {
      const plain = await one.prepare(recipe);
      const filled = { ...tool.inputs.plain({ serial: plain.serial, isFull: true }), ...plain.args };
      const args = { ...plain.args, [a]: filled[isSwap ? b : a], [b]: filled[a] };
      const links = plain.links.flatMap((link) =>
        [a, b].includes(link.key) ? [a, b].map((key) => ({ ...link, key })) : [link],
      );
      const step = { ...plain, args, links, trigger: `${tool.name}/${b}` };
      // There and back again makes a cycle.
      if (isSwap && tool.effect !== 'reads' && plain.links.length > 1) await one.send(plain);
      await send(one, step);
      const choices = isSwap ? [] : optionsOf(recipe).filter(isListed).slice(0, MAX_RELATIONS);
      for (const variation of choices) await one.send(await one.apply(step, { variation }));
    },
  });
  return pairs.slice(0, MAX_RELATIONS).flatMap(([[a], [b]]) => [plan(a, b, false), plan(a, b, true)]);
}

/** Two choices together, such as two optional arguments, and each listed choice with the others' likeliest edges. */
export function pairs(recipe: Recipe, send: Send): Plan[] {
  const { inputs } = recipe.tool;
  const plain = inputs.plain({ serial: 0 });
  const choices = optionsOf(recipe)
    .filter(
      (each) =>
        each.place.path.length > 0 &&
        resolvePath(inputs.vary(plain, each, { serial: 0 }), each.place.path) !== null,
    )
    .map((variation): Setting => ({ variation }));
  const edges = [
    ...unknownValues(recipe),
    ...byArgument(variationsFor(recipe, 'edge'), PAIRED_EDGES).map((variation) => ({ variation })),
  ];
  const withEdges = choices
    .filter(({ variation }) => isListed(variation))
    .flatMap((choice) => edges.map((edge) => [choice, edge]));
  const placesOf = (pair: readonly Setting[]): string[] =>
    pair.map(({ variation }) => formatPointer(variation.place.path));
  const apart = [...pairsOf(choices), ...withEdges].filter((pair) => new Set(placesOf(pair)).size === 2);
  return interleave([...groupBy(apart, (pair) => placesOf(pair).join()).values()])
    .slice(0, MAX_PAIRS)
    .map((pair) => varied(recipe, pair, send));
}

function varied(recipe: Recipe, settings: readonly Setting[], send: Send): Plan {
  const { tool } = recipe;
  return {
    tool,
    varies: recipe,
    async run(one) {
      const step = await changed(one, recipe, settings);
      const isMeantValid = settings.every(({ variation }) => variation.kind !== 'invalid');
      const isAsMeant = !isMeantValid || tool.validate(step.args).status !== 'invalid';
      if (isAsMeant && !sameJson(step.args, step.plain)) await send(one, step);
    },
  };
}

function pairsOf<T>(all: readonly T[]): [T, T][] {
  const items = all.slice(0, 60);
  return items.flatMap((first, index) => items.slice(index + 1).map((second): [T, T] => [first, second]));
}
