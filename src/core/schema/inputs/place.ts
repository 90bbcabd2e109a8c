import { asArray, asString, type Json } from '../../base/json.ts';
import type { JsonPath } from '../../base/json-leaves.ts';
import { memberTerm, namesIn } from '../model/members.ts';
import { type ArrayShape, type ObjectShape, type Shape, type Term, UNIVERSE } from '../model/shape.ts';
import { shapesOf } from '../model/shapes-of.ts';
import { itemTerm } from '../model/term.ts';
import { notesOf } from '../read/notes-of.ts';
import { type TextKind, textKindOf } from './text-kinds.ts';

/** A position in a tool's arguments, with what the schema says of it. */
export class Place {
  readonly term: Term;
  readonly path: JsonPath;
  /** The items of a list go by the list's name. */
  readonly name: string;
  readonly description: string;
  /** The author's default and examples. */
  readonly suggestions: readonly Json[];
  readonly hasDefault: boolean;
  /** The alternatives. Those that an untyped schema allows only by its silence are left out. */
  readonly shapes: readonly Shape[];
  readonly kind: TextKind;
  readonly #inner = new Map<Term, Map<string, Place>>();

  constructor(term: Term, path: JsonPath = [], outer?: Place) {
    const notes = notesOf(term);
    const noted = (keyword: string): Json[] => [...(notes.get(keyword)?.values.values() ?? [])];
    const all = shapesOf(term);
    const isUntyped = all.filter((shape) => UNIVERSE.includes(shape)).length >= UNIVERSE.length - 1;
    const meant = all.filter((shape) => !UNIVERSE.includes(shape));
    this.term = term;
    this.path = path;
    this.name = outer?.name ?? path.at(-1) ?? '';
    this.description = asString(noted('description')[0]) ?? outer?.description ?? '';
    this.suggestions = [
      ...noted('default'),
      ...noted('examples').flatMap((list) => asArray(list) ?? []),
      ...noted('example'),
    ];
    this.hasDefault = notes.has('default');
    this.shapes = isUntyped && meant.length > 0 ? meant : all;
    const tests = all.flatMap((shape) => (shape.kind === 'string' ? shape.tests : []));
    this.kind = textKindOf(
      this.name,
      this.description,
      tests.flatMap(({ keyword, source }) => (keyword === 'format' ? [source] : [])),
    );
  }

  member(shape: ObjectShape, name: string): Place {
    return this.#child(memberTerm(shape, name), name);
  }

  members(shape: ObjectShape): Place[] {
    return [...namesIn(shape)]
      .map((name) => this.member(shape, name))
      .filter(({ shapes }) => shapes.length > 0);
  }

  item(shape: ArrayShape, index: number): Place {
    return this.#child(itemTerm(shape, index), String(Math.min(index, shape.prefix.length)), this);
  }

  #child(term: Term, key: string, outer?: Place): Place {
    const byKey = this.#inner.get(term) ?? new Map<string, Place>();
    const place = byKey.get(key) ?? new Place(term, [...this.path, key], outer);
    this.#inner.set(term, byKey.set(key, place));
    return place;
  }
}
