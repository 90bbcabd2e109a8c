import type { RowFacts, RowStep } from './shapes.ts';

// An export holds its steps as plain HTML inside <noscript>, in the order of the recording, and after them an empty
// element for each row. Without scripts a browser shows the steps. With them it keeps all that as one text, which
// the viewer reads with the patterns here. This file also runs in a browser.

export const ROWS_ELEMENT = 'mcptap-rows';
export const FACTS_ELEMENT = 'mcptap-facts';

const STEP =
  /^<details data-step="([^"]*)"(?: data-zh="([^"]*)")?><summary>([^<]*)<\/summary><pre>\n([^<]*)<\/pre>/gm;
const ROW = /^<i data-row="([^"]*)"/gm;
/** A parser would change a carriage return and a NUL, so they are escaped too. */
const ACTIVE = /[&<>\r\0]/g;
const PIECE_LENGTH = 16_384;

/** A step, whichever rows it belongs to. `at` is in microseconds, on the clock of the rows' starts. */
export interface InlineStep extends Omit<RowStep, 'afterMs' | 'wholeLength'> {
  readonly at: number;
}

/** `traits` and `peer` are places in the export's lists of those, and `opener` and `steps` count the steps. */
export interface InlineRow extends Pick<RowFacts, 'start' | 'durationMs' | 'size'> {
  readonly traits: number;
  readonly peer: number;
  readonly nested: number;
  readonly opener: number;
  readonly steps: readonly number[];
}

export function escaped(text: string): string {
  if (text.search(ACTIVE) < 0) return text;
  // Replacing all through megabytes of markup at once takes many times their size.
  let result = '';
  for (let start = 0; start < text.length; start += PIECE_LENGTH)
    result += text.slice(start, start + PIECE_LENGTH).replace(ACTIVE, (each) => `&#${each.charCodeAt(0)};`);
  return result;
}

function unescaped(text: string): string {
  return text.replace(/&#(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)));
}

export function stepMarkup(step: InlineStep): string {
  const { from = '', kind, phase = '', role = '', line, at, isTrouble, label, text } = step;
  const data = `${from},${kind},${phase},${role},${line},${at},${Number(isTrouble)}`;
  // One character past Latin-1 would double the time that all the markup around it takes.
  const zh = label.zh === undefined ? '' : ` data-zh="${encodeURIComponent(label.zh.toWellFormed())}"`;
  // A parser drops the first line break of a pre, which must not be the payload's.
  return `<details data-step="${data}"${zh}><summary>${escaped(label.en)}</summary><pre>\n${escaped(text)}</pre></details>\n`;
}

export function rowMarkup(row: InlineRow, status: RowFacts['status']): string {
  const { traits, peer, start, durationMs = '', size, nested, opener, steps } = row;
  const outcome = status ? ` data-outcome="${status === 'ok' ? 'result' : status}"` : '';
  return `<i data-row="${traits},${peer},${start},${durationMs},${size},${nested},${opener},${steps}"${outcome}></i>\n`;
}

/** For each step, a function that reads it. Its members are still to be checked. */
export function stepsIn(markup: string): (() => Record<keyof InlineStep, unknown>)[] {
  return Array.from(markup.matchAll(STEP), ([, data = '', zh, en = '', text = '']) => () => {
    const [from, kind, phase, role, line, at, isTrouble] = data.split(',').map((each) => each || undefined);
    const label = { en: unescaped(en), zh: zh && decodeURIComponent(zh) };
    return {
      from,
      kind,
      phase,
      role,
      line: Number(line),
      at: Number(at),
      isTrouble: isTrouble === '1',
      label,
      text: unescaped(text),
    };
  });
}

export function rowsIn(markup: string): InlineRow[] {
  return Array.from(markup.matchAll(ROW), ([, data = '']) => {
    const numbers = data.split(',').map((each) => (each === '' ? undefined : Number(each)));
    const [traits = 0, peer = 0, start = 0, durationMs, size = 0, nested = 0, opener = 0, ...steps] = numbers;
    return {
      traits,
      peer,
      start,
      durationMs,
      size,
      nested,
      opener,
      steps: steps.flatMap((step) => step ?? []),
    };
  });
}
