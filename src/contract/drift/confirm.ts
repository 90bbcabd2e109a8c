import type { Json } from '../../base/json.ts';
import type { Gap } from '../schema/compare/gap.ts';
import type { SchemaComparison } from '../schema/compare-schemas.ts';
import { compileValidator } from '../validator.ts';
import type { Direction, SchemaField } from './grades.ts';
import type { Sides } from './pair.ts';

export interface ConfirmedGap extends Gap {
  /** Arguments that an independent validator accepts under the old schema and rejects under the new. */
  readonly witness?: Json | undefined;
}

/** Turns the examples of a narrowed input into witnesses, where the validator agrees with them. */
export async function confirmGaps(
  field: SchemaField,
  { narrowings, widenings }: SchemaComparison,
  schemas: Sides<Json>,
): Promise<Record<Direction, readonly ConfirmedGap[]>> {
  const isProvable = ({ kind, example }: Gap): boolean =>
    example !== undefined && kind !== 'undeclared' && kind !== 'freeForm';
  if (field !== 'inputSchema' || !narrowings.some(isProvable))
    return { narrowed: narrowings, widened: widenings };

  const [before, after] = [await compileValidator(schemas.before), await compileValidator(schemas.after)];
  const narrowed = narrowings.map((gap) => {
    const { example } = gap;
    if (example === undefined || !isProvable(gap)) return gap;
    const isConfirmed = before(example).status === 'valid' && after(example).status === 'invalid';
    return isConfirmed ? { ...gap, isSure: true, witness: example } : gap;
  });
  return { narrowed, widened: widenings };
}
