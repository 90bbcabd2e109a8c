import type { ComponentChildren, JSX } from 'preact';
import { type JsonObject, objectsIn } from '../../../core/base/json.ts';
import { sameJson, writeJson } from '../../../core/base/json-write.ts';
import { msg, type Text } from '../../../core/base/text.ts';
import { escapeLine } from '../../view/escape.ts';
import { attempt, changeList } from '../api/request.ts';
import { focusFirstField } from '../forms/form.tsx';
import { CopyButton } from '../parts/copy-button.tsx';
import { useFirstFew } from '../parts/first-few.tsx';
import { offerUndo } from '../state/view.ts';
import { t } from '../words.ts';
import { ItemEditor } from './item-editor.tsx';
import {
  type Draft,
  draftOf,
  draftsOf,
  type EditableList,
  type EditTarget,
  NEW_ITEM,
  setDraft,
  WHOLE_LIST,
} from './list.ts';

interface Props {
  readonly list: EditableList;
  readonly hint: Text;
  /** More buttons. */
  readonly children?: ComponentChildren;
}

export function ListPanel({ list, hint, children }: Props): JSX.Element {
  const items = list.read();
  const drafts = draftsOf(list);
  const identities = items.map(list.identify);
  const [shown, more] = useFirstFew(items, 100, (item) => drafts.has(list.identify(item)));
  const loose = [...drafts.keys()].filter((subject) => !identities.some((each) => each === subject));
  // One list of keyed rows, so that an editor keeps the cursor when its item comes or goes.
  const rows = new Map<EditTarget, JsonObject | undefined>([
    ...loose.map((subject) => [subject, undefined] as const),
    ...shown.map((item) => [list.identify(item), item] as const),
  ]);
  return (
    <section>
      <div class="heading">
        <p class="hint">{t(hint)}</p>
        {list.isReadOnly && items.length > 0 && (
          <span class="last">
            <CopyButton text={writeJson(items, { indent: 2 })} label={msg`Copy all as JSON`} />
          </span>
        )}
      </div>
      {!list.isReadOnly && (
        <div class="buttons">
          <button
            type="button"
            id="add"
            onClick={() => edit(list, NEW_ITEM, { values: list.choicesIn?.({}) ?? {}, base: [] })}
          >
            {t(list.adding)}
          </button>
          <button
            type="button"
            class="quiet"
            onClick={() => edit(list, WHOLE_LIST, draftOf(list, WHOLE_LIST, items))}
          >
            {t(msg`Edit all as JSON`)}
          </button>
          {children}
        </div>
      )}
      {rows.size === 0 && <p class="empty">{t(list.isReadOnly ? msg`It had none.` : list.whenEmpty)}</p>}
      <ul class="card table">
        {[...rows].map(([subject, item]) => {
          const draft = drafts.get(subject);
          return (
            <li key={`${typeof subject}${subject}`}>
              {draft ? <ItemEditor list={list} subject={subject} draft={draft} /> : item && row(list, item)}
            </li>
          );
        })}
      </ul>
      {more}
    </section>
  );
}

/** Opens an editor, or goes to the one that is open. */
export function edit(list: EditableList, subject: EditTarget, draft: Draft): void {
  setDraft(list, subject, draftsOf(list).get(subject) ?? draft);
  focusFirstField(document.querySelector(`[data-subject="${CSS.escape(String(subject))}"]`));
}

function row(list: EditableList, item: JsonObject): JSX.Element {
  const title = list.titleOf(item);
  return (
    <div class="item">
      <div>
        <b>{escapeLine(title)}</b> {list.describe(item)}
      </div>
      {!list.isReadOnly && (
        <>
          <button
            type="button"
            class="quiet"
            aria-label={t(msg`Edit ${title}`)}
            onClick={() => edit(list, list.identify(item), draftOf(list, list.identify(item), [item]))}
          >
            {t(msg`Edit`)}
          </button>
          <button
            type="button"
            class="quiet danger"
            aria-label={t(msg`Remove ${title}`)}
            onClick={() => attempt(remove(list, item))}
          >
            {t(msg`Remove`)}
          </button>
        </>
      )}
    </div>
  );
}

async function remove(list: EditableList, item: JsonObject): Promise<void> {
  const { path, identify, titleOf, afterUndo } = list;
  let place = -1;
  let removed: JsonObject | undefined;
  await changeList(path, (items) => {
    place = objectsIn(items).findLastIndex((each) => identify(each) === identify(item));
    removed = objectsIn(items)[place];
    return removed && items.toSpliced(place, 1);
  });
  if (!removed) return;
  const undo = async (): Promise<void> => {
    await changeList(path, (items) =>
      items.some((each) => sameJson(each, removed)) ? undefined : items.toSpliced(place, 0, removed ?? item),
    );
    await afterUndo?.();
  };
  offerUndo({ what: msg`${titleOf(item)}`, undo });
  document.getElementById('add')?.focus({ preventScroll: true });
}
