import { describe, expect, test } from 'vitest';
import { writeJson } from '../../src/core/base/json-write.ts';
import { skeletonOf } from '../../src/ui/tui/skeleton.ts';
import { said, server } from '../support/recording.ts';
import { FORM, feed, listed, sessionOf, timed, tui } from './support.ts';

const sent = (ui) => ui.effects.map(({ call }) => `${call.name} ${writeJson(call.args)}`);
const pointed = (ui) => ui.picture.lines.find((line) => line.startsWith('┃▸'));
const logs = (count, from = 0) =>
  Array.from({ length: count }, (_, index) => ({ kind: 'stderr', text: `line ${from + index}.` }));

describe('calling', () => {
  test('a tool without parameters is called at once', () => {
    expect(sent(tui().press('j,enter'))).toEqual(['alerts {}']);
  });

  test('the skeleton has the required parameters, and typing fills in one value after another', () => {
    const ui = tui().press('enter');
    expect(ui.typed).toBe('{"city": "|", "days": 0}');
    expect(ui.press('q🌞,backspace,tab,9007199254740993').typed).toBe(
      '{"city": "q", "days": 9007199254740993|}',
    );
    expect(sent(ui.press('enter'))).toEqual(['forecast {"city": "q", "days": 9007199254740993}']);
  });

  test('the cursor is drawn where it is, also past the right edge', () => {
    const ui = tui({ columns: 60 }).press('enter,東京');
    expect(ui.picture.caret.column).toBe('┃ › {"city": "'.length + 4);
    const { lines, caret } = ui.press(`${'a'.repeat(90)}z`).picture;
    expect(lines[caret.row].slice(caret.column - 2, caret.column + 1)).toBe('az"');
  });

  test.each([
    ['end,x', 'not valid JSON'],
    ['end,ctrl-u,[]', 'must be a JSON object'],
  ])('after %s nothing is sent, and the text is kept', (keys, problem) => {
    const ui = tui().press(`enter,${keys}`);
    const typed = ui.typed;
    expect(ui.press('enter').text).toContain(problem);
    expect([ui.typed, ui.effects]).toEqual([typed, []]);
  });

  test('r repeats the last call, or the selected one; up recalls the arguments', () => {
    expect(tui().press('r').text).toContain('no call to repeat');
    expect(sent(tui().press('j,enter,k,r'))).toEqual(['alerts {}', 'alerts {}']);
    expect(sent(tui().press('shift-tab,home,r'))).toEqual(['forecast {"city":"Oslo","days":1}']);
    expect(sent(tui().press('tab,k,r'))).toEqual(['forecast {"city":"Lima","days":7}']);
    expect(tui().press('enter,Rome,enter,enter,up').typed).toBe('{"city": "|Rome", "days": 0}');
  });

  test.each(['recording', 'taps', 'proxy', 'listener'])('nothing can be sent from %s', (source) => {
    const ui = tui({ source });
    for (let pane = 0; pane < 4; pane++) ui.press('enter,enter,r,l,tab');
    expect(ui.effects).toEqual([]);
  });

  test('pasted text is never taken for keys', () => {
    const paste = { kind: 'paste', text: 'q\nr\n' };
    expect(tui().send(paste).effects).toEqual([]);
    expect(tui().press('enter,end,ctrl-u').send(paste).typed).toBe('q r|');
  });

  test('text that is pasted into a string arrives as it was', () => {
    const ui = tui().press('enter').send({ kind: 'paste', text: 'a "b"\r\n\tC:\\' });
    ui.send({ kind: 'paste', text: '"' }).press('tab').send({ kind: 'paste', text: '7\n' }).press('enter');
    expect(ui.effects[0].call.args).toEqual({ city: 'a "b"\n\tC:\\"', days: 7 });
  });

  const object = (properties, more) => ({
    type: 'object',
    properties,
    required: Object.keys(properties),
    ...more,
  });
  test.each([
    [{ properties: { a: {} } }, '{}'],
    [
      object({ a: { type: 'boolean' }, b: { type: 'array' }, c: { type: ['null', 'integer'] } }),
      '{"a": false, "b": [], "c": 0}',
    ],
    [object({ a: { enum: ['x', 'y'] }, b: { type: 'number', default: 5 } }), '{"a": "x", "b": 5}'],
    [
      object({ a: { $ref: '#/$defs/p' } }, { $defs: { p: object({ x: { type: 'number' } }) } }),
      '{"a": {"x": 0}}',
    ],
    [object({ a: { $ref: '#' } }), '{"a": {"a": {"a": {}}}}'],
    [{ allOf: [object({ a: {} }), object({ b: {} })] }, '{"a": "", "b": ""}'],
    [{ oneOf: [object({ a: {} }), object({ b: {} })] }, '{"a": ""}'],
  ])('the skeleton of %j is %s', (schema, skeleton) => {
    expect(skeletonOf(schema)).toBe(skeleton);
  });
});

describe('answering', () => {
  test.each([
    ['Blindern,enter', { action: 'accept', content: { station: 'Blindern', hourly: true } }],
    ['escape', { action: 'cancel' }],
    ['ctrl-d', { action: 'decline' }],
  ])('a form, with %s', (keys, result) => {
    expect(tui().ask('elicitation/create', FORM).press(keys).effects).toEqual([
      { kind: 'answer', id: 1, outcome: { result } },
    ]);
  });

  test('an address is shown and accepted without content', () => {
    const ui = tui().ask('elicitation/create', { mode: 'url', url: 'https://example.com/pay' });
    expect(ui.text).toContain('https://example.com/pay');
    expect(ui.press('x,enter').effects[0].outcome).toEqual({ result: { action: 'accept' } });
  });

  test('a long question scrolls', () => {
    const message = Array.from({ length: 25 }, (_, index) => `Clause ${index}.`).join('\n');
    const ui = tui().ask('elicitation/create', { ...FORM, message });
    expect(ui.text).not.toContain('station: string');
    expect(ui.press('pgdn,pgdn,pgdn').text).toContain('station: string');
    expect(ui.press('pgup,pgup').text).toContain('Clause 0.');
  });

  test('questions wait for what is being typed, and for each other', () => {
    const ui = tui().press('enter').ask('sampling/createMessage', {}, 1).ask('sampling/createMessage', {}, 2);
    const [call, first, second] = ui.press('enter,hi,enter,escape').effects;
    expect([call.kind, first.outcome.result.content.text, second.outcome.error.code]).toEqual([
      'call',
      'hi',
      -1,
    ]);
  });
});

describe('browsing', () => {
  test('the wire follows the newest row, stays put when scrolled back, and follows again', () => {
    const ui = tui({ source: 'recording', events: logs(50) });
    expect(pointed(ui.press('k,up'))).toContain('line 47.');
    feed(ui.session, logs(50, 50));
    expect(pointed(ui)).toContain('line 47.');
    expect(pointed(ui.press('escape'))).toContain('line 99.');
  });

  test('the filter narrows and widens with each key, and applies to what comes later', () => {
    const ui = tui({ source: 'recording', events: logs(120) });
    expect(ui.press('/,LINE 11').text).toContain(' 11/11 ');
    expect(ui.press('.').text).toContain(' 2/2 ');
    expect(ui.press('backspace,backspace,enter').text).toContain(' 39/39 ');
    feed(ui.session, logs(2, 199));
    expect(ui.text).toContain(' 40/40 ');
    expect(pointed(ui.press('escape'))).toContain('line 200.');
  });

  test('the filter applies to the timeline, as calls come', () => {
    const ui = tui().press('/,oslo,enter');
    expect(ui.text.match(/│ forecast .*█/g)).toHaveLength(1);
    feed(ui.session, timed(9, 'forecast', { city: 'Oslo' }, 40, { result: said('') }));
    expect(ui.text.match(/│ forecast .*█/g)).toHaveLength(2);
  });

  test('the filter takes whole calls, and looks again at one that ends', () => {
    const ui = tui().press('/,status:error,enter');
    expect(ui.text.match(/[→←] \S+ \S+ #\d/g)).toEqual(['→ tools/call alerts #4', '← tools/call alerts #4']);
    feed(ui.session, [server({ id: 6, error: { code: -32603, message: 'No feed' } })]);
    expect(ui.text).toContain('→ tools/call alerts #6');
    expect(ui.press('/,space,-down,enter').text).not.toContain('#4');
    const hung = (source) => tui({ source }).press('/,status:unanswered').text.includes('#6');
    expect([hung('recording'), hung('client')]).toEqual([true, false]);
  });

  test('a mistake in the filter is pointed at, and the last valid filter stays', () => {
    const ui = tui().press('/,tool:alerts status:eror');
    expect(ui.text).not.toContain('^');
    expect(ui.press('enter').text).toMatch(
      /^ \/tool:alerts status:eror *\n {21}\^{4} *\n.*\n Did you mean error\?/m,
    );
    expect(ui.text).not.toContain('Oslo');
    expect(ui.press('backspace,backspace,ror,enter').state).toMatchObject({
      prompt: undefined,
      filter: 'tool:alerts status:error',
    });
  });

  test('the filter finds text that a server wrote as escapes', () => {
    const text = `{"jsonrpc":"2.0","method":"log","params":{"a":"${'x'.repeat(500)}\\u6771\\u4eac"}}`;
    const ui = tui({ source: 'recording', events: [{ kind: 'frame', from: 'server', text }, ...logs(3)] });
    expect(pointed(ui.press('/,東京'))).toContain('← log');
  });

  test('a frame is expanded whole, and scrolls', () => {
    const words = Array.from({ length: 20_000 }, (_, index) => `w${index}`).join(' ');
    const ui = tui({ source: 'recording', events: timed(1, 'a', {}, 1, { result: said(words) }) });
    expect(ui.press('enter').text).not.toContain('w19999');
    expect(ui.press('end').text).toContain('w19999');
    expect(ui.press('pageup').text).not.toContain('w19999');
    expect(ui.press('escape').text).toContain('Timeline');
  });

  test('q quits, except where it is typed', () => {
    expect(tui().press('tab,enter,q').effects).toEqual([{ kind: 'quit' }]);
    expect(tui().press('/,q,ctrl-c').effects).toEqual([{ kind: 'interrupt' }]);
  });

  test('a new tap replaces one that has ended, unless that one was chosen', () => {
    const tap = (id, isLive) => ({ id, isLive, session: sessionOf(listed()) });
    const next = (ui, ...feeds) => ui.send({ kind: 'feeds', feeds }).state.shown;
    const ui = tui({ source: 'taps', feeds: [tap('a', true)] });
    expect(next(ui, tap('b', true), tap('a', true))).toBe('a');
    expect(next(ui, tap('b', true), tap('a', false))).toBe('b');
    expect(next(ui.press('j'), tap('c', true), tap('b', true), tap('a', false))).toBe('a');
  });
});
