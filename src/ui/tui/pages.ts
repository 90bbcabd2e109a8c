import { stripVTControlCharacters } from 'node:util';
import { asString, at, type Json } from '../../core/base/json.ts';
import { tryParseJson } from '../../core/base/json-parse.ts';
import { msg, type Text } from '../../core/base/text.ts';
import { escapeLines } from '../view/escape.ts';
import { errorLines, jsonLines, resultLines } from '../view/result-view.ts';
import type { Screen } from '../view/screen.ts';
import { toolSignature } from '../view/signature.ts';
import { padEnd } from '../view/width.ts';
import { wrap } from '../view/wrap.ts';
import type { Tool } from './model/session.ts';
import type { Bar } from './model/timeline.ts';
import type { Entry } from './model/wire-log.ts';

/** Lines of one kind, already escaped. */
export interface Section {
  readonly kind: 'heading' | 'text' | 'json' | 'keys';
  readonly lines: readonly string[];
}

/** Something too long for a row, which takes the place of the panes. */
export interface Page {
  readonly title: string;
  readonly sections: readonly Section[];
}

export interface PageRow {
  readonly kind: Section['kind'];
  readonly text: string;
}

export const KEY_COLUMNS = 17;

const KEYS: readonly [keys: string, does: Text][] = [
  ['tab shift-tab', msg`move between panes`],
  ['↑ ↓ j k', msg`move, and scroll back`],
  ['pgup pgdn', msg`move by a page`],
  ['home end g G', msg`go to the first row, or follow the newest`],
  ['enter', msg`call the tool, or expand the frame or call`],
  ['esc', msg`go back, or clear the filter`],
  ['/', msg`filter: tool:x status:error duration:>1s size:>9KB word -word`],
  ['r', msg`repeat the selected call, or the last one`],
  ['o', msg`open the result of the last call`],
  ['i', msg`show the tool's description and schemas`],
  ['l', msg`list the tools again`],
  ['R', msg`restart the server, or connect again to a URL`],
  ['?', msg`show these keys`],
  ['q', msg`quit`],
];
const TYPING_KEYS: typeof KEYS = [
  ['tab shift-tab', msg`go to the next or previous value`],
  ['↑', msg`bring back the tool's last arguments`],
  ['ctrl-u ctrl-k', msg`delete to the start, or to the end`],
  ['ctrl-d', msg`decline the server's question`],
];

export function helpPage(screen: Screen): Page {
  const keys = (rows: typeof KEYS): Section => ({
    kind: 'keys',
    lines: rows.map(([names, does]) => padEnd(names, KEY_COLUMNS) + screen.say(does)),
  });
  return {
    title: screen.say(msg`Keys`),
    sections: [keys(KEYS), heading(screen.say(msg`While typing`)), keys(TYPING_KEYS)],
  };
}

export function framePage({ arrow, label, payload }: Entry): Page {
  return { title: `${arrow} ${label}`, sections: [payloadSection(payload)] };
}

/** The answer as `call` prints it, and then both frames. */
export function callPage(screen: Screen, { name, method, request, response, failure }: Bar): Page {
  const body = response && tryParseJson(response.payload);
  const error = at(body, 'error') ?? null;
  const result = at(body, 'result') ?? null;
  const answer = !response
    ? [screen.say(failure ?? msg`no answer yet`)]
    : error === null
      ? resultLines(screen, method, result)
      : errorLines(screen, error);
  const frames = [request, ...(response ? [response] : [])];
  return {
    title: screen.say(msg`${name}`),
    sections: [
      { kind: 'text', lines: answer.flatMap((line) => escapeLines(stripVTControlCharacters(line))) },
      ...frames.flatMap(({ arrow, label, payload }) => [
        heading(`${arrow} ${label}`),
        payloadSection(payload),
      ]),
    ],
  };
}

export function toolPage(screen: Screen, { name, listed }: Tool): Page {
  const text = listed
    ? `${name}${toolSignature(listed)}\n\n${asString(listed.description) ?? ''}`.trimEnd()
    : screen.say(msg`This tool was called, but it is in no list that crossed the wire.`);
  const definition = listed ? [heading(screen.say(msg`Definition`)), jsonSection(listed)] : [];
  return {
    title: screen.say(msg`${name}`),
    sections: [{ kind: 'text', lines: escapeLines(text) }, ...definition],
  };
}

const wrapped = new WeakMap<Page, { readonly width: number; readonly rows: PageRow[] }>();

/** The rows are cached for the current width, since a payload may be megabytes. */
export function rowsOf(page: Page, width: number): readonly PageRow[] {
  const known = wrapped.get(page);
  if (known?.width === width) return known.rows;
  const rows = page.sections.flatMap(({ kind, lines }) =>
    lines
      .flatMap((line) => wrap(line, width, kind === 'keys' ? KEY_COLUMNS : 0))
      .map((text) => ({ kind, text })),
  );
  wrapped.set(page, { width, rows });
  return rows;
}

function heading(text: string): Section {
  return { kind: 'heading', lines: ['', text] };
}

function jsonSection(value: Json): Section {
  return { kind: 'json', lines: jsonLines(value) };
}

function payloadSection(payload: string): Section {
  const json = tryParseJson(payload);
  return json === undefined ? { kind: 'text', lines: escapeLines(payload) } : jsonSection(json);
}
