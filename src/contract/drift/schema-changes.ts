import { at, isObject, type Json } from '../../base/json.ts';
import { sameJson } from '../../base/json-write.ts';
import { english, msg } from '../../base/text.ts';
import type { Observation } from '../../report/rule.ts';
import { isAboutDeclaration } from '../schema/compare/gap.ts';
import { pathText, type Step } from '../schema/compare/path.ts';
import { confirmGaps } from './confirm.ts';
import { gapMessage } from './gap-message.ts';
import { type GradedGap, gradeGaps } from './grade-gaps.ts';
import type { SchemaField, SchemaRuleId } from './grades.ts';
import { noteChange } from './note-change.ts';
import type { Kept } from './pair.ts';

export interface SchemaChange {
  readonly rule: SchemaRuleId;
  /** Where in the arguments or the result. */
  readonly path: readonly Step[];
  readonly observation: Observation;
}

let comparer: Promise<typeof import('../schema/compare-schemas.ts')> | undefined;

export async function schemaChanges(tool: Kept): Promise<SchemaChange[]> {
  const inputs = await changesIn(
    tool,
    'inputSchema',
    schemaOf(tool.before, 'inputSchema') ?? {},
    schemaOf(tool.after, 'inputSchema') ?? {},
  );
  const [before, after] = [schemaOf(tool.before, 'outputSchema'), schemaOf(tool.after, 'outputSchema')];
  if (before !== undefined && after !== undefined)
    return [...inputs, ...(await changesIn(tool, 'outputSchema', before, after))];
  if (before === after) return inputs;
  const isRemoved = after === undefined;
  const message = isRemoved
    ? msg`The output schema was removed, so structured content is no longer promised.`
    : msg`An output schema was added.`;
  const observation = { subject: tool.key, pointer: '/outputSchema', message };
  return [
    ...inputs,
    { rule: isRemoved ? 'drift.output-removed' : 'drift.output-added', path: [], observation },
  ];
}

export function schemaOf(tool: Json, field: SchemaField): Json | undefined {
  const schema = at(tool, field);
  return isObject(schema) || typeof schema === 'boolean' ? schema : undefined;
}

async function changesIn(tool: Kept, field: SchemaField, before: Json, after: Json): Promise<SchemaChange[]> {
  if (sameJson(before, after)) return [];
  comparer ??= import('../schema/compare-schemas.ts');
  const comparison = (await comparer).compareSchemas(before, after, { objectsOnly: field === 'inputSchema' });
  const gaps = gradeGaps(field, await confirmGaps(field, comparison, { before, after }));
  const changes = [
    ...gaps.map((graded) => gapChange(tool.key, field, graded, gaps)),
    ...comparison.notes.map((note) => noteChange(tool.key, field, note, gaps)),
  ];
  // The alternatives of a union often share a change.
  const seen = new Set<string>();
  return changes.filter(({ rule, observation }) => {
    const key = `${rule} ${english(observation.message)} ${observation.evidence}`;
    return !seen.has(key) && seen.add(key);
  });
}

function gapChange(
  tool: string,
  field: SchemaField,
  graded: GradedGap,
  all: readonly GradedGap[],
): SchemaChange {
  const { rule, gap, direction } = graded;
  const [old, current] = direction === 'narrowed' ? gap.pointers : gap.pointers.toReversed();
  const successor = likelySuccessor(graded, all);
  const observation: Observation = {
    subject: tool,
    pointer: `/${field}${current ?? old ?? ''}`,
    message: gapMessage(field, graded),
    hint: successor && msg`It may have been renamed to ${pathText(successor)}.`,
    witness: gap.witness === undefined ? undefined : { tool, arguments: gap.witness },
  };
  return { rule, path: gap.path, observation };
}

/** The new member of an object that lost one member and gained one. */
function likelySuccessor(removed: GradedGap, all: readonly GradedGap[]): readonly Step[] | undefined {
  if (removed.direction !== 'narrowed' || !isAboutDeclaration(removed.gap)) return undefined;
  const parent = ({ gap }: GradedGap): string => pathText(gap.path.slice(0, -1));
  const siblings = all.filter(
    (other) =>
      other.place !== removed.place &&
      (isAboutDeclaration(other.gap) || other.isNewMember) &&
      parent(other) === parent(removed),
  );
  const [first] = siblings;
  return first?.isNewMember && siblings.every(({ place }) => place === first.place)
    ? first.gap.path
    : undefined;
}
