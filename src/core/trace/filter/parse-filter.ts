import { closestNames } from '../../base/closest.ts';
import { msg } from '../../base/text.ts';
import type { Condition, Filter, NamePattern, Term } from './filter.ts';
import { parseAmount, parseStatus } from './filter-values.ts';
import { FilterMistake, type Piece } from './mistake.ts';
import { fold } from './words.ts';

export const FILTER_KEYS = ['tool', 'method', 'server', 'status', 'duration', 'size'] as const;
type Key = (typeof FILTER_KEYS)[number];

/** What stands before a colon in an address that has no slashes. */
const NOT_KEYS = ['localhost', 'mailto', 'urn', 'data', 'node', 'npm', 'tel', 'blob', 'about'];
const OPERATORS = ['OR', 'AND', '||', '&&'];
const CLOSING_QUOTES: Readonly<Record<string, string>> = { '"': '"', "'": "'", '“': '”' };

interface Value extends Piece {
  readonly isQuoted: boolean;
}

/** Throws a `FilterMistake`. Blank text gives the filter that selects everything. */
export function parseFilter(text: string): Filter {
  return { terms: new FilterParser(text).terms() };
}

/** For text that is still being typed. */
export function tryParseFilter(text: string): Filter | FilterMistake {
  try {
    return parseFilter(text);
  } catch (error) {
    if (error instanceof FilterMistake) return error;
    throw error;
  }
}

class FilterParser {
  readonly #text: string;
  #position = 0;

  constructor(text: string) {
    this.#text = text;
  }

  terms(): Term[] {
    const terms: Term[] = [];
    for (this.#take(/\s*/y); this.#position < this.#text.length; this.#take(/\s*/y)) {
      const minus = this.#take(/-?/y);
      if (this.#isAtTermEnd())
        throw new FilterMistake(
          minus,
          msg`In the filter, a minus needs a term right after it.`,
          msg`For example: ${'-tool:ping'}`,
        );
      terms.push({ ...this.#condition(), isNegated: minus.text !== '' });
    }
    return terms;
  }

  #condition(): Condition {
    const start = this.#position;
    // A Chinese keyboard types the wide colon.
    const name = this.#take(/(?:[a-z]+[:：])?/iy).text.slice(0, -1);
    const key = FILTER_KEYS.find((each) => each === name.toLowerCase());
    if (key && !this.#text.startsWith('//', this.#position)) return this.#keyed(key);
    this.#position = start;
    return { key: 'word', word: fold(this.#word()) };
  }

  #keyed(key: Key): Condition {
    if (key === 'duration' || key === 'size') return { key, ...parseAmount(key, this.#take(/\S*/y)) };
    const values = this.#values(key);
    if (key === 'status') return { key, values: values.map(parseStatus) };
    return { key, patterns: values.map((value) => patternOf(key, value)) };
  }

  #values(key: Key): Value[] {
    const values: Value[] = [];
    do {
      const value = this.#quoted() ?? { ...this.#take(/[^\s,，]*/y), isQuoted: false };
      if (value.text === '')
        throw new FilterMistake(
          value,
          msg`In the filter, ${key} lacks a value here.`,
          msg`Write it right after the colon or comma, with no space.`,
        );
      values.push(value);
    } while (this.#take(/[,，]?/y).text);
    if (this.#isAtTermEnd()) return values;
    throw new FilterMistake(
      this.#take(/\S*/y),
      msg`In the filter, a space or a comma must follow a quoted value.`,
    );
  }

  #word(): string {
    const position = this.#position;
    const quoted = this.#quoted();
    if (quoted && this.#isAtTermEnd()) {
      if (quoted.text !== '') return quoted.text;
      throw new FilterMistake(
        { text: '""', position },
        msg`The filter has quotes with nothing between them.`,
      );
    }
    this.#take(/\S*/y);
    // What goes on after its closing quote, as "id":7 does, is a piece of JSON, and its quotes are meant.
    const word = { text: this.#text.slice(position, this.#position), position };
    refuseLookalike(word);
    return word.text;
  }

  #quoted(): Value | undefined {
    const position = this.#position;
    const quote = CLOSING_QUOTES[this.#text.charAt(position)];
    if (!quote) return undefined;
    this.#position++;
    const { text } = this.#take(new RegExp(`(?:\\\\[\\\\${quote}]|[^${quote}])*`, 'y'));
    if (this.#position++ >= this.#text.length)
      throw new FilterMistake(
        { text: this.#text.slice(position), position },
        msg`A quote in the filter is not closed.`,
        msg`Add ${quote} at its end.`,
      );
    const plain = text.replace(new RegExp(`\\\\([\\\\${quote}])`, 'g'), '$1');
    return { text: plain, position: position + 1, isQuoted: true };
  }

  /** The pattern is sticky, and may match nothing. */
  #take(pattern: RegExp): Piece {
    const position = this.#position;
    pattern.lastIndex = position;
    const text = pattern.exec(this.#text)?.[0] ?? '';
    this.#position += text.length;
    return { text, position };
  }

  #isAtTermEnd(): boolean {
    return this.#text.charAt(this.#position).trim() === '';
  }
}

function patternOf(key: Key, { text, isQuoted }: Value): NamePattern {
  if (isQuoted) return [fold(text)];
  return fold(key === 'server' ? text.replace(/^@(?=[^/]+$)/, '') : text).split('*');
}

/** A term that was meant as more than a word would silently select nothing. */
function refuseLookalike(word: Piece): void {
  const quoted = `"${word.text}"`;
  if (OPERATORS.includes(word.text))
    throw new FilterMistake(
      word,
      msg`The filter has no operator ${word.text}.`,
      msg`Every term must hold, and a comma gives a choice, as in tool:a,b. To search for the text, write ${quoted}.`,
    );
  const [, name = '', sign = '', rest = ''] =
    /^([a-z][a-z_-]+)([:=<>])(?![/\\:])(.*)$/i.exec(word.text) ?? [];
  const lower = name.toLowerCase();
  const piece = { text: name, position: word.position };
  if (sign !== ':') {
    if (!FILTER_KEYS.some((key) => key === lower)) return;
    const meant = `${lower}:${sign === '=' ? '' : sign}${rest}`;
    throw new FilterMistake(
      word,
      msg`In the filter, a colon must follow ${name}.`,
      msg`Did you mean ${meant}? To search for the text, write ${quoted}.`,
    );
  }
  if (rest === '' || NOT_KEYS.includes(lower)) return;
  const [closest] = closestNames(lower, FILTER_KEYS, 1);
  throw new FilterMistake(
    piece,
    msg`The filter knows no key "${name}".`,
    closest
      ? msg`Did you mean ${`${closest}:${rest}`}? To search for the text, write ${quoted}.`
      : msg`The keys are ${FILTER_KEYS.join(', ')}. To search for the text, write ${quoted}.`,
  );
}
