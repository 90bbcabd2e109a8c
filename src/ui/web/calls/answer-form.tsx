import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { JsonObject } from '../../../core/base/json.ts';
import { msg } from '../../../core/base/text.ts';
import { request } from '../api/request.ts';
import { type Values, valuesOf } from '../forms/field.ts';
import { Form, focusFirstField } from '../forms/form.tsx';
import { choicesIn, responseFields, responseLike } from '../forms/response-fields.ts';
import { Choice } from '../parts/choice.tsx';
import { type Call, isOpen } from '../state/model.ts';
import { redraw } from '../state/redraw.ts';
import { t } from '../words.ts';
import { answerDrafts, callsBeingAnswered, nextHeldCard, whileHeld } from './answer-drafts.ts';
import { kindsFor, stepFor } from './answer-steps.ts';

export function AnswerForm({ call }: { readonly call: Call }): JSX.Element {
  const held = whileHeld(call);
  const kinds = kindsFor(held);
  const firstKind = kinds[0]?.[0] ?? 'text';
  const untouched = useMemo(() => ({ kind: firstKind }), [firstKind]);
  const draft = answerDrafts.get(call.id);
  const values: Values = draft?.values ?? untouched;
  const step = stepFor(held, values);
  const card = (): Element | null => document.getElementById(call.id);

  function keep(next: Values, hasUnsentText: boolean): void {
    answerDrafts.set(call.id, { call: held, values: next, hasUnsentText });
    redraw();
  }

  function discard(): void {
    answerDrafts.delete(call.id);
    redraw();
  }

  function setKind(kind: string | undefined): void {
    const latest = answerDrafts.get(call.id)?.values ?? values;
    keep({ ...latest, kind: kind ?? firstKind }, Boolean(latest.text));
  }

  /** The cursor moves on before the server answers, because the next key may come sooner. */
  async function send(body: JsonObject): Promise<void> {
    const sent = request('POST', `calls/${call.id}/${step.verb}`, step.wrap?.(body) ?? body);
    const origin = document.activeElement;
    if (step.next) setKind(step.next);
    else callsBeingAnswered.add(call.id);
    const next = step.next ? card() : nextHeldCard(call.id);
    const nextDraft = answerDrafts.get(next?.id ?? '');
    if (!focusFirstField(next)) document.getElementById('held')?.focus({ preventScroll: true });
    try {
      await sent;
      if (!step.next) discard();
    } catch (error) {
      const isUntouched = answerDrafts.get(next?.id ?? '') === nextDraft;
      if (step.next) setKind(values.kind);
      if (isUntouched && origin instanceof HTMLElement && origin.isConnected) origin.focus();
      else if (isUntouched) focusFirstField(card());
      throw error;
    } finally {
      callsBeingAnswered.delete(call.id);
    }
  }

  function editResult(): void {
    const response = responseLike(held.upstream);
    const choices = choicesIn(response);
    keep({ ...values, ...valuesOf(responseFields(choices), response), ...choices }, false);
    focusFirstField(card());
  }

  const choice = (
    <Choice
      label={msg`Kind of answer`}
      look="pills"
      options={kinds}
      value={values.kind ?? firstKind}
      onChange={(kind) => keep({ ...values, kind }, draft?.hasUnsentText === true)}
    />
  );
  return (
    <Form
      fields={step.fields}
      values={values}
      onChange={(next) => keep(next, true)}
      action={step.action}
      isBlocked={call.status !== 'pending'}
      onSubmit={send}
      inset={[0, choice]}
    >
      {step.verb === 'release' && held.upstream && (
        <button type="button" onClick={editResult}>
          {t(msg`Edit the result`)}
        </button>
      )}
      {!isOpen(call) && (
        <button type="button" onClick={discard}>
          {t(msg`Discard`)}
        </button>
      )}
    </Form>
  );
}
