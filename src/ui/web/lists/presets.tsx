import type { JSX } from 'preact';
import { type JsonObject, objectsIn, without } from '../../../core/base/json.ts';
import { canonicalJson, writeJson } from '../../../core/base/json-write.ts';
import { msg } from '../../../core/base/text.ts';
import { sessionPath } from '../api/request.ts';
import type { Field } from '../forms/field.ts';
import { choicesIn, RESPONSE_KINDS, responseFields } from '../forms/response-fields.ts';
import { Choice } from '../parts/choice.tsx';
import { textAt } from '../state/model.ts';
import { server } from '../state/server.ts';
import { hasChosenSessionEnded, sessionOf, show, view } from '../state/view.ts';
import { t } from '../words.ts';
import { type EditableList, valuesFor } from './list.ts';
import { edit, ListPanel } from './list-panel.tsx';
import { ItemSummary, nameOf, toolsOf } from './tools.tsx';

export function presetsOf(sessionId: string | undefined): readonly JsonObject[] {
  if (sessionId === undefined) return objectsIn(server.defaults.presets);
  return sessionOf(sessionId)?.presets ?? [];
}

export function PresetsPanel(): JSX.Element {
  if (hasChosenSessionEnded())
    return (
      <ListPanel list={presetList(view.session?.id)} hint={msg`The session had these presets of its own.`} />
    );
  const hint = view.session
    ? msg`These presets are for this session alone, and win over the default ones.`
    : msg`A preset answers a call by itself, in every session. The closest match of the arguments wins.`;
  const inherited = view.session ? presetsOf(undefined).length : 0;
  return (
    <ListPanel list={presetList(view.session?.id)} hint={hint}>
      {inherited > 0 && (
        <button type="button" class="quiet last" onClick={() => show({ session: undefined })}>
          {t(msg`See the default presets (${inherited})`)}
        </button>
      )}
    </ListPanel>
  );
}

/** Opens the editor on a preset that is not saved yet. A session that has ended takes none, so it is then a default one. */
export function draftPreset(callId: string, preset: JsonObject): void {
  show({ tab: 'presets', session: hasChosenSessionEnded() ? undefined : view.session });
  const list = presetList(view.session?.id);
  edit(list, `call ${callId}`, { values: valuesFor(list, preset), base: [] });
}

function presetList(sessionId: string | undefined): EditableList {
  const tools = [...toolsOf(sessionId), ...objectsIn(server.upstream?.tools)];
  const options = [...new Set(tools.map(nameOf))].map((name) => [name] as const);
  const scope: Field[] = [
    { path: 'tool', label: msg`Tool`, type: 'line', isRequired: true, options },
    { path: 'match', label: msg`Only when the arguments include`, type: 'json', placeholder: '{"id": 42}' },
    { path: 'match_exactly', label: msg`Only when there are no other arguments`, type: 'check' },
    {
      path: 'match_with',
      label: msg`Matchers that stand in for exact values`,
      type: 'json',
      placeholder: '{"/id": {"$gt": 0}}',
    },
  ];
  return {
    path: sessionId === undefined ? 'presets' : `${sessionPath(sessionId)}/presets`,
    read: () => presetsOf(sessionId),
    isReadOnly: hasChosenSessionEnded(),
    adding: msg`Add a preset`,
    whenEmpty: msg`There are no presets yet.`,
    identify: ({ tool = '', match = {}, match_exactly = false, match_with = {} }) =>
      canonicalJson([tool, match, match_exactly, match_with]),
    titleOf: (preset) => textAt(preset, 'tool'),
    describe: (preset) =>
      describePreset(preset, server.upstream !== undefined || options.some(([name]) => name === preset.tool)),
    fieldsFor: (values) => [...scope, ...responseFields(values)],
    choicesIn,
    inset: (values, onChange) => [
      scope.length,
      <Choice
        key="kind"
        label={msg`Kind of answer`}
        look="pills"
        options={RESPONSE_KINDS}
        value={values.kind ?? 'text'}
        onChange={(kind) => onChange({ ...values, kind })}
      />,
    ],
  };
}

function describePreset(preset: JsonObject, hasTool: boolean): JSX.Element {
  const { match, fault, is_error, progress, delay_s, ask } = preset;
  const said =
    textAt(preset, 'text') || textAt(preset, 'error', 'message') || textAt(ask, 'params', 'message');
  const rest = without(preset, 'tool', 'match', 'match_exactly', 'match_with');
  return (
    <>
      {!hasTool && <span class="tag timeout">{t(msg`no such tool`)}</span>}
      {(fault || is_error) && <span class="tag bad">{textAt(preset, 'fault') || t(msg`error`)}</span>}
      {ask && <span class="tag">{textAt(ask, 'method')}</span>}
      {progress && <span class="tag">{t(msg`Progress`)}</span>}
      {delay_s !== undefined && <span class="tag">{t(msg`after ${writeJson(delay_s)} s`)}</span>}
      <ItemSummary aside={match ? writeJson(match) : ''} text={said || writeJson(rest)} />
    </>
  );
}
