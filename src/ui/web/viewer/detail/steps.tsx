import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { writeJson } from '../../../../core/base/json-write.ts';
import { msg } from '../../../../core/base/text.ts';
import { formatDuration } from '../../../../core/base/units.ts';
import type { RowStep } from '../../../../features/viewer/shapes.ts';
import { escapeLine } from '../../../view/escape.ts';
import { useFirstFew } from '../../parts/first-few.tsx';
import { t } from '../../words.ts';
import { said } from '../data/problem.ts';
import { ARROWS } from '../list/call-row.tsx';
import { TextBlock } from '../parts/long-text.tsx';
import { count } from '../parts/words.ts';
import { parseStep, stepPreview } from './messages.ts';

const STEPS_AT_ONCE = 50;

interface Props {
  readonly steps: readonly RowStep[];
  /** Which steps show their text at first. */
  readonly isOpen: (step: RowStep) => boolean;
  readonly isIndented?: boolean;
}

export function StepList({ steps, isOpen, isIndented = true }: Props): JSX.Element {
  const [shown, more] = useFirstFew(
    steps,
    STEPS_AT_ONCE,
    ({ role, isTrouble }) => role !== undefined || isTrouble,
  );
  return (
    <div class="steps">
      {shown.map((step) => (
        <StepItem key={steps.indexOf(step)} step={step} startsOpen={isOpen(step)} isIndented={isIndented} />
      ))}
      {more}
    </div>
  );
}

interface ItemProps {
  readonly step: RowStep;
  readonly startsOpen: boolean;
  readonly isIndented: boolean;
}

function StepItem({ step, startsOpen, isIndented }: ItemProps): JSX.Element {
  const { from, label, afterMs, line, isTrouble, wholeLength } = step;
  const [isOpen, setOpen] = useState(startsOpen);
  const text = useMemo(() => {
    const json = isOpen && isIndented && from ? parseStep(step) : undefined;
    return json === undefined ? step.text : writeJson(json, { indent: 2 });
  }, [step.text, isOpen, isIndented]);
  return (
    <details
      class={`step ${from ?? ''} ${isTrouble ? 'bad' : ''}`}
      open={isOpen}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <span class="arrow">{from ? ARROWS[from] : '·'}</span>
        <b>{said(label)}</b>
        <span class="preview">{isOpen ? t(msg`line ${line}`) : escapeLine(stepPreview(step))}</span>
        <time>+{formatDuration(afterMs)}</time>
      </summary>
      {isOpen && text !== '' && <TextBlock text={text} />}
      {isOpen && wholeLength !== undefined && (
        <p class="warning">
          {t(
            msg`This is only the start of ${count(wholeLength)} characters. mcptap show --full prints them all.`,
          )}
        </p>
      )}
    </details>
  );
}
