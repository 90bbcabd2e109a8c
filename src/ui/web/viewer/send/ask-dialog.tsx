import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { tryParseJson } from '../../../../core/base/json-parse.ts';
import { writeJson } from '../../../../core/base/json-write.ts';
import { msg } from '../../../../core/base/text.ts';
import { parametersOf } from '../../../../core/schema/parameters.ts';
import type { Ask } from '../../../../features/viewer/shapes.ts';
import { attempt } from '../../api/request.ts';
import { focusFirstField } from '../../forms/form.tsx';
import { t } from '../../words.ts';
import type { Actions } from '../data/viewer-data.ts';
import { Dialog } from '../parts/dialog.tsx';
import { LongText } from '../parts/long-text.tsx';
import { update, work } from '../work.ts';
import { ArgumentEditor } from './argument-editor.tsx';

const MESSAGE_LENGTH = 1000;

/** A server's request for input, during a call that was sent from the page. */
export function AskDialog({ actions, ask }: { readonly actions: Actions; readonly ask: Ask }): JSX.Element {
  const schema = useMemo(() => tryParseJson(ask.schema), [ask.schema]);
  const [text, setText] = useState(() =>
    writeJson(Object.fromEntries(parametersOf(schema).map(({ name, value }) => [name, value.default])), {
      indent: 2,
    }),
  );
  useEffect(() => void focusFirstField(document.querySelector('dialog .ask')), []);
  async function answer(content?: string): Promise<void> {
    await actions.answer(ask.id, content);
    update({ changes: work.changes + 1 });
  }
  const decline = (): Promise<void> => attempt(answer());
  return (
    <Dialog title={msg`${ask.server} asks for input`} onClose={decline}>
      <div class="composer ask">
        <p class="description">
          <LongText text={ask.message} step={MESSAGE_LENGTH} />
        </p>
        <ArgumentEditor
          schema={schema}
          label={msg`The answer, sent exactly as typed`}
          text={text}
          onChange={setText}
          onSend={answer}
        >
          <button type="button" onClick={decline}>
            {t(msg`Decline`)}
          </button>
        </ArgumentEditor>
      </div>
    </Dialog>
  );
}
