import type { Detail, RowStep } from './shapes.ts';

// An export holds its rows as plain HTML inside <noscript>. Without scripts a browser shows that. With them it keeps
// it as one text, which the viewer reads with the patterns here. This file also runs in a browser.

export const ROWS_ELEMENT = 'mcptap-rows';
export const FACTS_ELEMENT = 'mcptap-facts';

const ROW = /<section data-row='([^']*)'/g;
const STEP = /<details data-step='([^']*)'[^<]*<summary>[^<]*<\/summary><pre>\n([^<]*)<\/pre>/g;
/** A parser would change a carriage return and a NUL, so they are escaped too. */
const IN_TEXT = /[&<>\r\0]/g;
const IN_ATTRIBUTE = /[&<>']/g;
const PIECE_LENGTH = 16_384;
const ARROWS = { client: '→', server: '←' };

export function escaped(text: string, active = IN_TEXT): string {
  // Replacing all through megabytes of markup at once takes many times their size.
  let result = '';
  for (let start = 0; start < text.length; start += PIECE_LENGTH)
    result += text.slice(start, start + PIECE_LENGTH).replace(active, (each) => `&#${each.charCodeAt(0)};`);
  return result;
}

function unescaped(text: string): string {
  return text.replace(/&#(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)));
}

export function rowMarkup({ row, peer, steps }: Detail): string {
  const outcome = row.status && ` data-outcome="${row.status === 'ok' ? 'result' : row.status}"`;
  const data = escaped(JSON.stringify({ row, peer }), IN_ATTRIBUTE);
  return `<section data-row='${data}'${outcome ?? ''}>${steps.map(stepMarkup).join('')}</section>\n`;
}

function stepMarkup({ text, ...step }: RowStep): string {
  const summary = escaped(`${step.from ? ARROWS[step.from] : '·'} ${step.label.en}`);
  const data = escaped(JSON.stringify(step), IN_ATTRIBUTE);
  // A parser drops the first line break of a pre, which must not be the payload's.
  return `<details data-step='${data}'><summary>${summary}</summary><pre>\n${escaped(text)}</pre></details>`;
}

/** For each row, its JSON and the markup of its steps. */
export function splitRows(markup: string): { json: string; steps: string }[] {
  const found = [...markup.matchAll(ROW)];
  return found.map(({ 1: json = '', index }, at) => ({
    json: unescaped(json),
    steps: markup.slice(index, found[at + 1]?.index),
  }));
}

export function splitSteps(markup: string): { json: string; text: string }[] {
  return [...markup.matchAll(STEP)].map(([, json = '', text = '']) => ({
    json: unescaped(json),
    text: unescaped(text),
  }));
}
