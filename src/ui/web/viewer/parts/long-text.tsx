import type { ComponentChildren, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { msg } from '../../../../core/base/text.ts';
import { placeholdersIn } from '../../../../core/trace/placeholder.ts';
import { escapeLines } from '../../../view/escape.ts';
import { CopyButton } from '../../parts/copy-button.tsx';
import { t } from '../../words.ts';
import { count } from './words.ts';

const BLOCK_LENGTH = 20_000;
const GROWTH = 8;

/** Text as text: unseen controls are spelled out, masked secrets are marked, and a long one comes in steps. */
export function LongText({ text, step }: { readonly text: string; readonly step: number }): JSX.Element {
  const [limit, setLimit] = useState(step);
  const shown = useMemo(() => withMarks(escapeLines(text.slice(0, limit)).join('\n')), [text, limit]);
  return (
    <>
      {shown}
      {text.length > limit && (
        <button type="button" class="link" onClick={() => setLimit(limit * GROWTH)}>
          {t(msg`… ${count(text.length - limit)} more characters`)}
        </button>
      )}
    </>
  );
}

export function TextBlock({ text }: { readonly text: string }): JSX.Element {
  return (
    <div class="block">
      <pre>
        <LongText text={text} step={BLOCK_LENGTH} />
      </pre>
      <CopyButton text={text} />
    </div>
  );
}

function withMarks(text: string): ComponentChildren {
  const parts: ComponentChildren[] = [];
  let copied = 0;
  for (const { start, end } of placeholdersIn(text)) {
    parts.push(
      text.slice(copied, start),
      <mark class="masked" title={t(msg`A secret was masked here.`)}>
        {text.slice(start, end)}
      </mark>,
    );
    copied = end;
  }
  return [...parts, text.slice(copied)];
}
