import type { JSX } from 'preact';
import type { JsonObject } from '../../../core/base/json.ts';
import { msg, type Text } from '../../../core/base/text.ts';
import { JsonView } from '../parts/code.tsx';
import { t } from '../words.ts';
import { draftOf, type EditableList, type EditTarget, setDraft, WHOLE_LIST } from './list.ts';

interface Props {
  readonly list: EditableList;
  readonly subject: EditTarget;
  readonly base: readonly JsonObject[];
  readonly replaced: readonly JsonObject[];
}

/** Shows what an editor would overwrite, where that is not what it was opened on. */
export function Conflict(props: Props): JSX.Element {
  const { list, subject, replaced } = props;
  const isWhole = subject === WHOLE_LIST;
  const shown = isWhole ? replaced : replaced.slice(-1);
  const current = isWhole ? shown : shown[0];
  return (
    <div class="conflict">
      <div class="buttons">
        <p class="warning" role="alert">
          {t(causeOf(props))}
        </p>
        {current && (
          <button type="button" onClick={() => setDraft(list, subject, draftOf(list, subject, shown))}>
            {t(msg`Edit that instead`)}
          </button>
        )}
      </div>
      {current && <JsonView value={current} />}
    </div>
  );
}

function causeOf({ list, subject, base, replaced }: Props): Text {
  if (subject === WHOLE_LIST) return msg`The list has changed since you began. Saving would replace this:`;
  const last = replaced.at(-1);
  if (!last) return msg`It has been removed since you began. Saving would bring it back.`;
  return base.some((each) => list.identify(each) === list.identify(last))
    ? msg`It has changed since you began. Saving would replace this:`
    : msg`There is one like this already. Saving would replace it:`;
}
