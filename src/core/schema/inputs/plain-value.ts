import { asString, type Json, type JsonObject } from '../../base/json.ts';
import { oncePer } from '../../base/once-per.ts';
import { shapeAccepts } from '../model/accepts.ts';
import type { ArrayShape, ObjectShape, Shape, StringShape } from '../model/shape.ts';
import { exampleOf } from '../solve/solution.ts';
import { Solver } from '../solve/solver.ts';
import type { Place } from './place.ts';
import { asKind, isHarmless, spaced, type TextKind } from './text-kinds.ts';

/** Whoever finds it in a server's data can tell where it came from. */
export const MARK = 'mcptap';
/** Below this depth only what is required is filled in, so that a recursive schema ends. */
export const MAX_INPUT_DEPTH = 5;
const MAX_REQUIRED_DEPTH = 30;
/** The second of two bounds, which a server wants to be the greater. */
const UPPER_BOUND = /\b(?:end|ends|to|until|max|maximum|before|stop|upper|high|out|finish|checkout)\b/;

export interface Filling {
  /** It makes the texts differ from call to call, because many servers refuse a name twice. */
  readonly serial: number;
  /** Optional members are filled in too. */
  readonly isFull?: boolean | undefined;
}

/** An ordinary value, as a caller who means well would send it. */
export function plainValue(place: Place, filling: Filling): Json | undefined {
  if (place.path.length > MAX_REQUIRED_DEPTH) return undefined;
  let fallback: Json | undefined;
  for (const shape of place.shapes) {
    const value = plainOfShape(place, shape, filling);
    if (value !== undefined && value !== null) return value;
    if (value === null) fallback = value;
  }
  return fallback;
}

export function plainOfShape(place: Place, shape: Shape, filling: Filling): Json | undefined {
  const first = (values: readonly (Json | undefined)[]): Json | undefined =>
    values.find((value) => value !== undefined && shapeAccepts(shape, value) !== false);
  switch (shape.kind) {
    case 'values':
      // A flag is left off, because turning one on tends to make a tool do more.
      return first([
        ...place.suggestions.filter((each) => each !== null),
        false,
        ...[...shape.values.values()].filter((each) => each !== null),
        null,
      ]);
    case 'number':
      return first([...place.suggestions, UPPER_BOUND.test(spaced(place.name)) ? 2 : 1]) ?? solved(shape);
    case 'string':
      return plainText(place, shape, filling.serial);
    case 'array': {
      // Statistics need more than one number, but of ids only one may be known.
      const isSeries =
        place.item(shape, 0).shapes[0]?.kind === 'number' && !/\bids?$/.test(spaced(place.name));
      const count = place.path.length < MAX_INPUT_DEPTH ? (isSeries ? 3 : 1) : 0;
      return first([plainItems(place, shape, Math.min(shape.max, Math.max(shape.min, count)), filling), []]);
    }
    case 'object':
      return plainMembers(place, shape, filling);
  }
}

export function solved(shape: Shape): Json | undefined {
  return exampleOf(new Solver().solveAny([shape]));
}

/** It has fewer items if they must differ and no more can be found. */
export function plainItems(place: Place, shape: ArrayShape, count: number, filling: Filling): Json[] {
  const items: Json[] = [];
  for (let index = 0; index < count; index++) {
    const inner = place.item(shape, index);
    const [listed = []] = inner.shapes.flatMap((each) =>
      each.kind === 'values' ? [[...each.values.values()]] : [],
    );
    const plain = plainValue(inner, { ...filling, serial: filling.serial + index * 100_000 });
    const other = typeof plain === 'number' ? plain + index : listed[index % listed.length];
    const differs =
      index > 0 &&
      other !== undefined &&
      other !== null &&
      inner.shapes.some((each) => shapeAccepts(each, other));
    const item = differs ? other : plain;
    if (item === undefined) break;
    items.push(item);
  }
  return items;
}

function plainMembers(place: Place, shape: ObjectShape, filling: Filling): JsonObject {
  const isFull = filling.isFull && place.path.length < MAX_INPUT_DEPTH;
  const declared = place.members(shape);
  const wanted = declared.filter(({ name }) => isFull || shape.required.has(name));
  const optional = declared.filter((each) => !wanted.includes(each));
  const filled = [...wanted, ...optional.slice(0, Math.max(0, shape.min - wanted.length))];
  // An object that declares no members is a map, which is of little use empty.
  const free = declared.length === 0 && place.path.length > 0 ? [place.member(shape, 'note')] : [];
  return Object.fromEntries(
    [...filled, ...free].flatMap((inner) => {
      const value = plainValue(inner, filling);
      return value === undefined ? [] : [[inner.name, value]];
    }),
  );
}

function plainText(place: Place, shape: StringShape, serial: number): string | undefined {
  const { kind, name } = place;
  const isLater = UPPER_BOUND.test(spaced(name));
  const date = isLater ? '2031-06-04' : '2031-06-02';
  const clock = isLater ? '11:00' : '10:00';
  const word = `${MARK}${serial}`;
  const times: Partial<Record<TextKind, string[]>> = {
    date: [date],
    moment: [`${date}T${clock}:00Z`, date],
    clock: [clock],
  };
  const ofKind =
    times[kind] ?? [word, word.padEnd(shape.min, 'a'), `m${serial}`].map((text) => asKind(kind, text));
  const fits = (text: string | undefined): text is string =>
    text !== undefined && isHarmless(place, text) && shapeAccepts(shape, text) !== false;
  const own = [...ofKind, date, `${date}T${clock}:00Z`, clock].find(fits);
  if (own !== undefined) return own;
  const examples = [...place.suggestions.map(asString), ...solvedTexts(shape)];
  return [...examples.flatMap((text) => numbered(text ?? '', serial)), ...examples].find(fits);
}

const solvedTexts = oncePer((shape: StringShape) =>
  [{ ...shape, min: Math.min(shape.max, Math.max(shape.min, 4)) }, shape].map((each) =>
    asString(solved(each)),
  ),
);

/** Texts of the same form, with the serial in the last digits or the last letters. */
function numbered(text: string, serial: number): string[] {
  const inLetters = (whole: string, count: number): string =>
    whole.replace(/(?:[a-z]{1,3}|[A-Z]{1,3})(?=[^A-Za-z]*$)/, (letters) =>
      [...letters]
        .map((letter, index) =>
          String.fromCharCode((letter < 'a' ? 65 : 97) + (Math.floor(count / 26 ** index) % 26)),
        )
        .join(''),
    );
  const inDigits = (isCut: boolean): string =>
    text.replace(/\d+(?=\D*$)/, ({ length }) =>
      String(serial)
        .padStart(length, '0')
        .slice(isCut ? -length : 0),
    );
  return [
    inDigits(false),
    inLetters(inDigits(true), Math.floor(serial / 10)),
    inDigits(true),
    inLetters(text, serial),
  ].filter((each) => each !== text);
}
