import { Ajv } from 'ajv';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseJson } from '../../../core/base/json-parse.ts';
import { english } from '../../../core/base/text.ts';
import { runRules } from '../../../core/report/report.ts';
import { callOf, contractOf, objectOf } from '../fixtures/targets.ts';
import { resolveClients } from './clients.ts';
import { portabilityRules } from './rules.ts';

const X = '/inputSchema/properties/x';
const STRING = { type: 'string' };
const tool = (fields, ...calls) => ({ name: 'target', contract: contractOf(fields), calls });
const root = (rest) => tool({ inputSchema: objectOf({}, rest) });
const argument = (x, rest) => tool({ inputSchema: objectOf({ x }, rest) });
const output = (x, ...calls) => tool({ outputSchema: objectOf({ x }) }, ...calls);
const tools = (count) => ({
  name: 'many',
  contract: contractOf(...Array.from({ length: count }, (_, n) => ({ name: `t${n}` }))),
});
const nested = (levels) => (levels === 0 ? STRING : objectOf({ x: nested(levels - 1) }));
const structured = (text) => callOf({ content: [], structuredContent: parseJson(text) });

async function judge(id, target, clients = 'all') {
  const rules = portabilityRules.filter((rule) => rule.id === `portability.${id}`);
  const { findings, outcomes } = await runRules(rules, {
    targets: [target].flat(),
    clients: clients ? resolveClients([clients]) : [],
  });
  return { findings, ...outcomes[0] };
}

const LONG = 'e'.repeat(5000);
const referring = ($ref) =>
  root({
    properties: { x: { $ref } },
    $defs: { short: STRING, 'a/b': { items: { $ref: '#/$defs/long' } }, long: { description: LONG } },
  });

const CASES = [
  ['root-combinator', 'error', '/inputSchema/anyOf', root({ anyOf: [{}] }), argument({ anyOf: [STRING] })],
  ['root-type', 'error', '/inputSchema', tool({ inputSchema: {} }), root({})],
  ['root-type', 'error', '/outputSchema', tool({ outputSchema: STRING }), output(STRING)],
  [
    'root-properties',
    'warning',
    '/inputSchema',
    tool({ inputSchema: { type: 'object' } }),
    argument({ type: 'object' }),
  ],
  [
    'output-dialect',
    'warning',
    '/outputSchema/$schema',
    tool({ outputSchema: { $schema: 'http://json-schema.org/draft-07/schema#' } }),
    tool({ inputSchema: { $schema: 'http://json-schema.org/draft-07/schema#' }, outputSchema: {} }),
  ],
  ['tool-name', 'error', '/name', tool({ name: 'files.read' }), tool({ name: 'files-read_2' })],
  ['tool-name', 'error', '/name', tool({ name: 'a'.repeat(65) }), tool({ name: 'a'.repeat(64) })],
  ['qualified-name', 'warning', '/name', tool({ name: 'a'.repeat(54) }), tool({ name: 'a'.repeat(53) })],
  [
    'property-name',
    'error',
    '/inputSchema/properties/after<',
    root({ properties: { 'after<': STRING } }),
    root({ properties: { 'a.b-c': STRING } }),
  ],
  [
    'property-name',
    'warning',
    `${X}/properties/$top`,
    argument(objectOf({ $top: STRING })),
    argument({ default: { properties: { $top: 1 } } }),
  ],
  ['boolean-schema', 'error', X, argument(true), root({ additionalProperties: true })],
  [
    'array-items',
    'error',
    X,
    argument({ type: ['array', 'null'], prefixItems: [STRING] }),
    argument({ type: 'array', items: {} }),
  ],
  [
    'tuple-items',
    'error',
    `${X}/items`,
    argument({ items: [STRING] }),
    argument({ examples: [{ items: [1] }] }),
  ],
  [
    'closed-tuple',
    'warning',
    '/outputSchema/properties/x/items',
    output({ prefixItems: [STRING], items: false }),
    output({ prefixItems: [STRING] }),
  ],
  [
    'ref-parameter',
    'warning',
    X,
    argument({ anyOf: [{ $ref: '#/$defs/a' }, { type: 'null' }] }),
    argument({ $ref: '#/$defs/a', type: 'object' }),
  ],
  [
    'undeclared-required',
    'warning',
    '/inputSchema/required',
    root({ required: ['constructor'] }),
    argument(STRING, { anyOf: [objectOf({}, { required: ['x'] })] }),
  ],
  [
    'pattern-lookaround',
    'warning',
    `${X}/pattern`,
    argument({ pattern: '^(?!x).+' }),
    argument({ pattern: '[(?!]\\(?=(?<n>a)' }),
  ],
  [
    'pattern-lookaround',
    'warning',
    `${X}/pattern`,
    argument({ pattern: '(?<=a)b' }),
    root({ properties: { pattern: { default: '(?!x)' } } }),
  ],
  [
    'pattern-unicode-property',
    'warning',
    `${X}/pattern`,
    argument({ pattern: '\\p{L}' }),
    argument({ pattern: '\\\\p{2}' }),
  ],
  [
    'pattern-syntax',
    'warning',
    `${X}/pattern`,
    argument({ pattern: 'a\\:b' }),
    argument({ pattern: 'a\\.b' }),
  ],
  [
    'null-field',
    'error',
    '/annotations/readOnlyHint',
    tool({ annotations: { readOnlyHint: null } }),
    argument({ default: null }),
  ],
  [
    'invalid-schema',
    'warning',
    `${X}/required`,
    argument({ required: true }),
    root({ properties: { required: { type: 'boolean' } } }),
  ],
  [
    'long-description',
    'warning',
    '/description',
    tool({ description: 'a'.repeat(2049) }),
    tool({ description: 'a'.repeat(2048) }),
  ],
  [
    'long-description',
    'warning',
    '/instructions',
    { name: 's', contract: { instructions: 'a'.repeat(2049) } },
    { name: 's', contract: { instructions: 'a' } },
  ],
  [
    'long-description',
    'warning',
    `${X}/description`,
    argument({ description: 'a'.repeat(1025) }),
    argument({ description: 'a'.repeat(1024) }),
  ],
  [
    'dropped-constraint',
    'warning',
    `${X}/minimum`,
    argument({ minimum: 1 }),
    root({ properties: { minimum: STRING } }),
  ],
  [
    'large-schema',
    'warning',
    '/inputSchema',
    root({ description: '\u00e9'.repeat(2600) }),
    root({ description: 'e'.repeat(2600) }),
  ],
  [
    'large-schema',
    'warning',
    '/inputSchema',
    root({ properties: { title: { anyOf: [{ description: LONG }] } } }),
    root({ properties: { description: { anyOf: [{ title: LONG, default: LONG, pattern: LONG }] } } }),
  ],
  ['large-schema', 'warning', '/inputSchema', referring('#/$defs/a~1b/items'), referring('#/$defs/short')],
  ['tool-count', 'warning', undefined, [tools(40), tools(41)], tools(80)],
  [
    'output-mismatch',
    'warning',
    '/result/structuredContent/x',
    output(STRING, structured('{"x":1}')),
    output(STRING, structured('{"x":"1"}')),
  ],
  [
    'output-mismatch',
    'warning',
    '/result',
    output(STRING, callOf({ content: [] })),
    output(STRING, callOf({ isError: true })),
  ],
  [
    'output-mismatch',
    'warning',
    '/outputSchema',
    output({ pattern: '^(a+)+\\1$' }, structured(`{"x":"${'a'.repeat(60)}!"}`)),
    output({ pattern: '^a+$' }, structured('{"x":"a"}')),
  ],
  [
    'empty-content',
    'warning',
    '/result/content',
    tool({}, structured('{}')),
    tool({}, callOf({ content: [] })),
  ],
  [
    'large-integer',
    'warning',
    '/result/structuredContent/id',
    tool({}, structured('{"id":9007199254740993}')),
    tool({}, structured('{"id":9007199254740992}')),
  ],
  [
    'large-integer',
    'warning',
    '/params/arguments/0',
    tool({}, callOf({}, [-1e18])),
    tool({}, callOf({}, ['1000000000000000000'])),
  ],
  ['strict-open-object', 'error', '/inputSchema', root({}), root({ additionalProperties: false })],
  [
    'strict-optional',
    'error',
    '/inputSchema/properties',
    argument(STRING),
    argument(STRING, { required: ['x'] }),
  ],
  [
    'format',
    'error',
    `${X}/format`,
    argument({ ...STRING, format: 'uri' }),
    argument({ ...STRING, format: 'date-time' }),
  ],
  [
    'strict-size',
    'error',
    `/inputSchema${'/properties/x'.repeat(11)}`,
    argument(nested(10)),
    argument(nested(9)),
  ],
  [
    'strict-size',
    'error',
    '/inputSchema',
    argument({ enum: Array(1001).fill('a') }),
    argument({ enum: Array(1000).fill('a') }),
  ],
  ['strict-keyword', 'error', `${X}/minItems`, argument({ minItems: 2 }), argument({ minItems: 1 })],
  [
    'strict-keyword',
    'error',
    `${X}/$ref`,
    argument({ $ref: '#' }),
    argument({ anyOf: [{ $ref: '#/$defs/a' }, { $ref: '#/$defs/a' }] }, { $defs: { a: STRING } }),
  ],
  [
    'gemini-keyword',
    'error',
    `${X}/const`,
    argument({ const: 'a' }),
    root({ properties: { const: STRING } }),
  ],
  ['type-list', 'error', `${X}/type`, argument({ type: ['string', 'null'] }), argument(STRING)],
  [
    'gemini-enum',
    'error',
    `${X}/enum`,
    argument({ type: 'integer', enum: [1] }),
    argument({ ...STRING, enum: ['1'] }),
  ],
  [
    'gemini-object-keyword',
    'error',
    `${X}/required`,
    argument({ ...STRING, required: [] }),
    argument({ type: 'object', required: [] }),
  ],
];

describe('each rule', () => {
  it.each(CASES)('%s is %s (%#)', async (id, severity, pointer, fires, nearMiss) => {
    const { findings } = await judge(id, fires);
    expect(findings.map((finding) => [finding.severity, finding.pointer])).toEqual([[severity, pointer]]);
    expect((await judge(id, nearMiss)).status).toBe('passed');
  });

  it('has a case', () => {
    expect(new Set(CASES.map(([id]) => `portability.${id}`))).toEqual(
      new Set(portabilityRules.map(({ id }) => id)),
    );
  });
});

describe('profiles', () => {
  it('names the tool, the clients, the damage and a rewrite', async () => {
    const [{ subject, message, hint }] = (await judge('root-combinator', root({ oneOf: [{}] }), '')).findings;
    expect(subject).toBe('probe');
    expect(english(message)).toMatch(
      /oneOf.*Anthropic API, OpenAI API, the whole request.*Claude Code, this tool is lost/,
    );
    expect(english(hint)).toContain('flat object');
  });

  it('does not claim that a nested name is refused, since reports differ', async () => {
    const [{ message }] = (await judge('property-name', argument(objectOf({ $top: STRING })))).findings;
    expect(english(message)).toContain('may be refused');
  });

  it('grades and words a finding for the chosen clients only', async () => {
    const [{ severity, message }] = (await judge('tool-name', tool({ name: 'a.b' }), 'ChatGPT')).findings;
    expect(severity).toBe('warning');
    expect(english(message)).not.toContain('Anthropic');
    expect((await judge('tool-name', tool({ name: 'a.b' }), 'gemini')).status).toBe('passed');
  });

  it('holds Gemini CLI to JSON Schema and its repaired names, not to the parameters field', async () => {
    const schema = argument({ type: ['string', 'null'], const: 'a', format: 'uri' }, { $defs: {} });
    const failing = async (client, target) => {
      const { findings } = await runRules(portabilityRules, {
        targets: [target],
        clients: resolveClients([client]),
      });
      return findings.map(({ rule }) => rule.replace('portability.', ''));
    };
    const named = (...names) => ({ name: '@s', contract: contractOf(...names.map((name) => ({ name }))) });
    expect(await failing('gemini', schema)).toEqual(expect.arrayContaining(['gemini-keyword', 'type-list']));
    expect(await failing('gemini-cli', schema)).toEqual([]);
    expect(await failing('gemini', named('1 a/b'))).toEqual(['tool-name']);
    expect(await failing('gemini-cli', named('1 a/b', 'x'.repeat(200)))).toEqual([]);
    expect(await failing('gemini-cli', named('a/b', 'a_b'))).toEqual(['tool-name']);
    const long = (middle) => 'x'.repeat(40) + middle + 'y'.repeat(40);
    expect(await failing('gemini-cli', named(long('get'), long('set')))).toEqual(['tool-name']);
    expect(await failing('gemini-cli', tool({ inputSchema: {} }))).toEqual(['root-type']);
    expect(await failing('gemini-cli', tools(513))).toEqual(['tool-count']);
  });

  it('skips opt-in rules until their client is named', async () => {
    const listed = argument({ type: ['string', 'null'] });
    expect(english((await judge('type-list', listed, '')).reason)).toBe(
      'It applies only with --client gemini, cursor.',
    );
    expect((await judge('type-list', listed, 'cursor')).status).toBe('failed');
  });

  it.each(['output-mismatch', 'empty-content', 'large-integer'])('skips %s without calls', async (id) => {
    expect((await judge(id, output(STRING))).status).toBe('skipped');
  });

  it('resolves lists and aliases, and suggests a name for a typo', () => {
    expect(resolveClients(['VS Code,vertex', 'openai-api'])).toEqual(['vscode', 'gemini', 'openai']);
    expect(() => resolveClients(['gemni'])).toThrow(
      expect.objectContaining({ kind: 'usage', hint: expect.objectContaining({ values: ['gemini'] }) }),
    );
  });
});

it('agrees with a validator on the draft-07 meta-schema', async () => {
  const ajv = new Ajv();
  const keyword = fc.constantFrom(
    'type',
    'enum',
    'required',
    'items',
    'anyOf',
    'properties',
    'minLength',
    'multipleOf',
    'exclusiveMinimum',
    'title',
    'not',
  );
  const value = fc.constantFrom(
    null,
    true,
    0,
    -1,
    1.5,
    'string',
    'int',
    [],
    ['string'],
    ['a', 'a'],
    [{}],
    {},
    { type: 'any' },
  );
  await fc.assert(
    fc.asyncProperty(keyword, value, async (name, given) => {
      const { status } = await judge('invalid-schema', argument({ [name]: given }));
      expect(status === 'passed').toBe(ajv.validateSchema({ [name]: given }));
    }),
  );
});
