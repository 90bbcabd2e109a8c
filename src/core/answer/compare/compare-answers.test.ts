import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareAnswers } from './compare-answers.ts';
import { IdPairs } from './id-pairs.ts';

const said = (text) => ({ result: { content: [{ type: 'text', text }] } });
const data = (value) => ({ result: { ...said(JSON.stringify(value)).result, structuredContent: value } });
const answer = (value) => (typeof value === 'string' ? said(value) : data(value));
const changes = (before, after, options = {}) =>
  compareAnswers(answer(before), answer(after), options).changes.map(({ kind, pointer }) =>
    `${kind} ${pointer.replace(/^\/structuredContent|^\/content\/0\/text/, '')}`.trim(),
  );
const [U1, U2, U3, U4] = ['1b9d6bcd', '9f8a7b6c', '03c2e7aa', 'c56a4180'].map(
  (head) => `${head}-bbfd-4b2d-9b5d-ab8dfbbd4bed`,
);

test.each([
  [
    { id: U1, at: '2026-01-01T10:00:00Z' },
    { id: U2, at: '2026-03-04T11:22:33.456Z' },
  ],
  [
    { id: 7, userId: 'u-12ab' },
    { id: 8, userId: 'u-ffff' },
  ],
  [
    { createdAt: 1767225600000, elapsedMs: 3, created: '2026-01-01' },
    { createdAt: 1767225999000, elapsedMs: 41.5, created: '2026-01-02' },
  ],
  [{ url: `https://x.test/a/${U1}` }, { url: `https://x.test/a/${U2}` }],
  [
    { [U1]: { n: 1 }, [U3]: { n: 2 } },
    { [U4]: { n: 2 }, [U2]: { n: 1 } },
  ],
  [{ l: [{ id: 1 }, { id: 2 }] }, { l: [{ id: 2 }, { id: 3 }] }],
  [{ blob: btoa('Made at 10:00:01 today') }, { blob: btoa('Made at 10:00:09 today') }],
  [{ node: btoa('Issue:12345678901') }, { node: btoa('Issue:92345678907') }],
  [{ message: '1234567890123456789' }, { message: '1234567890123459999' }],
  [{ nextCursor: 'abc' }, { nextCursor: 'xyz' }],
  [{ key: '[REDACTED:token:0123abcd]' }, { key: '[REDACTED:token:9999abcd]' }],
  [{ key: 'plain' }, { key: '[REDACTED:token:9999abcd]' }],
  ['Thu Dec 31 07:00:03 2026, 1798700403.6734731', 'Fri Jan  1 08:00:07 2027, 1798790407.918'],
  ['Created issue 7 in 12 ms', 'Created issue 12 in 3.5 ms'],
  ['Saved i-7f3b at 10:00:01 (took 2s)', 'Saved i-abcd at 10:00:09 (took 3s)'],
  ['| id | title |\n| 1 | a |', '| id | title |\n| 9 | a |'],
  ['{"a": 1.0, "b": 2}', '{"b":2,"a":1}'],
])('%j and %j differ in nothing that counts', (before, after) => {
  expect(changes(before, after, { tool: 'create_issue' })).toEqual([]);
});

test.each([
  [
    { content: btoa('port = 8081\nhost=example.') },
    { content: btoa('port = 8082\nhost=example.') },
    ['value /content'],
  ],
  [
    { data: btoa('\x89PNG a red pixel\xff\0\x01\x02\x03\x04') },
    { data: btoa('\x89PNG a tan pixel\xfe\0\x01\x02\x03\x04') },
    ['value /data'],
  ],
  [{ balance: '1500000000000000000' }, { balance: '1400000000000000000' }, ['value /balance']],
  ['15511210043330985984000000', '15511210043330986055303168', ['value']],
  [{ id: U1, status: 'open' }, { id: U2, status: 'closed' }, ['value /status']],
  [{ total: 123456, number: 4 }, { total: 654321, number: 5 }, ['value /total', 'value /number']],
  [{ url: 'https://x.test/a' }, { url: 'https://x.test/b' }, ['value /url']],
  [{ path: `docs/a/${U1}` }, { path: `docs/b/${U2}` }, ['value /path']],
  [{ id: 'red', model_id: 'gpt-4' }, { id: 'blue', model_id: 'gpt-5' }, ['value /id', 'value /model_id']],
  [
    { colour: 'ff0000', code: 'error-404' },
    { colour: '00ff00', code: 'error-500' },
    ['value /colour', 'value /code'],
  ],
  [{ sha256: 'a3f5c9d2e8b7a1f4' }, { sha256: '9c1d7e3b5a2f8d60' }, ['value /sha256']],
  [
    { due: '2026-01-01', duration: 215 },
    { due: '2026-01-02', duration: 300 },
    ['value /due', 'value /duration'],
  ],
  [{ a: 1, b: 1 }, { a: '1', c: 1 }, ['type /a', 'gone /b', 'added /c']],
  [{ l: ['a', 'b', 'c'] }, { l: ['x', 'a', 'b', 'c'] }, ['item-added /l/0']],
  [{ l: ['a', 'b', 'c'] }, { l: ['a', 'c', 'c'] }, ['value /l/1']],
  [{ l: ['a', 'b'] }, { l: ['b', 'a'] }, ['order /l']],
  [{ point: [1, 2] }, { point: [2, 1] }, ['value /point/0', 'value /point/1']],
  [
    {
      l: [
        { id: U1, n: 'a' },
        { id: U3, n: 'b' },
      ],
    },
    { l: [{ id: U4, n: 'b' }] },
    ['item-gone /l/0'],
  ],
  [
    {
      l: [
        { name: 'a', n: 1 },
        { name: 'b', n: 2 },
      ],
    },
    { l: [{ name: 'b', n: 3 }] },
    ['value /l/0/n', 'item-gone /l/0'],
  ],
  ['The temperature: 20', 'The temperature: 21', ['value']],
  ['{"n":9007199254740993}', '{"n":9007199254740992}', ['value /n']],
  ['{"a":1}', 'a is 1', ['value']],
  ['a\nb', 'b\na', ['order']],
])('%j and %j differ as %j', (before, after, expected) => {
  expect(changes(before, after, { tool: 'get_temperature' })).toEqual(expected);
});

test('an id has one partner, so an answer about another thing is a change', () => {
  const ids = new IdPairs();
  expect(changes({ a: U1, b: U3 }, { a: U2, b: U4 }, { ids })).toEqual([]);
  expect(changes({ id: U1 }, { id: U2 }, { ids })).toEqual([]);
  expect(changes({ id: U1 }, { id: U4 }, { ids })).toEqual(['value /id']);
  expect(changes({ id: 7 }, { id: 9 }, { arguments: { id: 7 } })).toEqual(['value /id']);
  expect(changes({ id: 1, count: 1 }, { id: 2, count: 2 })).toEqual(['value /count']);
});

test('a long text shows only the lines that changed, and base64 is compared by what it holds', () => {
  const { changes: found } = compareAnswers(said(`id ${U1}\nsame\nold`), said(`id ${U2}\nsame\nnew`));
  expect(found.map(({ lines }) => lines)).toEqual([['- old', '+ new']]);
  const blob = (text) => ({ result: { contents: [{ uri: 'a:b', blob: btoa(text) }] } });
  const kinds = (before, after) => compareAnswers(blob(before), blob(after)).changes.map(({ kind }) => kind);
  expect(kinds('made at 10:00:01', 'made at 10:00:09')).toEqual([]);
  expect(kinds('the first file of all', 'the other file of all')).toEqual(['value']);
  expect(kinds('\x89PNG first image', '\x89PNG other image')).toEqual(['value']);
});

test('a pointer to ignore may address the result or its JSON', () => {
  for (const ignored of [[['json', 'l', '*', 'n']], [['structuredContent', 'l']]])
    expect(changes({ l: [{ n: 1 }], m: 1 }, { l: [{ n: 2 }], m: 2 }, { ignored })).toEqual(['value /m']);
  expect(changes('{"n":1}', '{"n":2}', { ignored: [['json', 'n']] })).toEqual([]);
});

test('any answer equals itself, and a difference is never lost without a trace', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.jsonValue(), (a, b) => {
      const [one, other] = [a, b].map((value) => JSON.parse(JSON.stringify({ value })));
      expect(compareAnswers(data(one), data(one))).toEqual({ changes: [], volatile: [], omitted: 0 });
      const { changes: found, volatile } = compareAnswers(data(one), data(other));
      if (found.length + volatile.length === 0) expect(one).toEqual(other);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('it is bundled for a browser without any module of Node', () => {
  const entryPoints = [`${import.meta.dirname}/compare-answers.ts`];
  const { outputFiles } = buildSync({ entryPoints, bundle: true, platform: 'browser', write: false });
  expect(outputFiles[0].text).not.toMatch(/\bBuffer\b|node:/);
});
