import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { at } from '../../../core/base/json.ts';
import { tryParseJson } from '../../../core/base/json-parse.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { msg, shorten, type Text } from '../../../core/base/text.ts';
import { formatDuration } from '../../../core/base/units.ts';
import { escapeLine } from '../../view/escape.ts';
import { useLoaded } from '../api/use-loaded.ts';
import { responseLike } from '../forms/response-fields.ts';
import { draftPreset } from '../lists/presets.tsx';
import { Code, JsonView } from '../parts/code.tsx';
import { Fold } from '../parts/fold.tsx';
import { SessionName } from '../parts/session-name.tsx';
import type { Call } from '../state/model.ts';
import { clockTime, t } from '../words.ts';
import { CallFacts } from './call-facts.tsx';

const STATUSES: Readonly<Record<string, Text>> = {
  running: msg`under way`,
  timeout: msg`timed out`,
  cancelled: msg`cancelled`,
  cut_off: msg`cut off: the server stopped`,
};
const ANSWERERS: Readonly<Record<string, Text>> = {
  person: msg`by hand`,
  preset: msg`preset`,
  auto: msg`auto mode`,
  upstream: msg`real server`,
  server: msg`unknown tool`,
};

export function RecentCall({ call }: { readonly call: Call }): JSX.Element {
  const { status, fault, isError, answeredBy = '', seconds } = call;
  const args = useMemo(() => escapeLine(shorten(writeJson(call.args), 120)), [call.args]);
  const how = STATUSES[status] ?? ANSWERERS[answeredBy];
  const summary = (
    <>
      <time>{clockTime(call.startedAt)}</time>
      <span class="what">
        <b>{escapeLine(shorten(call.tool, 120))}</b> {args}
      </span>
      <SessionName id={call.sessionId} />
      {(fault || isError) && <span class="tag bad">{fault ?? t(msg`error`)}</span>}
      {how && <span class={`tag ${status}`}>{t(how)}</span>}
      <span class="amount">{seconds !== undefined && formatDuration(seconds * 1000)}</span>
    </>
  );
  return <Fold look="call" summary={summary} body={() => <CallDetails call={call} />} />;
}

function CallDetails({ call }: { readonly call: Call }): JSX.Element {
  const { id, tool, args, fault, settings, outcome = '' } = call;
  const kept = useMemo(() => tryParseJson(outcome), [outcome]);
  const isCut = outcome !== '' && kept === undefined;
  const loaded = useLoaded(isCut ? `calls/${id}` : undefined);
  const whole = kept ?? loaded;
  const answer = at(whole, 'result') ?? at(whole, 'error');

  function makePreset(): void {
    const response = fault && fault !== 'rpc_error' ? { fault } : responseLike(whole);
    draftPreset(id, { tool, match: args, ...response, ...settings });
  }

  return (
    <>
      <CallFacts call={call} />
      {answer !== undefined && <JsonView value={answer} label={msg`The client got`} />}
      {isCut && !whole && <Code text={outcome} label={msg`The client got`} isCut />}
      {(whole || !isCut) && (
        <div class="buttons">
          <button type="button" onClick={makePreset}>
            {t(msg`Make a preset of it`)}
          </button>
        </div>
      )}
    </>
  );
}
