import type { Recipe } from './case.ts';
import type { Exchange } from './step.ts';

/** The calls that prepared a case, for as long as nothing has changed what they made. */
export class SpareSetups {
  readonly #setups = new Map<Recipe, readonly Exchange[]>();

  take(recipe: Recipe | undefined): readonly Exchange[] {
    const setup = recipe && this.#setups.get(recipe);
    if (recipe) this.#setups.delete(recipe);
    return setup ?? [];
  }

  /** Takes the calls of a case that has come to its end. */
  note(recipe: Recipe | undefined, exchanges: readonly Exchange[]): void {
    // Such a call may have destroyed anything.
    if (
      exchanges.some(
        ({ step, isSuccess }) => isSuccess && step.tool.effect === 'destroys' && step.links.length === 0,
      )
    )
      this.clear();
    if (!recipe || recipe.args) return;
    const index = exchanges.findIndex(({ step }) => step.tool === recipe.tool);
    const [setup, own] = index < 0 ? [exchanges, []] : [exchanges.slice(0, index), exchanges.slice(index)];
    const isUnchanged = own.every(
      ({ step, isSuccess, faults }) => faults.length === 0 && (!isSuccess || step.tool.effect === 'reads'),
    );
    if (isUnchanged && setup.every(({ isSuccess }) => isSuccess)) this.#setups.set(recipe, setup);
  }

  clear(): void {
    this.#setups.clear();
  }
}
