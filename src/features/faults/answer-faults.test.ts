import { expect, test } from 'vitest';
import { Redactor } from '../../core/redaction/redactor.ts';
import { compileValidator } from '../../core/schema/validator.ts';
import { answerFaults } from './answer-faults.ts';

const text = (value, more) => ({ result: { content: [{ type: 'text', text: value }], ...more } });
const failed = (value) => text(value, { isError: true });
const json = (value) => text(JSON.stringify(value));
const TRACE = 'Error: bad\n    at run (file:///app/server.js:10:5)';
const GENERATED = ['k7Qzp0Lm9X', 'w3vR8tYb2N', 'c5HdJ1fA'].join('');
const LOGIN = `postgres://app:${GENERATED}@db.invalid/app`;

async function rulesOf(answer, { args = {}, ...fields } = {}) {
  const tool = { name: 'work', inputSchema: { type: 'object' }, ...fields };
  const redactor = new Redactor({ key: () => Buffer.alloc(32) });
  const validity = (await compileValidator(tool.inputSchema))(args);
  const context = {
    secretsIn: (each) => redactor.secretsIn(each),
    tools: [tool],
    wasSent: (value) => JSON.stringify(args).includes(value),
  };
  const faults = await answerFaults({ tool, args, validity, answer, version: '2025-11-25' }, context);
  return faults.map(({ rule }) => rule.replace('fuzz.', '')).join();
}

test.each([
  ['internal-error', { error: { code: -32603, message: 'Something broke' } }],
  ['exception', failed("Cannot read properties of undefined (reading 'id')")],
  ['exception', failed('tags.map is not a function')],
  ['exception', failed('Invalid regular expression: /(/: Unterminated group')],
  ['exception', failed("Error executing tool get: 'n-7'")],
  ['exception', failed("Error calling tool 'mean': division by zero")],
  [
    'exception',
    failed("Error executing tool sort: '<' not supported between instances of 'NoneType' and 'str'"),
  ],
  ['exception', text('Error: list index out of range')],
  ['exception', json({ ok: false, reason: "KeyError: 'id'" })],
  ['stack-trace', failed(TRACE)],
  ['stack-trace', json({ error: 'Traceback (most recent call last):\n  File "a.py", line 1, in f' })],
  ['output-schema', failed('MCP error -32602: Output validation error: Invalid structured content')],
  ['invalid-result', { result: { content: [{ type: 'text', text: 7 }] } }],
  ['invalid-result', { result: null }],
  ['invalid-result', { result: { content: [{ type: 'image', mimeType: 'image/png', data: '<svg>' }] } }],
  ['secret', failed(`Cannot reach ${LOGIN}`)],
  ['secret', json({ user: 'ann', password: GENERATED })],
  ['', failed('Issue i-7 not found')],
  ['', failed('Cannot divide by zero')],
  ['', failed('division by zero')],
  ['', failed("Not valid JSON: Expected property name or '}' in JSON at position 1")],
  ['', json({ token: GENERATED })],
  ['', failed('Error executing tool get: limit must be positive')],
  ['', failed("Unknown unit 'parsec'")],
  ['', failed('The pattern is not valid: Invalid regular expression: /(/')],
  ['', failed("ENOENT: no such file or directory, open 'a.txt'")],
  ['', { error: { code: -32602, message: 'title is required' } }],
  ['', text(`2031-01-01 worker crashed\n${TRACE}`)],
  ['', json({ logs: [{ message: 'TypeError: x is not a function' }] })],
  ['', json({ next_page_token: GENERATED, id: GENERATED.slice(2) })],
])('"%s" in %j', async (rule, answer) => {
  expect(await rulesOf(answer)).toBe(rule);
});

test('a secret is no leak if it was sent, or if issuing it is the job', async () => {
  expect(await rulesOf(text(`Saved ${LOGIN}`), { args: { url: LOGIN } })).toBe('');
  expect(await rulesOf(json({ api_key: GENERATED }), { name: 'createApiKey' })).toBe('');
  expect(await rulesOf(json({ api_key: GENERATED }), { name: 'get_status' })).toBe('secret');
});

test("a parser's complaint is the very answer of a tool that judges its input", async () => {
  const answer = json({ valid: false, error: 'Expecting value: line 1 column 1 (char 0)' });
  expect([
    await rulesOf(answer, { name: 'check_json' }),
    await rulesOf(answer, { name: 'load_settings' }),
  ]).toEqual(['', 'exception']);
});

test('a result is held to its outputSchema', async () => {
  const outputSchema = { title: 'Usage', type: 'object', properties: { mean: { type: 'number' } } };
  expect(await rulesOf(text('', { structuredContent: { mean: null } }), { outputSchema })).toBe(
    'output-schema',
  );
  expect(
    await rulesOf(failed('Error executing tool a: 1 validation error for Usage'), { outputSchema }),
  ).toBe('output-schema');
  expect(
    await rulesOf(failed('Error executing tool a: 1 validation error for aArguments'), { outputSchema }),
  ).toBe('');
});

test.each([
  [{ n: 0 }, text('ok'), 'invalid-accepted'],
  [{}, text('ok'), 'invalid-accepted'],
  [{ n: 0 }, text('Error: n must be positive'), ''],
  [{ n: 1, other: 1 }, text('ok'), ''],
  [{ n: 1, day: null }, text('ok'), ''],
  [{ n: 1, day: 'soon' }, text('ok'), ''],
])('invalid arguments %j with the answer %j', async (args, answer, rule) => {
  const properties = { n: { type: 'integer', minimum: 1 }, day: { type: 'string', format: 'date' } };
  const inputSchema = { type: 'object', properties, required: ['n'], additionalProperties: false };
  expect(await rulesOf(answer, { args, inputSchema })).toBe(rule);
});
