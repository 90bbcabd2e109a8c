import type { Json } from '../../base/json.ts';
import { msg } from '../../base/text.ts';
import { TIMED_OUT, withinTime } from '../time-limit.ts';
import type { Gap } from './compare/gap.ts';
import { type NoteChange, noteChanges } from './compare/notes.ts';
import { findGaps } from './compare/walker.ts';
import { ANY_OBJECT } from './model/shape.ts';
import { ANYTHING, allOf, type Term, termOfShapes } from './model/term.ts';
import { SchemaDocument } from './read/document.ts';

// A backstop: the limits on depth, alternatives and case splits end nearly every comparison long before.
const MILLISECONDS = 4000;

export interface SchemaComparison {
  /** What the old schema allows and the new one does not. */
  readonly narrowings: readonly Gap[];
  /** What the new schema allows and the old one does not. */
  readonly widenings: readonly Gap[];
  readonly notes: readonly NoteChange[];
}

/** Compares what two schemas accept. With `objectsOnly`, other values do not count, as for a tool's arguments. */
export function compareSchemas(before: Json, after: Json, { objectsOnly = false } = {}): SchemaComparison {
  const domain = objectsOnly ? termOfShapes([ANY_OBJECT]) : ANYTHING;
  const read = (schema: Json): Term => allOf(new SchemaDocument(schema).root, domain);
  // Each part reads the schemas afresh, since an interrupted one leaves its terms half expanded.
  const run = <T>(part: (old: Term, current: Term) => readonly T[], fallback: readonly T[]): readonly T[] => {
    const result = withinTime(MILLISECONDS, () => part(read(before), read(after)));
    return result === TIMED_OUT ? fallback : result;
  };
  return {
    narrowings: run(findGaps, [timedOut()]),
    widenings: run((old, current) => findGaps(current, old), [timedOut()]),
    notes: run(noteChanges, []),
  };
}

function timedOut(): Gap {
  return {
    kind: 'cutOff',
    path: [],
    pointers: ['', ''],
    what: msg`any value`,
    isSure: false,
    origin: Symbol(),
  };
}
