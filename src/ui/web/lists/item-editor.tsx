import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { type Json, type JsonObject, objectsIn } from '../../../core/base/json.ts';
import { sameJson } from '../../../core/base/json-write.ts';
import { msg } from '../../../core/base/text.ts';
import { asRequestError, changeList, load, RequestError } from '../api/request.ts';
import { bodyOf, type Values } from '../forms/field.ts';
import { Form } from '../forms/form.tsx';
import { show } from '../state/view.ts';
import { t } from '../words.ts';
import { Conflict } from './conflict.tsx';
import {
  ALL,
  type Draft,
  draftsOf,
  type EditableList,
  type EditTarget,
  setDraft,
  WHOLE_LIST,
} from './list.ts';
import { inApiSpelling, pastedItems, unsupportedIn } from './pasted.ts';

interface Props {
  readonly list: EditableList;
  readonly subject: EditTarget;
  readonly draft: Draft;
}

export function ItemEditor({ list, subject, draft }: Props): JSX.Element {
  const { values, base, warnedOf } = draft;
  const isWhole = subject === WHOLE_LIST;
  const latest = (): Draft => draftsOf(list).get(subject) ?? draft;
  const onChange = (next: Values): void => setDraft(list, subject, { ...latest(), values: next });
  const typedIdentity = useMemo(() => (isWhole ? undefined : identityOf(list, values)), [values]);
  // While it is being saved, the list may have the new item already, which is no conflict.
  const [listBeforeSaving, setListBeforeSaving] = useState<readonly JsonObject[]>();
  const replaced = replacedBy(list, listBeforeSaving ?? list.read(), subject, base, typedIdentity);
  const hasConflict = !sameJson(replaced, base);

  function close(): void {
    setDraft(list, subject, undefined);
    if (document.activeElement === document.body) document.getElementById('add')?.focus();
  }

  function withTyped(now: readonly JsonObject[], typed: readonly Json[]): readonly Json[] {
    const lost = replacedBy(list, now, subject, base, objectsIn(typed).map(list.identify)[0]);
    if (!sameJson(lost, base) && !sameJson(lost, warnedOf)) {
      setDraft(list, subject, { ...latest(), warnedOf: lost });
      throw new RequestError(msg`Nothing was saved. Save again to replace what is there now.`);
    }
    const place = lost[0] ? now.indexOf(lost[0]) : now.length;
    const others = (items: readonly JsonObject[]): JsonObject[] =>
      items.filter((each) => !lost.includes(each));
    return [...others(now.slice(0, place)), ...typed, ...others(now.slice(place))];
  }

  async function save(body: JsonObject): Promise<void> {
    const given = isWhole ? pastedItems(list, body.all ?? null) : [body];
    const typed = given.map((item) => inApiSpelling(list, item));
    setListBeforeSaving(list.read());
    try {
      await changeList(list.path, (now) => withTyped(objectsIn(now), typed));
      if (latest().values === values) close();
      else await goOnEditing(typed);
    } catch (error) {
      const { text, field } = asRequestError(error);
      throw new RequestError(text, isWhole && field ? ALL.path : field.replace(/^\w+\[\d+\]\./, ''));
    } finally {
      setListBeforeSaving(undefined);
    }
    const left = unsupportedIn(list, given).join(', ');
    show({
      notice: { text: left ? msg`Saved, but without ${left}, which serve does not offer.` : msg`Saved.` },
    });
  }

  /** Something was typed while it was being saved, so the editor stays, now on what the server made of it. */
  async function goOnEditing(typed: readonly Json[]): Promise<void> {
    const saved = objectsIn(await load(list.path));
    const next = replacedBy(list, saved, subject, objectsIn(typed), undefined);
    if (draftsOf(list).has(subject)) setDraft(list, subject, { values: latest().values, base: next });
  }

  return (
    <div class="editor" data-subject={subject}>
      <Form
        fields={isWhole ? [ALL] : list.fieldsFor(values)}
        values={values}
        onChange={onChange}
        action={hasConflict && sameJson(replaced, warnedOf) ? msg`Save anyway` : msg`Save`}
        isBlocked={list.isReadOnly}
        onSubmit={save}
        warning={hasConflict && <Conflict list={list} subject={subject} base={base} replaced={replaced} />}
        inset={isWhole ? undefined : list.inset?.(values, onChange)}
      >
        <button type="button" onClick={close}>
          {t(msg`Cancel`)}
        </button>
      </Form>
    </div>
  );
}

/** The items that saving would replace: the one that is edited, and any with the identity that it is given. */
function replacedBy(
  { identify }: EditableList,
  items: readonly JsonObject[],
  subject: EditTarget,
  base: readonly JsonObject[],
  identity: string | undefined,
): readonly JsonObject[] {
  if (subject === WHOLE_LIST) return items;
  return [...new Set([...base.map(identify), identity])]
    .map((wanted) => items.findLast((each) => identify(each) === wanted))
    .filter((item) => item !== undefined);
}

function identityOf(list: EditableList, values: Values): string | undefined {
  try {
    return list.identify(bodyOf(list.fieldsFor(values), values));
  } catch {
    // A form that is not complete yet has no identity.
    return undefined;
  }
}
