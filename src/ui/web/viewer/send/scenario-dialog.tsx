import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { joinWords } from '../../../../core/base/shell-words.ts';
import { msg } from '../../../../core/base/text.ts';
import type { SavedScenario } from '../../../../features/viewer/shapes.ts';
import { t } from '../../words.ts';
import { said } from '../data/problem.ts';
import { Dialog } from '../parts/dialog.tsx';
import { TextBlock } from '../parts/long-text.tsx';
import { update } from '../work.ts';

export function ScenarioDialog({
  scenario: { name, text, notes },
}: {
  readonly scenario: SavedScenario;
}): JSX.Element {
  const url = useMemo(() => URL.createObjectURL(new Blob([text], { type: 'application/yaml' })), [text]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  const close = (): void => update({ scenario: undefined });
  return (
    <Dialog title={msg`Save as a scenario`} onClose={close}>
      <TextBlock text={text} />
      {notes.map((note) => (
        <p class="warning" key={note.en}>
          {said(note)}
        </p>
      ))}
      <p class="hint">
        {t(msg`It is a test and a mock:`)} <code>{joinWords(['mcptap', 'test', name])}</code>
      </p>
      <div class="buttons">
        <button type="button" class="last" onClick={close}>
          {t(msg`Close`)}
        </button>
        <a class="button" href={url} download={name} autofocus>
          {t(msg`Download ${name}`)}
        </a>
      </div>
    </Dialog>
  );
}
