import { expect, test } from 'vitest';
import { resolvePath } from '../../base/json-pointer.ts';
import { compileValidator } from '../validator.ts';
import { leadsNowhere } from './text-kinds.ts';
import { ToolInputs } from './tool-inputs.ts';

const object = (properties, more = {}) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  ...more,
});

/** The values that the variations of these kinds give at a path. */
function valuesAt(schema, path, ...kinds) {
  const inputs = new ToolInputs(schema);
  const plain = inputs.plain({ serial: 1 });
  return inputs.variations
    .filter(({ kind, place }) => kinds.includes(kind) && place.path.join() === path.join())
    .map((variation) => resolvePath(inputs.vary(plain, variation, { serial: 1 }), path));
}
const valid = (schema) => valuesAt(object({ x: schema }), ['x'], 'choice', 'edge', 'large');
const invalid = (schema) => valuesAt(object({ x: schema }), ['x'], 'invalid');

test('each bound is tried from inside and from just outside', () => {
  const number = { type: 'integer', minimum: 2, exclusiveMaximum: 50 };
  expect(valid(number)).toEqual(expect.arrayContaining([2, 3, 48, 49]));
  expect(invalid(number)).toEqual([undefined, 1, 50, 2.5, 'mcptap', null]);
  const lengths = (values) => values.flatMap((each) => each?.length ?? []);
  const text = { type: 'string', minLength: 2, maxLength: 10 };
  expect(lengths(valid(text))).toEqual(expect.arrayContaining([2, 3, 9, 10]));
  expect(lengths(invalid(text))).toEqual([1, 11]);
  const list = { type: 'array', items: { type: 'integer' }, minItems: 1, maxItems: 4, uniqueItems: true };
  expect(invalid(list)).toEqual(expect.arrayContaining([[], [1, 2, 3, 4, 5], [1, 1]]));
});

test('every listed value, branch and null is tried, and empty, repeated, large and foreign values', () => {
  const union = { anyOf: [{ enum: ['a', 'b'] }, { type: 'null' }, object({ n: { type: 'boolean' } })] };
  expect(valid(union)).toEqual(expect.arrayContaining(['a', 'b', null, { n: false }]));
  const texts = valid({ type: 'string' });
  expect([
    texts.includes(''),
    texts.some((each) => /\P{ASCII}/u.test(each)),
    texts.some(({ length }) => length > 65_536),
  ]).toEqual([true, true, true]);
  expect(valid({ type: 'array', items: { type: 'string' } })).toEqual(
    expect.arrayContaining([[], ['mcptap1', 'mcptap1']]),
  );
});

test.each([
  object({
    sku: { type: 'string', pattern: '^[A-Z]{3}-\\d{4}$' },
    when: { type: 'string', format: 'date-time' },
  }),
  object(
    { tree: { $ref: '#/$defs/node' } },
    {
      $defs: {
        node: { type: 'object', properties: { kids: { type: 'array', items: { $ref: '#/$defs/node' } } } },
      },
    },
  ),
  object({
    shape: {
      oneOf: [
        object({ kind: { const: 'dot' } }),
        object({ kind: { const: 'box' }, side: { type: 'number', exclusiveMinimum: 0 } }),
      ],
    },
  }),
  object({
    pair: {
      type: 'array',
      prefixItems: [{ type: 'string' }, { type: 'integer', multipleOf: 5 }],
      minItems: 2,
      items: false,
    },
  }),
])('a variation is valid or invalid as it says: %#', async (schema) => {
  const [inputs, validate] = [new ToolInputs(schema), await compileValidator(schema)];
  const plain = inputs.plain({ serial: 7 });
  const wrong = inputs.variations
    .filter(({ kind }) => kind !== 'free')
    .map((variation) => [variation.kind === 'invalid', inputs.vary(plain, variation, { serial: 7 })])
    .filter(([isInvalid, args]) => isInvalid !== (validate(args).status === 'invalid'));
  expect([validate(plain).status, wrong]).toEqual(['valid', []]);
});

test('texts differ from call to call, also under a pattern', () => {
  const inputs = new ToolInputs(object({ sku: { type: 'string', pattern: '^[A-Z]{2}-\\d$' } }));
  const made = Array.from({ length: 500 }, (_, serial) => inputs.plain({ serial }).sku);
  expect(new Set(made).size).toBeGreaterThan(490);
});

test.each([
  ['file', 'notes/a.txt', true],
  ['file', '/etc/hosts', false],
  ['text', '~/notes', false],
  ['text', 'a/../../b', false],
  ['folder', 'C:\\Users', false],
  ['url', 'https://example.invalid:8080/a', true],
  ['url', 'example.com', false],
  ['text', 'see http://localhost:3000', false],
  ['text', 'ann@example.com', false],
  ['host', 'db', false],
  ['host', '192.0.2.1', true],
  ['text', '10.0.0.1', false],
])('the %s %s leads nowhere: %s', (kind, text, isSo) => {
  expect(leadsNowhere(kind, text)).toBe(isSo);
});
