import { stripVTControlCharacters } from 'node:util';
import { asString, objectsIn } from '../../base/json.ts';
import { msg, type Text } from '../../base/text.ts';
import { escapeLine } from '../../view/escape.ts';
import { messageLines } from '../../view/result-view.ts';
import { widthOf } from '../../view/width.ts';
import type { Line } from '../line-editor.ts';
import { isSampling, isVisit } from '../prompt.ts';
import type { Prompt, Size, State } from '../state.ts';
import { box } from './box.ts';
import { innerSize } from './layout.ts';
import { atMost, descriptionOf, parameterRows, prose } from './prose.ts';
import type { Row } from './spans.ts';

const MOST_DESCRIPTION_ROWS = 2;

/** Rows whose `caret` says where the terminal's cursor belongs. */
export interface Typing {
  readonly rows: Row[];
  readonly caret: { readonly row: number; readonly column: number };
}

/** The line after `sign`, scrolled sideways so that the cursor is in view. */
export function inputRow(
  sign: string,
  { text, cursor, marked }: Line,
  columns: number,
): { row: Row; column: number } {
  const room = Math.max(1, columns - widthOf(sign) - Math.min(12, text.length - cursor + 1));
  const characters = [...escapeLine(text.slice(Math.max(0, cursor - room * 2), cursor))];
  let before = characters.join('');
  while (widthOf(before) > room) {
    characters.shift();
    before = `…${characters.join('')}`;
  }
  return {
    row: [
      [sign, 'cyan', 'bold'],
      [before],
      [text.slice(cursor, cursor + marked), 'inverse'],
      [text.slice(cursor + marked)],
    ],
    column: widthOf(sign + before),
  };
}

/** The box for a tool's arguments or a server's question, in no more than `most`. */
export function promptPane(state: State, prompt: Exclude<Prompt, { kind: 'filter' }>, most: Size): Typing {
  const inner = innerSize(most);
  const { title, lead, fields } = contentsOf(state, prompt, inner.columns);
  const input = inputRow('› ', prompt.line, inner.columns);
  const problem = prompt.problem
    ? prose(state.screen.say(prompt.problem), inner.columns, 'red').slice(0, 2)
    : [];
  const room = inner.rows - 1 - problem.length;
  const shownLead = atMost(lead, Math.max(room >> 1, room - fields.length));
  const above = [...shownLead, ...atMost(fields, room - shownLead.length)];
  const rows = [...above, input.row, ...problem];
  const tone = prompt.kind === 'answer' ? 'magenta' : 'cyan';
  const size = { columns: most.columns, rows: Math.min(most.rows, rows.length + 2) };
  return {
    rows: box({ title: state.screen.say(title), isFocused: true, tone, rows }, size),
    caret: { row: above.length + 1, column: input.column + 2 },
  };
}

function contentsOf(
  { screen }: State,
  prompt: Exclude<Prompt, { kind: 'filter' }>,
  columns: number,
): { title: Text; lead: readonly Row[]; fields: readonly Row[] } {
  if (prompt.kind === 'arguments') {
    const description = descriptionOf(prompt.tool);
    return {
      title: msg`Call ${prompt.tool.name}`,
      lead: description ? prose(description, columns, 'dim').slice(0, MOST_DESCRIPTION_ROWS) : [],
      fields: parameterRows(prompt.tool.listed?.inputSchema),
    };
  }
  const { params } = prompt.question;
  if (isSampling(prompt.question)) {
    const { systemPrompt: text } = params;
    const system = text === undefined ? [] : [{ role: 'system', content: { type: 'text', text } }];
    const lines = messageLines(screen, [...system, ...objectsIn(params.messages)]);
    return {
      title: msg`The server asks a model. Reply in its place`,
      lead: prose(stripVTControlCharacters(lines.join('\n')), columns),
      fields: [],
    };
  }
  const visit = [
    ...prose(asString(params.url) ?? '', columns, 'cyan'),
    ...prose(screen.say(msg`Open that address yourself if you trust it.`), columns, 'dim'),
  ];
  return {
    title: msg`The server asks`,
    lead: prose(asString(params.message) ?? '', columns),
    fields: isVisit(prompt.question) ? visit : parameterRows(params.requestedSchema),
  };
}
