import type { JSX } from 'preact';
import { useId, useMemo } from 'preact/hooks';
import { msg, shorten, type Text } from '../../../core/base/text.ts';
import { t } from '../words.ts';
import type { Field } from './field.ts';
import { jsonSyntaxError } from './json-syntax-error.ts';

const MAX_ROWS = 16;
const MAX_HINT_LENGTH = 400;

interface Props {
  readonly field: Field;
  readonly value: string;
  readonly problem: Text | undefined;
  readonly onChange: (value: string) => void;
}

export function FieldInput({ field, value, problem, onChange }: Props): JSX.Element | null {
  const { type, path, label, options = [], placeholder } = field;
  const id = useId();
  const syntaxError = useMemo(() => (type === 'json' ? jsonSyntaxError(value) : undefined), [type, value]);
  if (type === 'hidden') return null;
  const errorText = syntaxError?.text ?? problem;
  const common = {
    id,
    name: path,
    'aria-invalid': errorText !== undefined,
    'aria-describedby': errorText && `${id}-problem`,
  };
  const typed = {
    ...common,
    value,
    onInput: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };
  const written = {
    ...typed,
    placeholder,
    spellcheck: false,
    autocomplete: 'off',
    autocapitalize: 'off',
  } as const;
  const choices = options.map(([each, meaning]) => (
    <option key={each} value={each}>
      {meaning ? `${each} · ${t(meaning)}` : each}
    </option>
  ));
  return (
    <div class={`field field-${type}`}>
      <label for={id}>{t(label)}</label>
      {type === 'check' && (
        <input
          {...common}
          type="checkbox"
          checked={value !== ''}
          onChange={(event) => onChange(event.currentTarget.checked ? 'true' : '')}
        />
      )}
      {type === 'choice' && <select {...typed}>{choices}</select>}
      {type === 'number' && <input {...written} type="text" />}
      {type === 'line' && <input {...written} type="text" list={`${id}-options`} />}
      {type === 'line' && <datalist id={`${id}-options`}>{choices}</datalist>}
      {(type === 'text' || type === 'json') && (
        <textarea {...written} rows={Math.max(2, value.split('\n', MAX_ROWS).length)} />
      )}
      {field.hint && <p class="hint">{t(msg`${shorten(field.hint, MAX_HINT_LENGTH)}`)}</p>}
      {errorText && (
        <p class="problem" id={`${id}-problem`} aria-live="polite">
          {t(errorText)}
          {syntaxError && (
            <code>
              {syntaxError.excerpt[0]}
              <mark>{syntaxError.excerpt[1]}</mark>
              {syntaxError.excerpt[2]}
            </code>
          )}
        </p>
      )}
    </div>
  );
}
