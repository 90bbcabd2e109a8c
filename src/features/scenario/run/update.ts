import { viewOf } from '../../../core/answer/answer-view.ts';
import { readCapture } from '../../../core/answer/capture.ts';
import { Renewals } from '../../../core/answer/renewals.ts';
import { isSameButVolatile } from '../../../core/answer/volatile.ts';
import { at, isArray, isObject, type Json, members } from '../../../core/base/json.ts';
import { sameJson } from '../../../core/base/json-write.ts';
import type { Contract } from '../../../core/contract/contract.ts';
import { LISTS } from '../../../core/protocol/methods.ts';
import { withoutEra } from '../export/recorded-requests.ts';
import { compactResult } from '../format/result.ts';
import { SavedValues } from '../format/saved-values.ts';
import type { Scenario } from '../format/scenario.ts';
import { STEP_KINDS } from '../format/step.ts';
import { fill, referencesIn, type Variables } from '../format/template.ts';
import { Templater } from '../format/templater.ts';
import { answerOf } from '../mock/filled-steps.ts';
import { YamlEdit } from '../yaml/yaml-edit.ts';
import { SavedIds } from './saved-ids.ts';
import type { StepOutcome } from './scenario-run.ts';

/** A new `result` follows the last of these. */
export const BEFORE_RESULT = [...STEP_KINDS, 'args', 'match', 'answers'];

export interface UpdateOptions {
  /** The variables that the run started with. */
  readonly variables: Variables;
  readonly live: Contract;
  redact(value: Json): Json;
}

/** A scenario's text with the live results and lists. What has not really changed stays as it is written. */
export function updatedText(
  scenario: Scenario,
  outcomes: readonly StepOutcome[],
  options: UpdateOptions,
): string {
  const { variables: starting, live, redact } = options;
  const edit = new YamlEdit(scenario.source);
  const templater = new Templater(starting);
  const savedIds = new SavedIds();
  const saved = new SavedValues();
  for (const [
    place,
    { step, subject, answer, variables, asked = [], hasOutputSchema },
  ] of outcomes.entries()) {
    for (const name of outcomes[place - 1]?.step.save.keys() ?? [])
      saved.set(name, variables.get(name) ?? null);
    const isWanted = step.result !== undefined || (step.only !== 'test' && !scenario.cleanup.includes(step));
    if (!answer || !isWanted) continue;
    const inAnswer = saved.inAnswer(step.args);
    // The ids that the step saves are new in each run, and stay as they are in the file.
    const ids = new Renewals();
    const before = answerOf(step, variables);
    savedIds.add(step, before, answer);
    for (const [name, capture] of before ? step.save : [])
      ids.add(readCapture(viewOf(answer), capture), readCapture(viewOf(before ?? {}), capture), name);
    const { result, error } = withoutEra(answer);
    const compact = compactResult(
      step.kind,
      { result: result && ids.apply(result), error },
      { uri: subject, hasOutputSchema },
    );
    const written = redact(templater.result(compact, inAnswer, step.kind === 'request'));
    edit.set(step.path, 'result', keepingOld(step.result, written, variables, savedIds), BEFORE_RESULT);
    for (const [index, params] of asked) {
      const old = step.answers?.[index]?.asked;
      edit.set(
        [...step.path, 'answers', String(index)],
        'asked',
        keepingOld(old, redact(templater.value(params, inAnswer)), variables, savedIds),
      );
    }
  }
  for (const { key } of LISTS) {
    const old = at(scenario.source.value, 'contract', key);
    const items = live[key]?.complete ? live[key].items : undefined;
    if (old && items) edit.set(['contract'], key, keepingOld(old, templater.strings(items), starting));
  }
  return edit.toString();
}

/** The new template, with each old part that means the same or differs only as a time, a UUID or a saved id does. */
export function keepingOld(
  old: Json | undefined,
  template: Json,
  variables: Variables,
  ids?: SavedIds,
  key = '',
): Json {
  if (old === undefined) return template;
  const [before, after] = [fill(old, variables), fill(template, variables)];
  const countOf = (value: Json): number => [...referencesIn(value)].length;
  if (sameJson(before, after) && countOf(old) >= countOf(template)) return old;
  if (isArray(template))
    return template.map((item, index) =>
      keepingOld(isArray(old) ? old[index] : undefined, item, variables, ids, key),
    );
  if (isObject(template)) {
    const entries = members(template).map(([name, item]) => [
      name,
      keepingOld(at(old, name), item, variables, ids, name),
    ]);
    return Object.fromEntries(entries);
  }
  const isLeaf = !isObject(old) && !isArray(old);
  return isLeaf &&
    !sameJson(before, after) &&
    countOf(template) === countOf(old) &&
    (isSameButVolatile(key, before, after) || ids?.explain(before, after))
    ? old
    : template;
}
