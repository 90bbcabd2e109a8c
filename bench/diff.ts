// npm run bench diff: the time to compare two contracts of many tools.
import type { JsonObject } from '../src/core/base/json.ts';
import type { Contract } from '../src/core/contract/contract.ts';
import { driftRules, pairContracts } from '../src/core/contract/drift/rules.ts';
import { runRules } from '../src/core/report/report.ts';

interface DiffMeasurement {
  readonly tools: number;
  readonly changed: number;
  readonly findings: number;
  readonly witnesses: number;
  readonly seconds: number;
}

const EDITS = [
  'bound',
  'enum',
  'pattern',
  'addition',
  'respelling',
  'description',
  'output',
  'rename',
] as const;
type Edit = (typeof EDITS)[number];

/** Two tools in five change, by each kind of edit in turn. */
const editOf = (index: number): Edit | undefined => EDITS[index % 20];

function tool(index: number, edit?: Edit): JsonObject {
  const filter = {
    type: 'object',
    properties: {
      state: { enum: edit === 'enum' ? ['open', 'closed'] : ['open', 'closed', 'all'] },
      labels: { type: 'array', items: { type: 'string', maxLength: 50 }, uniqueItems: true },
      any: { type: 'array', items: { $ref: '#/$defs/Filter' } },
    },
  };
  const cursor = { description: 'Where to go on.' };
  return {
    name: `${edit === 'rename' ? 'find' : 'search'}_${index}`,
    description: `Search project ${index}${edit === 'description' ? ' and its archive' : ''}.`,
    inputSchema: {
      type: 'object',
      properties: {
        key: { type: 'string', pattern: `^P${index}-[${edit === 'pattern' ? '0-9' : '0-9a-f'}]{4}$` },
        owner: { type: 'string', format: 'email' },
        limit: { type: 'integer', minimum: 1, maximum: edit === 'bound' ? 50 : 100 + index },
        cursor:
          edit === 'respelling'
            ? { ...cursor, anyOf: [{ type: 'string' }, { type: 'null' }] }
            : { ...cursor, type: ['string', 'null'] },
        filter: { $ref: '#/$defs/Filter' },
        sort: edit === 'addition' ? { type: 'string' } : undefined,
      },
      required: ['key', 'owner'],
      additionalProperties: false,
      $defs: { Filter: filter },
    },
    outputSchema: {
      type: 'object',
      properties: { total: { type: edit === 'output' ? ['integer', 'null'] : 'integer' } },
      required: ['total'],
    },
  };
}

async function benchDiff(tools: number): Promise<DiffMeasurement> {
  const indexes = Array.from({ length: tools }, (_, index) => index);
  const contract = (items: JsonObject[]): Contract => ({ tools: { items, complete: true } });
  const before = contract(indexes.map((index) => tool(index)));
  const after = contract(indexes.map((index) => tool(index, editOf(index))));
  const start = performance.now();
  const { findings } = await runRules(driftRules, await pairContracts(before, after));
  return {
    tools,
    changed: indexes.filter(editOf).length,
    findings: findings.length,
    witnesses: findings.filter(({ witness }) => witness).length,
    seconds: Math.round(performance.now() - start) / 1000,
  };
}

console.table([await benchDiff(1000), await benchDiff(10_000)]);
