import { FilterMistake } from '../../../core/trace/filter/mistake.ts';
import { tryParseFilter } from '../../../core/trace/filter/parse-filter.ts';
import { escapeLine } from '../../view/escape.ts';
import { widthOf } from '../../view/width.ts';
import type { EditedLine } from '../line-editor.ts';
import type { Prompt, State } from '../state.ts';
import { type InputRows, inputRow } from './prompt-pane.ts';
import { fit, type Row } from './styled-text.ts';

export function mistakeIn({ text }: EditedLine): FilterMistake | undefined {
  const parsed = tryParseFilter(text);
  return parsed instanceof FilterMistake ? parsed : undefined;
}

/** The filter that is being typed, and below it a pointer to its mistake. */
export function filterRows({ screen }: State, { line, problem }: Prompt, columns: number): InputRows {
  const { row, column } = inputRow(' /', line, columns);
  const typed = { rows: [fit(row, columns)], caret: { row: 0, column } };
  const mistake = mistakeIn(line);
  // The last term may just be unfinished, so it gets the benefit of the doubt until Enter is pressed.
  if (
    !mistake ||
    (!problem && !/\S\s/.test(line.text.slice(Math.max(0, mistake.position + mistake.length - 1))))
  )
    return typed;
  const { position, length, text, hint } = mistake;
  const widthTo = (end: number): number => widthOf(escapeLine(line.text.slice(0, end)));
  // The line may be scrolled sideways, so columns count from the caret.
  const start = Math.max(0, column + widthTo(position) - widthTo(line.cursor));
  const carets = '^'.repeat(Math.max(1, widthTo(position + length) - widthTo(position)));
  const below: Row[] = [
    [[' '.repeat(start) + carets, 'red']],
    [[` ${screen.say(text)}`, 'red']],
    ...(hint ? [[[` ${screen.say(hint)}`] as const]] : []),
  ];
  return { ...typed, rows: [...typed.rows, ...below.map((each) => fit(each, columns))] };
}
