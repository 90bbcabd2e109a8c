import fc from 'fast-check';
import { expect, test } from 'vitest';
import { english } from '../../base/text.ts';
import { matches, needsText } from './filter.ts';
import { FilterMistake } from './mistake.ts';
import { parseFilter, tryParseFilter } from './parse-filter.ts';

const CALL = {
  tool: 'get_Issue',
  method: 'tools/call',
  server: 'tracker',
  serverInfoName: 'Issue Tracker',
  status: 'protocol_error',
  isError: true,
  httpStatus: 200,
  errorCode: -32602,
  durationMs: 1100,
  size: 2048,
  texts: () => [
    String.raw`{"id":7,"url":"https:\/\/example.com\/a","at":"12:30","path":"C:\\new","host":"localhost:3000"}`,
    String.raw`{"text":"\u041f\u0420\u0418\u0412\u0415\u0422 Straße ΟΔΟΣ cafe\u0301 \ud83d\ude00 one\nother don't say \"hi\"","json":"{\"city\":\"\\u5317\\u4eac\"}"}`,
  ],
};

test.each([
  ...['', '  ', 'tool:get_issue', 'TOOL:GET_*', 'tool:*iss*e', 'tool:a,get_issue', 'tool："get_issue"'],
  ...['method:tools/*', 'server:tracker', 'server:@tracker', 'server:"issue tracker"', '-tool:get -server:x'],
  ...[
    'status:error',
    'status:failed',
    'status:Protocol-Error',
    'status:ok,200',
    'status:-32602',
    '-status:ok',
  ],
  ...['duration:>1s', 'duration:>=1.1s', 'duration:<=1100', 'duration:<.5min', 'size:=2KB', 'size:<1mb'],
  ...['https://example.com/a', '12:30', 'C:\\new', 'localhost:3000', '"id":7', '-absent', '-"say no"'],
  ...['привет', 'STRASSE', 'οδος', 'οδοσ', 'CAFÉ', '😀', '北京', "don't", `'say "hi"'`, '"say \\"hi\\""'],
  ...['one\\nother', 'example привет', '-tool://x', '-"tool:x"'],
])('%j selects the call', (text) => {
  expect(matches(parseFilter(text), CALL)).toBe(true);
});

test.each([
  ...['tool:get', 'tool:"get_*"', 'tool:get_issue*e', '-tool:x,get_issue', 'status:tool_error', 'status:404'],
  ...['duration:>1.1s', 'size:<2k', '-size:>1', 'absent', '-ПРИВЕТ', 'example absent', 'nother', 'u041f'],
])('%j does not select the call', (text) => {
  expect(matches(parseFilter(text), CALL)).toBe(false);
});

test('a fact that is missing meets no term, and so meets its negation', () => {
  const bare = { isError: false, texts: () => [] };
  for (const term of ['tool:*', 'duration:<1s', 'duration:>1s', 'status:ok']) {
    expect(matches(parseFilter(term), bare)).toBe(false);
    expect(matches(parseFilter(`-${term}`), bare)).toBe(true);
  }
});

test('text is asked for only if there are words and all else matches', () => {
  const unread = { ...CALL, texts: () => expect.unreachable() };
  expect(matches(parseFilter('status:error'), unread)).toBe(true);
  expect(matches(parseFilter('word status:ok'), unread)).toBe(false);
  expect(['size:>1', '-word'].map((text) => needsText(parseFilter(text)))).toEqual([false, true]);
});

test.each([
  ['a -stauts:error', 'stauts', 'Did you mean status:error?'],
  ['colour:red', 'colour', 'The keys are'],
  ['status:ok,eror', 'eror', 'Did you mean error?'],
  ['duration:>5parsecs', 'parsecs', 'ms, s'],
  ['duration:500ms', '500ms', 'duration:>500ms'],
  ['duration>500ms', 'duration>500ms', 'duration:>500ms'],
  ['size:>big', '>big', 'size:>10KB'],
  ['tool: x', ' ', 'no space'],
  ['a "b c', '"b c', 'Add "'],
  ['a - b', '-', '-tool:ping'],
  ['tool:a OR tool:b', 'OR', 'tool:a,b'],
])('the mistake in %j is pointed at', (text, marked, hint) => {
  const mistake = tryParseFilter(text);
  expect(text.slice(mistake.position, mistake.position + mistake.length)).toBe(marked);
  expect(english(mistake.hint)).toContain(hint);
});

test('any text is a filter or a mistake inside it, and any quoted text finds itself in JSON', () => {
  const unit = fc.constantFrom('tool:', 'size:', 'status:', 'ab', ...'"\'\\-,:>*1k 中“”');
  fc.assert(
    fc.property(fc.string({ unit, minLength: 1 }), (text) => {
      const parsed = tryParseFilter(text);
      if (parsed instanceof FilterMistake)
        expect(parsed.position + parsed.length).toBeLessThan(text.length + 2);
      const facts = { isError: false, texts: () => [JSON.stringify({ text })] };
      expect(matches(parseFilter(JSON.stringify(text)), facts)).toBe(true);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
