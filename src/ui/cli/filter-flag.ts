import { Failure } from '../../core/base/failure.ts';
import { msg } from '../../core/base/text.ts';
import type { Filter } from '../../core/trace/filter/filter.ts';
import { FilterMistake } from '../../core/trace/filter/mistake.ts';
import { tryParseFilter } from '../../core/trace/filter/parse-filter.ts';
import { escapeLine } from '../view/escape.ts';
import { widthOf } from '../view/width.ts';
import type { Flag } from './flag.ts';

export interface GivenFilter extends Filter {
  /** As it was typed. */
  readonly text: string;
}

/** Its value is `undefined` if nothing is filtered. Several occurrences must all hold. */
export const filterFlag: Flag<GivenFilter | undefined> = {
  spec: '--filter <expr>',
  help: msg`only the calls that match, as in 'tool:search status:error duration:>500ms word -word'`,
  read(given) {
    const terms = given.flatMap((text) => parse(text).terms);
    return terms.length > 0 ? { terms, text: given.join(' ') } : undefined;
  },
};

function parse(text: string): Filter {
  const parsed = tryParseFilter(text);
  if (!(parsed instanceof FilterMistake)) return parsed;
  const { position, length, hint } = parsed;
  const columns = (start: number, end: number): number => widthOf(escapeLine(text.slice(start, end)));
  const carets = ' '.repeat(columns(0, position)) + '^'.repeat(columns(position, position + length) || 1);
  throw new Failure('usage', parsed.text, { hint, details: [msg`${text}`, msg`${carets}`] });
}
