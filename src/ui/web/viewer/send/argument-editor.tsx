import type { ComponentChildren, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { asObject, type Json } from '../../../../core/base/json.ts';
import { tryParseJson } from '../../../../core/base/json-parse.ts';
import { writeJson } from '../../../../core/base/json-write.ts';
import { msg, type Text } from '../../../../core/base/text.ts';
import { hasPlaceholder } from '../../../../core/trace/placeholder.ts';
import type { Field, Values } from '../../forms/field.ts';
import { Form } from '../../forms/form.tsx';
import { Choice } from '../../parts/choice.tsx';
import { t } from '../../words.ts';
import { type ArgumentForm, argumentForm } from './argument-fields.ts';

const MODES = [
  ['form', msg`Form`],
  ['json', msg`Raw JSON`],
] as const;

interface Props {
  /** Without one there is no form. */
  readonly schema: Json | undefined;
  /** Of the raw JSON. */
  readonly label: Text;
  /** What will be sent. The form only ever writes to it. */
  readonly text: string;
  readonly onChange: (text: string) => void;
  readonly onSend: (text: string) => Promise<void>;
  /** More buttons. */
  readonly children?: ComponentChildren;
}

export function ArgumentEditor({ schema, label, text, onChange, onSend, children }: Props): JSX.Element {
  const formOfText = (): ArgumentForm | undefined => {
    const given = text.trim() === '' ? {} : asObject(tryParseJson(text));
    return schema !== undefined && given ? argumentForm(schema, given) : undefined;
  };
  const [form, setForm] = useState(formOfText);
  const [isRefused, setRefused] = useState(false);
  const rawValues = useMemo(() => ({ text }), [text]);
  const rawField: Field = {
    path: 'text',
    type: 'json',
    label,
  };

  function choose(mode: 'form' | 'json'): void {
    const next = mode === 'form' ? formOfText() : undefined;
    setForm(next);
    setRefused(mode === 'form' && !next);
  }

  function changeForm(values: Values): void {
    if (!form) return;
    setForm({ ...form, values });
    try {
      onChange(writeJson(form.argumentsOf(values), { indent: 2 }));
    } catch {
      // The field is half typed. The form says so if it is sent like this.
    }
  }

  return (
    <>
      {schema !== undefined && (
        <Choice
          label={msg`How to edit`}
          look="pills"
          options={MODES}
          value={form ? 'form' : 'json'}
          onChange={choose}
        />
      )}
      {isRefused && <p class="hint">{t(msg`Only a JSON object fits into the form.`)}</p>}
      {hasPlaceholder(text) && (
        <p class="warning">
          {t(msg`A secret was masked in this call. Type the real value in its place, or remove it.`)}
        </p>
      )}
      <Form
        key={form ? 'form' : 'json'}
        fields={form?.fields ?? [rawField]}
        values={form?.values ?? rawValues}
        onChange={form ? changeForm : (values) => onChange(values.text ?? '')}
        action={msg`Send`}
        onSubmit={() => onSend(text)}
      >
        {children}
      </Form>
    </>
  );
}
