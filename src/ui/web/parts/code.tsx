import type { ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Json } from '../../../core/base/json.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { msg, shorten, type Text } from '../../../core/base/text.ts';
import { escapeLines } from '../../view/escape.ts';
import { t } from '../words.ts';
import { CopyButton } from './copy-button.tsx';

const MAX_SHOWN_LENGTH = 20_000;
const MAX_INLINE_JSON_LENGTH = 64;
const TOKEN = /("(?:[^"\\\n]|\\.)*"?:?|-?\d[\d.eE+-]*|\b(?:true|false|null)\b)/;

interface CodeProps {
  readonly text: string;
  readonly label?: Text | undefined;
  readonly isJson?: boolean;
  /** Whether `text` is only the start of the real one. */
  readonly isCut?: boolean;
}

export function Code({ text, label, isJson, isCut }: CodeProps): JSX.Element {
  const shown = useMemo(() => {
    const safe = escapeLines(shorten(text, MAX_SHOWN_LENGTH)).join('\n');
    return isJson ? safe.split(TOKEN).map(coloured) : safe;
  }, [text, isJson]);
  return (
    <figure class="code">
      {label && <figcaption>{t(label)}</figcaption>}
      <div>
        <pre>{shown}</pre>
        <CopyButton text={text} label={isCut ? msg`Copy the start` : undefined} />
      </div>
      {text.length > MAX_SHOWN_LENGTH && (
        <p class="hint">
          {t(
            isCut ? msg`This page has only the start.` : msg`Only the start is shown. Copy gives all of it.`,
          )}
        </p>
      )}
    </figure>
  );
}

export function JsonView({ value, label }: { readonly value: Json; readonly label?: Text }): JSX.Element {
  const text = useMemo(() => {
    const indented = writeJson(value, { indent: 2 });
    const oneLine = indented.length < 4 * MAX_INLINE_JSON_LENGTH ? indented.replace(/\n */g, ' ') : indented;
    return oneLine.length <= MAX_INLINE_JSON_LENGTH ? oneLine : indented;
  }, [value]);
  return <Code text={text} label={label} isJson />;
}

/** Splitting on a capture group leaves the tokens at the odd indexes. */
function coloured(part: string, index: number): ComponentChildren {
  if (index % 2 === 0) return part;
  if (!part.startsWith('"')) return <span class="literal">{part}</span>;
  return <span class={part.endsWith('":') ? 'key' : 'string'}>{part}</span>;
}
