import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { msg } from '../../../../core/base/text.ts';
import { STATUS_WORDS } from '../../../../core/trace/filter/filter-values.ts';
import { FilterMistake } from '../../../../core/trace/filter/mistake.ts';
import { tryParseFilter } from '../../../../core/trace/filter/parse-filter.ts';
import { t } from '../../words.ts';
import { go, place } from '../place.ts';

const FAILED = 'status:failed';
const MAX_SUGGESTIONS = 12;
const STARTS = [...STATUS_WORDS.map((word) => `status:${word}`), 'duration:>500ms', 'size:>10KB'];

interface Props {
  /** Terms made of the names that have been seen, such as `tool:search`. */
  readonly terms: readonly string[];
  readonly hasHttp: boolean;
}

export function FilterBar({ terms, hasHttp }: Props): JSX.Element {
  const { filter, showsAll } = place;
  const [isTyping, setTyping] = useState(false);
  const parsed = tryParseFilter(filter);
  const [, before = '', word = ''] = /^(.*?-?)([^\s-]\S*)$/.exec(filter) ?? [];
  const suggestions = word
    ? [...terms, ...STARTS].filter((term) => term.startsWith(word) && term !== word)
    : [];
  // What can still become a term is no mistake yet.
  const mistake =
    parsed instanceof FilterMistake && !(isTyping && suggestions.length > 0) ? parsed : undefined;
  const words = filter.split(' ');
  const onlyFailed = words.includes(FAILED);
  const toggleFailed = (): void =>
    go(
      {
        filter: (onlyFailed ? words.filter((each) => each !== FAILED) : [...words, FAILED]).join(' ').trim(),
      },
      false,
    );
  return (
    <search class="filter-bar">
      <div class="filter">
        <input
          id="filter"
          type="search"
          list="filter-terms"
          aria-label={t(msg`Filter`)}
          aria-invalid={mistake !== undefined}
          aria-describedby={mistake && 'filter-mistake'}
          placeholder={t(msg`Filter: words, tool:search, status:error, duration:>500ms, -ping`)}
          spellcheck={false}
          autocomplete="off"
          value={filter}
          onInput={(event) => go({ filter: event.currentTarget.value }, false)}
          onFocus={() => setTyping(true)}
          onBlur={() => setTyping(false)}
          onKeyDown={({ key, isComposing }) =>
            key === 'Enter' && !isComposing && document.getElementById('calls')?.focus()
          }
        />
        <datalist id="filter-terms">
          {suggestions.slice(0, MAX_SUGGESTIONS).map((term) => (
            <option key={term} value={before + term} />
          ))}
        </datalist>
        {mistake && <Mistake filter={filter} mistake={mistake} />}
      </div>
      <button type="button" aria-pressed={onlyFailed} onClick={toggleFailed}>
        {t(msg`Only problems`)}
      </button>
      {(hasHttp || showsAll) && (
        <button
          type="button"
          aria-pressed={showsAll}
          title={t(msg`Also list the HTTP connections and exchanges that carry no message.`)}
          onClick={() => go({ showsAll: !showsAll }, false)}
        >
          {t(msg`All HTTP`)}
        </button>
      )}
    </search>
  );
}

function Mistake({
  filter,
  mistake,
}: {
  readonly filter: string;
  readonly mistake: FilterMistake;
}): JSX.Element {
  const { position, length, text, hint } = mistake;
  return (
    <p class="problem card" id="filter-mistake" aria-live="polite">
      <code>
        {filter.slice(0, position)}
        <mark>{filter.slice(position, position + length) || ' '}</mark>
        {filter.slice(position + length)}
      </code>
      {t(text)} {hint && t(hint)}
    </p>
  );
}
