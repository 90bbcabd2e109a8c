import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson } from '../../src/core/base/json-parse.ts';
import { writeJson } from '../../src/core/base/json-write.ts';
import { Frame } from '../../src/core/protocol/frame.ts';
import { Redactor } from '../../src/core/redaction/redactor.ts';
import { mockServer } from '../../src/features/mock/mock.ts';
import { ConversationReader } from '../../src/features/scenario/export/conversation.ts';
import { scenarioOf } from '../../src/features/scenario/export/export-scenario.ts';
import { jsonText } from '../../src/features/scenario/format/json-text.ts';
import { parseScenario } from '../../src/features/scenario/format/scenario.ts';
import { loadScenario } from '../../src/features/scenario/mock/load-scenario.ts';
import { nodeOf, yamlText } from '../../src/features/scenario/yaml/write-yaml.ts';
import { YamlEdit } from '../../src/features/scenario/yaml/yaml-edit.ts';
import { YamlSource } from '../../src/features/scenario/yaml/yaml-source.ts';
import { handshake } from '../support/recording.ts';
import { ref } from './support.ts';

const RUNS = { seed: 14, numRuns: Number(process.env.MCPTAP_TEST_RUNS ?? 300) };
const FOLDER = '/tmp/work 1';
const ID = 'i-7f3b9c21';

const piece = fc.constantFrom(
  ...[
    '$',
    '${',
    '$${',
    ref('issue'),
    ref('folder'),
    ref('$'),
    '}',
    '{',
    '[',
    ']',
    ',',
    ': ',
    ' #',
    '- ',
    '"',
    "'",
    '\\',
  ],
  ...[
    '\n',
    '\n\n',
    '\r\n',
    '\r',
    '\t',
    ' ',
    '  ',
    '---',
    '...',
    '<<',
    '*a',
    '&a',
    '!a',
    '%',
    '@',
    '`',
    '|',
    '>',
    '?',
    '~',
  ],
  ...['\0', '\x1b', '\x7f', '\x85', '\xa0', '\u2028', '\u202e', '\ufeff', '\ud800', '😀', '中', '\u{e0041}'],
  ...[
    'null',
    'no',
    'true',
    '007',
    '1e3',
    '0x1F',
    '.inf',
    '1:30',
    '2026-01-01',
    '$gt',
    '__proto__',
    'a',
    'word',
    FOLDER,
    ID,
    '7',
  ],
);
const text = fc.oneof(
  { weight: 5, arbitrary: fc.array(piece, { maxLength: 8 }).map((parts) => parts.join('')) },
  { weight: 1, arbitrary: fc.array(piece, { minLength: 40, maxLength: 90 }).map((parts) => parts.join('')) },
  { weight: 1, arbitrary: fc.string({ unit: 'binary' }) },
);
const number = fc
  .constantFrom('0', '7', '-0', '1.0', '1E+3', '1e-7', '1e21', '9007199254740993', '0.1')
  .map(parseJson);
const objectOf = (value) => fc.array(fc.tuple(text, value), { maxLength: 4 }).map(Object.fromEntries);
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    text,
    number,
    fc.constantFrom(null, true, false),
    fc.array(tie('json'), { maxLength: 3 }),
    objectOf(tie('json')),
  ),
}));
const style = fc.constantFrom({}, { indent: 2 }, { indent: 3 }, { spaced: true, ascii: true });
const block = (said) => ({ type: 'text', text: said });

const toolAnswer = fc.oneof(
  fc.record(
    { content: fc.array(text.map(block), { maxLength: 3 }), isError: fc.boolean(), _meta: objectOf(json) },
    { requiredKeys: ['content'] },
  ),
  fc.tuple(json, style).map(([value, how]) => ({ content: [block(jsonText(value, how))] })),
  fc
    .tuple(objectOf(json), style)
    .map(([value, how]) => ({ content: [block(jsonText(value, how))], structuredContent: value })),
  text.map((said) => ({ content: [block(said)], structuredContent: { result: said } })),
  fc
    .array(text, { maxLength: 3 })
    .map((list) => ({ content: list.map(block), structuredContent: { result: list } })),
  fc.record({ text, json, error: json, raw: json, indent: json }, { requiredKeys: [] }),
  objectOf(json),
);
const step = fc.oneof(
  {
    weight: 5,
    arbitrary: fc
      .tuple(text, objectOf(json), toolAnswer)
      .map(([name, args, result]) => ['tools/call', { name, arguments: args }, { result }]),
  },
  {
    weight: 1,
    arbitrary: fc
      .tuple(text, text)
      .map(([uri, said]) => ['resources/read', { uri }, { result: { contents: [{ uri, text: said }] } }]),
  },
  {
    weight: 1,
    arbitrary: text.map((said) => [
      'prompts/get',
      { name: 'p' },
      { result: { messages: [{ role: 'user', content: block(said) }] } },
    ]),
  },
  {
    weight: 1,
    arbitrary: fc
      .tuple(objectOf(json), toolAnswer)
      .map(([params, result]) => ['acme/do', params, { result }]),
  },
  {
    weight: 1,
    arbitrary: fc
      .tuple(text, json)
      .map(([message, data]) => ['tools/call', { name: 'f' }, { error: { code: -1, message, data } }]),
  },
);

const frameOf = (message) => new Frame(writeJson({ jsonrpc: '2.0', ...message }));

function exported(steps, variables) {
  const reader = new ConversationReader();
  const add = (from, message) =>
    reader.add({ kind: 'frame', t: 0, conn: 'c', from, frame: frameOf(message) });
  for (const { from, json: message } of handshake()) add(from, message);
  for (const [index, [method, params, answer]] of steps.entries()) {
    add('client', { id: index + 1, method, params });
    add('server', { id: index + 1, ...answer });
  }
  return scenarioOf(reader.finish('r.jsonl'), 'r.jsonl', {
    variables,
    secretNames: new Map(),
    platform: 'linux',
  }).text;
}

function askerOf(yaml, variables) {
  const recording = loadScenario(parseScenario('a.mcp.yaml', yaml), variables, { ignored: [] });
  const newRedactor = () => new Redactor({ key: () => Buffer.from('a key for tests') });
  let deliver = () => {};
  const link = mockServer(recording, { ignored: [], newRedactor, isInOrder: true, note() {}, onMiss() {} })({
    receive: (frame) => deliver(frame.messages[0]),
  });
  return (message) =>
    new Promise((resolve) => {
      deliver = resolve;
      void link.send(frameOf(message));
    });
}

test('export and then mock give back the recorded answers, whatever text they hold', async () => {
  const creation = [
    'tools/call',
    { name: 'create_issue' },
    { result: { content: [block(`Created ${ID}.`)] } },
  ];
  const given = fc
    .constantFrom(
      [],
      [['folder', FOLDER]],
      [
        ['n', 7],
        ['word', 'word'],
      ],
    )
    .map((entries) => new Map(entries));
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 4 }), given, async (more, variables) => {
      const steps = [creation, ...more];
      const ask = askerOf(exported(steps, variables), variables);
      await ask(handshake()[0].json);
      for (const [index, [method, params, answer]] of steps.entries()) {
        const { result, error } = await ask({ id: index + 1, method, params });
        expect(writeJson({ result, error }, { sortKeys: true })).toBe(writeJson(answer, { sortKeys: true }));
      }
    }),
    RUNS,
  );
});

test('what is written as YAML reads back the same, and hides no character', () => {
  fc.assert(
    fc.property(objectOf(json), (value) => {
      const yaml = yamlText(nodeOf({ value }));
      expect(writeJson(new YamlSource('a', yaml).value)).toBe(writeJson({ value }));
      expect(yaml).not.toMatch(/[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u202e\ufeff]|\p{Cs}/u);
    }),
    RUNS,
  );
});

test('an edit sets one value, and keeps the comments around it', () => {
  // Entries are changed, removed and added.
  const changed = (value, other) =>
    Array.isArray(value)
      ? [...value.toSpliced(1, 1), other, other].slice(0, value.length % 2 ? undefined : -2)
      : Object.fromEntries([
          ['k', other],
          ...Object.entries(value)
            .toSpliced(1, 1)
            .map(([key, item], index) => [key, index % 2 ? item : other]),
          ['z', other],
        ]);
  fc.assert(
    fc.property(
      fc.oneof(objectOf(json), fc.array(json)),
      json,
      fc.boolean(),
      fc.constantFrom('\n', '\r\n'),
      (old, other, isWhole, newline) => {
        const written = yamlText(nodeOf({ result: old, long: 'x'.repeat(99) })).replace(/^(?=.)/gm, '    ');
        const before =
          `# top\nsteps:\n  - call: a   # why\n${written}    # next\n    expect: {a:   1}\n`.replaceAll(
            '\n',
            newline,
          );
        const source = new YamlSource('a', before);
        const edit = new YamlEdit(source);
        const value = isWhole ? other : changed(old, other);
        edit.set(['steps', '0'], 'result', value);
        const after = edit.toString();
        expect(writeJson(new YamlSource('a', after).value.steps[0].result, { sortKeys: true })).toBe(
          writeJson(value, { sortKeys: true }),
        );
        expect(after.slice(0, before.indexOf('result'))).toBe(before.slice(0, before.indexOf('result')));
        expect(after.slice(after.lastIndexOf('    long'))).toBe(before.slice(before.lastIndexOf('    long')));
      },
    ),
    RUNS,
  );
});

test('members that are added at the end of a step and of its last answer each stay with their own', () => {
  const edit = new YamlEdit(new YamlSource('a', 'steps:\n  - call: a\n    answers:\n      - sample: b\n'));
  edit.set(['steps', '0'], 'result', 'c');
  edit.set(['steps', '0', 'answers', '0'], 'asked', 'd');
  expect(edit.toString()).toBe(
    'steps:\n  - call: a\n    answers:\n      - sample: b\n        asked: d\n    result: c\n',
  );
});
