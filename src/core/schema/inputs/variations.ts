import {
  asArray,
  asNumber,
  asObject,
  at,
  isObject,
  type Json,
  type JsonObject,
  members,
  without,
} from '../../base/json.ts';
import { forEachLeaf } from '../../base/json-leaves.ts';
import { canonicalJson } from '../../base/json-write.ts';
import { kindOf } from '../kind.ts';
import { accepts, shapeAccepts } from '../model/accepts.ts';
import { type ArrayShape, kindsOf, type NumberShape, type ObjectShape, type Shape } from '../model/shape.ts';
import { type Edges, numberEdges, stringEdges } from './edge-values.ts';
import type { Place } from './place.ts';
import { type Filling, MARK, MAX_INPUT_DEPTH, plainItems, plainOfShape } from './plain-value.ts';
import { asKind, isHarmless } from './text-kinds.ts';

const MANY_ITEMS = 300;
const MAX_LISTED_VALUES = 100;

/**
 * `choice` takes one of the ways that the schema offers: a listed value, a branch, null or an optional member.
 * `edge` and `large` are valid too, `invalid` breaks one constraint, and `free` puts in the value that it is given.
 */
export type VariationKind = 'choice' | 'edge' | 'large' | 'invalid' | 'free';

export interface Material extends Filling {
  /** What a `free` variation puts in. */
  readonly value?: Json | undefined;
}

/** One change of a value. It works on any value of the schema, so it keeps the ids that a call already has. */
export interface Variation {
  readonly kind: VariationKind;
  /** Where it changes something. */
  readonly place: Place;
  /** It leaves a member out by giving `undefined`. */
  apply(value: Json | undefined, material: Material): Json | undefined;
}

export function* variationsOf(place: Place): Generator<Variation> {
  const seen = new Set<string>();
  function* constants(kind: VariationKind, values: Iterable<Json>): Generator<Variation> {
    for (const value of values) {
      const key = canonicalJson(value);
      if (!seen.has(key)) yield { kind, place, apply: () => value };
      seen.add(key);
    }
  }
  function* edges({ valid, large, invalid }: Edges): Generator<Variation> {
    yield* constants('edge', valid);
    yield* constants('large', large);
    yield* constants(
      'invalid',
      invalid.filter((value) => accepts(place.term, value) === false),
    );
  }
  const isRoot = place.path.length === 0;
  yield* constants(
    'choice',
    place.suggestions.filter((value) => isSafe(place, value) && accepts(place.term, value)),
  );
  if (!isRoot) yield { kind: 'free', place, apply: (_, { value }) => value };
  for (const shape of place.shapes) {
    if (shape.kind === 'values')
      yield* constants('choice', [...shape.values.values()].slice(0, MAX_LISTED_VALUES));
    else yield { kind: 'choice', place, apply: (value, material) => ofShape(place, shape, value, material) };
    if (shape.kind === 'number') yield* edges(numberEdges(shape));
    else if (shape.kind === 'string') yield* edges(stringEdges(place, shape));
    else if (place.path.length >= MAX_INPUT_DEPTH) continue;
    if (shape.kind === 'array') yield* arrayVariations(place, shape);
    else if (shape.kind === 'object') yield* objectVariations(place, shape);
  }
  if (!isRoot) yield* constants('invalid', misfits(place));
}

/** The value if it is of this alternative, and otherwise a plain one that is. */
function ofShape(place: Place, shape: Shape, value: Json | undefined, material: Material): Json | undefined {
  if (value !== undefined && shapeAccepts(shape, value) !== false) return value;
  const plain = plainOfShape(place, shape, material);
  if (shape.kind !== 'object' || !isObject(value) || !isObject(plain)) return plain;
  const kept = members(value).filter(
    ([name, item]) => accepts(place.member(shape, name).term, item) !== false,
  );
  return { ...plain, ...Object.fromEntries(kept) };
}

function* objectVariations(place: Place, shape: ObjectShape): Generator<Variation> {
  const own = (
    kind: VariationKind,
    where: Place,
    change: (object: JsonObject, material: Material) => JsonObject,
  ): Variation => ({
    kind,
    place: where,
    apply: (value, material) => change(asObject(ofShape(place, shape, value, material)) ?? {}, material),
  });
  const declared = place.members(shape);
  yield own('choice', place, (object, material) => ({
    ...asObject(plainOfShape(place, shape, { ...material, isFull: true })),
    ...object,
  }));
  if (declared.length === 0 && place.path.length > 0) {
    if (shape.min === 0) yield own('edge', place, () => ({}));
    for (const key of ['', 'Größe 名'].filter((name) => place.member(shape, name).shapes.length > 0))
      yield own('edge', place, (object) => ({ [key]: members(object)[0]?.[1] ?? MARK }));
  }
  for (const inner of declared.length > 0 || place.path.length === 0
    ? declared
    : [place.member(shape, 'note')]) {
    const { name } = inner;
    if (inner.shapes.length === 0) continue;
    yield own(shape.required.has(name) ? 'invalid' : 'choice', inner, (object) => without(object, name));
    for (const { kind, place: where, apply } of variationsOf(inner))
      yield own(kind, where, (object, material) => {
        const changed = apply(at(object, name), material);
        return changed === undefined ? without(object, name) : { ...object, [name]: changed };
      });
  }
  const isOpen = place.member(shape, MARK).shapes.length > 0;
  if (declared.length > 0 && !isOpen) yield own('invalid', place, (object) => ({ ...object, [MARK]: MARK }));
}

function* arrayVariations(place: Place, shape: ArrayShape): Generator<Variation> {
  const { min, max, unique, prefix } = shape;
  const own = (
    kind: VariationKind,
    where: Place,
    change: (items: readonly Json[], material: Material) => Json[],
  ): Variation => ({
    kind,
    place: where,
    apply(value, material) {
      const items = asArray(ofShape(place, shape, value, material)) ?? [];
      return change(items.length > 0 ? items : plainItems(place, shape, 1, material), material);
    },
  });
  const sized = (count: number, change: Parameters<typeof own>[2], isUnique = true): Variation[] => {
    const isValid = count >= min && count <= max && (isUnique || !unique);
    const canBeMade =
      count >= 0 &&
      count <= 10 * MANY_ITEMS &&
      (count === 0 || place.item(shape, count - 1).shapes.length > 0);
    return canBeMade ? [own(isValid ? (count > 30 ? 'large' : 'edge') : 'invalid', place, change)] : [];
  };
  const distinct = (count: number): Variation[] =>
    sized(count, (items, material) =>
      [...items, ...plainItems(place, shape, count, material).slice(items.length)].slice(0, count),
    );
  const repeated = (count: number): Variation[] =>
    count <= max && prefix.length === 0
      ? sized(count, ([first = null]) => Array.from({ length: count }, () => first), false)
      : [];
  const many = Math.min(max, MANY_ITEMS);
  yield* distinct(min);
  yield* repeated(Math.max(2, min));
  for (const count of new Set([1, 2, 3, max, many])) if (count > min && count <= max) yield* distinct(count);
  if (!unique && many > 30) yield* repeated(many);
  yield* [min - 1, max + 1].flatMap(distinct);
  if (max >= 2 && prefix.length === 0)
    yield own('edge', place, (items, material) =>
      [
        ...items,
        ...plainItems(place, shape, Math.min(max, Math.max(min, 3)), { ...material, isFull: true }).slice(
          items.length,
        ),
      ].reverse(),
    );
  for (let index = 0; index < Math.min(max, Math.max(1, prefix.length)); index++)
    for (const { kind, place: where, apply } of variationsOf(place.item(shape, index))) {
      yield own(kind, where, (items, material) =>
        items.map((item, position) => (position === index ? (apply(item, material) ?? null) : item)),
      );
      // A sum or a spread is zero only if no other number stands beside it.
      if (
        kind === 'edge' &&
        min <= 1 &&
        prefix.length === 0 &&
        where.path.length === place.path.length + 1 &&
        where.shapes[0]?.kind === 'number'
      )
        yield own(kind, where, ([first], material) => [apply(first, material) ?? null]);
    }
}

/** Values of a wrong type, and one that is not listed. None is of the sort that lenient servers convert, such as "3". */
function misfits(place: Place): Json[] {
  const kinds = new Set(place.shapes.flatMap(kindsOf));
  const listed = place.shapes.flatMap((shape) => (shape.kind === 'values' ? [...shape.values.values()] : []));
  const numbers = listed.flatMap((value) => asNumber(value) ?? []);
  const isAddress = place.kind === 'host' || place.kind === 'url';
  const word = asKind(place.kind, MARK);
  const wrongType = kinds.has('string') ? (kinds.has('number') || isAddress ? { [MARK]: true } : 7) : word;
  const unlisted = listed.some((value) => kindOf(value) === 'string')
    ? [word]
    : numbers.length > 0
      ? [Math.max(...numbers) + 1]
      : [];
  return [...unlisted, wrongType, null].filter((value) => accepts(place.term, value) === false);
}

function isSafe(place: Place, value: Json): boolean {
  let isSo = true;
  forEachLeaf(value, (leaf) => {
    isSo &&= typeof leaf !== 'string' || isHarmless(place, leaf);
  });
  return isSo;
}

/** The number within the bounds that a fraction from 0 to 1 stands for. Without bounds, small ones are likelier. */
export function numberAt({ lower, upper, step }: NumberShape, fraction: number): number {
  const low = Math.max(
    lower?.value.toNumber() ?? -1000,
    Math.min(-1000, (upper?.value.toNumber() ?? 0) - 1000),
  );
  const high = Math.min(upper?.value.toNumber() ?? Number.POSITIVE_INFINITY, Math.max(low, 0) + 10_000);
  const origin = Math.min(Math.max(0, low), high);
  const signed = fraction * 1.25 - 0.25;
  const value = origin + Math.abs(signed) ** 3 * (signed < 0 ? (low - origin) * 64 : high - origin);
  const unit = step?.toNumber() ?? 0.01;
  return Number((Math.round(value / unit) * unit).toPrecision(12));
}
