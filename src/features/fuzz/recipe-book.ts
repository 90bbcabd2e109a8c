import { namesAnId, nounsOf } from '../../core/answer/id-evidence.ts';
import { leafText } from '../../core/base/json-leaves.ts';
import { resolvePath } from '../../core/base/json-pointer.ts';
import { MARK } from '../../core/schema/inputs/plain-value.ts';
import type { Variation } from '../../core/schema/inputs/variations.ts';
import { neededBy, type Recipe, type Setting, toolsOf } from './case.ts';
import { type FoundValue, fitted, scoreOf, valuesIn } from './found-values.ts';
import type { Exchange } from './step.ts';
import type { Tool } from './tool.ts';

export interface Candidate extends Setting {
  readonly score: number;
}

interface Entry {
  readonly recipe: Recipe;
  readonly values: readonly FoundValue[];
  readonly made: readonly FoundValue[];
}

/** What the run has learnt of how each tool succeeds, and of the values that it then gives. */
export class RecipeBook {
  readonly #entries = new Map<Tool, Entry>();

  get recipes(): Recipe[] {
    return [...this.#entries.values()].map(({ recipe }) => recipe);
  }

  of(tool: Tool): Recipe | undefined {
    return this.#entries.get(tool)?.recipe;
  }

  /** With a second call of the recipe, it learns which values are new each time, and so name what a call has made. */
  add(recipe: Recipe, exchange: Exchange, again?: Exchange): void {
    // What it was given by another tool is better taken from there.
    const given = recipe.settings.flatMap(({ source, variation }) =>
      source ? [leafText(resolvePath(exchange.args, variation.place.path))] : [],
    );
    const isEcho = (value: FoundValue): boolean =>
      given.includes(value.text) && ('argument' in value || value.text.length > 3);
    const values = valuesIn(exchange).filter((value) => !isEcho(value));
    const later = again?.isSuccess ? valuesIn(again).map(({ text }) => text) : undefined;
    const made = values.filter(
      ({ text, label }) =>
        later &&
        !later.includes(text) &&
        (text.includes(MARK) ||
          namesAnId(label) ||
          !/^[\d.]+$/.test(text) ||
          nounsOf(recipe.tool.name).includes(label)),
    );
    // A login may have been what let it succeed, and a server that starts anew has had none.
    const openers = this.recipes.filter(
      ({ tool }) =>
        tool.opensWork && !recipe.args && !recipe.tool.opensWork && !toolsOf(recipe).includes(tool),
    );
    this.#entries.set(recipe.tool, {
      recipe: openers.length > 0 ? { ...recipe, after: [...openers, ...recipe.after] } : recipe,
      values,
      made,
    });
  }

  /** The values that may suit the argument which `variation` sets, the likeliest first. */
  candidates(tool: Tool, variation: Variation): Candidate[] {
    const { place } = variation;
    const all = [...this.#entries.values()].flatMap(({ recipe, values, made }) => {
      const needed = toolsOf(recipe);
      if (recipe.tool.effect === 'destroys' || needed.slice(0, -1).includes(tool)) return [];
      // Only a tool that reads nothing first is sure to speak of what it has made itself.
      if (tool.isGuarded && needed.some(({ effect }) => effect !== 'writes')) return [];
      return (tool.isGuarded ? made : values).flatMap((found) => {
        const score = scoreOf(found, recipe.tool, place, tool) - needed.length / 10;
        const value = score > 0 ? fitted(found.text, place, tool) : undefined;
        return value === undefined
          ? []
          : [{ variation, value, score, source: { recipe, found, instance: 0 } }];
      });
    });
    const seen = new Set<string>();
    return all
      .sort((a, b) => b.score - a.score)
      .filter(({ source }) => !seen.has(source.found.text) && seen.add(source.found.text));
  }

  /** The other recipes that work on what these tools make, or that read without naming anything. */
  relatedTo(tools: readonly Tool[]): Recipe[] {
    return this.recipes.filter((recipe) => {
      const needed = neededBy(recipe);
      return needed.length === 0
        ? recipe.tool.effect === 'reads'
        : needed.some((tool) => tools.includes(tool));
    });
  }
}
