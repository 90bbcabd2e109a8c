import { LiteralSearch } from './literal-search.ts';
import { NAME_HINT, NAME_PARTS } from './secret-names.ts';
import { SHAPE_HINT, SHAPE_STARTS } from './shapes.ts';

/** Spellings in which a search of the raw bytes would miss a hint: needless escapes, and UTF-16. */
const DISGUISES = [...[2, 3, 4, 5, 6, 7].map((digit) => `\\u00${digit}`), '\\/', '\0'];

let anyHint: LiteralSearch | undefined;

/** False for text in which no secret can be found by its shape or its name. */
export function hasHint(raw: string): boolean {
  return NAME_HINT.test(raw) || SHAPE_HINT.test(raw) || isDisguised(raw);
}

/** True wherever `hasHint` is, and seldom elsewhere. It is much quicker, and decodes nothing. */
export function mayHaveHint(bytes: Uint8Array): boolean {
  anyHint ??= new LiteralSearch([...NAME_PARTS, ...SHAPE_STARTS, ...DISGUISES]);
  return anyHint.isIn(bytes);
}

function isDisguised(raw: string): boolean {
  return (raw.includes('\\u00') && /\\u00[2-7]/.test(raw)) || raw.includes('\\/') || raw.includes('\0');
}
