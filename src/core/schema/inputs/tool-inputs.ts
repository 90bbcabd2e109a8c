import { asObject, type Json, type JsonObject } from '../../base/json.ts';
import { allOf } from '../model/intersect.ts';
import { isOverload } from '../model/limits.ts';
import { ANY_OBJECT } from '../model/shape.ts';
import { termOfShapes } from '../model/term.ts';
import { SchemaDocument } from '../read/document.ts';
import { termOf } from '../read/read-schema.ts';
import { OUT_OF_STEPS, withinSteps } from '../step-budget.ts';
import { Place } from './place.ts';
import { type Filling, plainValue } from './plain-value.ts';
import { type Material, type Variation, variationsOf } from './variations.ts';

const MAX_LISTING_STEPS = 20_000_000;
const MAX_VALUE_STEPS = 2_000_000;
const MAX_VARIATIONS = 3000;

/** The arguments that can be made from a tool's input schema. Work on a schema that is too much is cut short. */
export class ToolInputs {
  /** Those of the outer members come first. */
  readonly variations: readonly Variation[];
  readonly #root: Place | undefined;

  constructor(schema: Json | undefined) {
    const objects = allOf(termOf(new SchemaDocument(schema ?? true).root), termOfShapes([ANY_OBJECT]));
    const variations: Variation[] = [];
    const root = bounded(MAX_VALUE_STEPS, () => new Place(objects));
    bounded(MAX_LISTING_STEPS, () => {
      for (const variation of root ? variationsOf(root) : [])
        if (variations.push(variation) >= MAX_VARIATIONS) break;
    });
    this.#root = root;
    this.variations = variations.sort((a, b) => a.place.path.length - b.place.path.length);
  }

  plain(filling: Filling): JsonObject {
    const root = this.#root;
    return asObject(root && bounded(MAX_VALUE_STEPS, () => plainValue(root, filling))) ?? {};
  }

  vary(args: JsonObject, { apply }: Variation, material: Material): JsonObject {
    return asObject(bounded(MAX_VALUE_STEPS, () => apply(args, material))) ?? args;
  }
}

function bounded<T>(steps: number, work: () => T): T | undefined {
  try {
    const result = withinSteps(steps, work);
    return result === OUT_OF_STEPS ? undefined : result;
  } catch (error) {
    if (isOverload(error)) return undefined;
    throw error;
  }
}
