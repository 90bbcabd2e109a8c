import { readSchema } from '../read/read-schema.ts';
import { complement } from './complement.ts';
import { intersectUnions } from './intersect.ts';
import { TooComplex } from './limits.ts';
import type { Shape } from './shape.ts';
import type { Term } from './term.ts';

// A term maps to nothing while it is being expanded, and for good if that failed.
const expansions = new WeakMap<Term, readonly Shape[] | undefined>();

/** The union that a term stands for. Members and items stay terms, so this ends on recursive schemas. */
export function shapesOf(term: Term): readonly Shape[] {
  if (term.op === 'shapes') return term.shapes;
  if (!expansions.has(term)) {
    expansions.set(term, undefined);
    if (term.op === 'schema') expansions.set(term, readSchema(term));
    else if (term.op === 'not') expansions.set(term, complement(shapesOf(term.part)));
    else expansions.set(term, term.parts.map(shapesOf).reduce(intersectUnions));
  }
  const shapes = expansions.get(term);
  if (!shapes) throw new TooComplex();
  return shapes;
}
