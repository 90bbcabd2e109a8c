import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { JsonObject } from '../../../core/base/json.ts';
import { msg, type Text } from '../../../core/base/text.ts';
import { asRequestError, type RequestError } from '../api/request.ts';
import { t } from '../words.ts';
import { bodyOf, type Field, fieldAt, idOf, typedIn, type Values } from './field.ts';
import { FieldInput } from './field-input.tsx';
import { jsonSyntaxError } from './json-syntax-error.ts';

const SEND_KEYS = /Mac|iP/.test(navigator.platform) ? '⌘ ↵' : 'Ctrl ↵';

interface Props {
  readonly fields: readonly Field[];
  readonly values: Values;
  readonly onChange: (values: Values) => void;
  readonly action: Text;
  readonly isBlocked?: boolean;
  readonly onSubmit: (body: JsonObject) => Promise<void>;
  /** Content to insert among the fields, and the number of fields that come before it. */
  readonly inset?: readonly [after: number, content: ComponentChildren];
  /** Shown just above the buttons. */
  readonly warning?: ComponentChildren;
  /** More buttons. */
  readonly children?: ComponentChildren;
}

/** Fields that make a request body. A refusal, ours or the server's, is shown at the field that it names. */
export function Form(props: Props): JSX.Element {
  const { fields, values, onChange, action, isBlocked, onSubmit, children } = props;
  const [after, inset] = props.inset ?? [0, undefined];
  const form = useRef<HTMLFormElement>(null);
  const isSending = useRef(false);
  const [failed, setFailed] = useState<{ refusal: RequestError; values: Values }>();
  // What is in a rare field is sent too, so it must be seen.
  const hasRareValue = fields.some((each) => each.isRare && typedIn(each, values));
  const [showsRare, setShowsRare] = useState(hasRareValue);
  if (hasRareValue && !showsRare) setShowsRare(true);
  const latestValues = useRef(values);
  latestValues.current = values;
  const refusal = failed?.values === values ? failed.refusal : undefined;
  const blamed = refusal && fieldAt(fields, refusal.field);
  useLayoutEffect(() => pointAt(form.current, blamed), [failed]);

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (isBlocked || isSending.current) return;
    isSending.current = true;
    try {
      await onSubmit(bodyOf(fields, values));
      setFailed(undefined);
    } catch (error) {
      if (fieldAt(fields, asRequestError(error).field)?.isRare) setShowsRare(true);
      setFailed({ refusal: asRequestError(error), values: latestValues.current });
    }
    isSending.current = false;
  }

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !event.repeat && !event.isComposing)
      submit(event);
  };
  const input = (field: Field): JSX.Element => (
    <FieldInput
      key={idOf(field)}
      field={field}
      value={typedIn(field, values)}
      problem={field === blamed ? refusal?.text : undefined}
      onChange={(value) => onChange({ ...values, [idOf(field)]: value })}
    />
  );
  const usual = fields.filter((each) => !each.isRare);
  const rare = fields.filter((each) => each.isRare);
  return (
    <form class="form" ref={form} onSubmit={submit} onKeyDown={onKeyDown}>
      {usual.slice(0, after).map(input)}
      {inset && <div>{inset}</div>}
      {usual.slice(after).map(input)}
      {showsRare && rare.map(input)}
      {props.warning}
      {refusal && !blamed && (
        <p class="problem" role="alert">
          {t(refusal.text)}
        </p>
      )}
      <div class="buttons">
        <button type="submit" class="primary" aria-disabled={isBlocked}>
          {t(action)} <kbd>{SEND_KEYS}</kbd>
        </button>
        {children}
        {rare.length > 0 && !showsRare && (
          <button type="button" class="quiet last" onClick={() => setShowsRare(true)}>
            {t(msg`More options`)}
          </button>
        )}
      </div>
    </form>
  );
}

function pointAt(form: HTMLFormElement | null, field: Field | undefined): void {
  const control = field && form?.elements.namedItem(field.path);
  if (control instanceof HTMLElement) control.focus();
  if (!(control instanceof HTMLTextAreaElement) || field?.type !== 'json') return;
  const offset = jsonSyntaxError(control.value)?.offset;
  if (offset !== undefined) control.setSelectionRange(offset, offset);
}

/** Puts the cursor where one would begin to type. */
export function focusFirstField(within: Element | null | undefined): boolean {
  const control = within?.querySelector<HTMLElement>('.field :is(input, textarea, select), [type=submit]');
  control?.focus();
  return Boolean(control);
}
