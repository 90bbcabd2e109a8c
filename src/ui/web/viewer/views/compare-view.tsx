import type { JSX } from 'preact';
import { msg, type Text } from '../../../../core/base/text.ts';
import { formatDuration } from '../../../../core/base/units.ts';
import type { ComparedCall, Comparison, Session } from '../../../../features/viewer/shapes.ts';
import { escapeLine } from '../../../view/escape.ts';
import { useFirstFew } from '../../parts/first-few.tsx';
import { t } from '../../words.ts';
import { usePolled } from '../data/use-polled.ts';
import type { Actions } from '../data/viewer-data.ts';
import { Changes } from '../parts/changes.tsx';
import { CallLink, Trouble } from '../parts/labels.tsx';
import { count, dateAndTime, sessionTitle } from '../parts/words.ts';
import { go, place } from '../place.ts';

const AT_ONCE = 50;
const OUTCOMES: Readonly<Record<string, Text>> = {
  result: msg`ok`,
  tool_error: msg`tool error`,
  protocol_error: msg`error`,
  http_failure: msg`HTTP failure`,
  cancelled: msg`cancelled`,
  unanswered: msg`unanswered`,
};

interface Props {
  readonly actions: Actions;
  readonly sessions: readonly Session[];
  readonly shown: readonly Session[];
}

export function CompareView({ actions, sessions, shown }: Props): JSX.Element {
  const [before, after] = place.pair ?? likelyPair(sessions, shown);
  const sizes = sessions.flatMap(({ id, bytes }) => (id === before || id === after ? bytes : []));
  const isPair = before !== undefined && after !== undefined && before !== after;
  const { value, problem, isCurrent } = usePolled(
    `${before} ${after}`,
    async () => (isPair ? actions.compare(before, after) : undefined),
    {
      revision: sizes.join(),
    },
  );
  const picker = (label: Text, id: string | undefined, pairWith: (id: string) => string[]): JSX.Element => (
    <label class="field">
      <span class="hint">{t(label)}</span>
      <select value={id ?? ''} onChange={(event) => go({ pair: pairWith(event.currentTarget.value) })}>
        {sessions.map((each) => (
          <option key={each.id} value={each.id}>
            {escapeLine(
              [sessionTitle(each), dateAndTime(each.changedAt), each.client].filter(Boolean).join(' · '),
            )}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <div class="sheet">
      <div class="sides">
        {picker(msg`Before`, before, (id) => [id, after ?? id])}
        {picker(msg`After`, after, (id) => [before ?? id, id])}
      </div>
      <Trouble text={problem} />
      {!isPair && (
        <p class="empty">
          {t(
            msg`Choose two recordings. Their calls are paired by what they ask, and their answers are compared.`,
          )}
        </p>
      )}
      {isPair && !isCurrent && <p class="hint busy">{t(msg`Reading…`)}</p>}
      {isCurrent && value && <Differences comparison={value} />}
    </div>
  );
}

/** Two files on show, or else the newest on show that has an earlier recording of its server, and that one. */
function likelyPair(sessions: readonly Session[], shown: readonly Session[]): (string | undefined)[] {
  const [first = sessions[0], second] = shown;
  if (shown.length === 2 && first?.kind === 'file') return [second?.id, first.id];
  const ofClients = sessions.filter(({ isSent }) => !isSent);
  for (const after of [...shown, ...ofClients].filter(({ isSent }) => !isSent)) {
    const namesakes = ofClients.filter(({ name }) => name === after.name);
    const before = namesakes[namesakes.indexOf(after) + 1];
    if (before) return [before.id, after.id];
  }
  return [second?.id, first?.id];
}

function Differences({
  comparison: { same, different, onlyBefore, onlyAfter },
}: {
  readonly comparison: Comparison;
}): JSX.Element {
  const [pairs, more] = useFirstFew(different, AT_ONCE);
  const tiles = [
    [different.length, msg`answered differently or more slowly`],
    [same, msg`answered the same`],
    [onlyBefore.length, msg`only before`],
    [onlyAfter.length, msg`only after`],
  ] as const;
  return (
    <>
      <div class="tiles">
        {tiles.map(([figure, label], index) => (
          <p class="card" key={index}>
            <b class={index === 0 && figure > 0 ? 'bad' : undefined}>{count(figure)}</b>
            {t(label)}
          </p>
        ))}
      </div>
      {pairs.map(({ before, after, changes, omitted, isApproximate, isSlower }, index) => (
        <article class="card finding" key={index}>
          <header>
            <b>{escapeLine(after.name)}</b>
            <code class="preview">{escapeLine(after.preview)}</code>
            {before.outcome !== after.outcome && (
              <span class="tag bad">
                {t(msg`${OUTCOMES[before.outcome] ?? ''} → ${OUTCOMES[after.outcome] ?? ''}`)}
              </span>
            )}
            {isSlower && (
              <span class="tag status warn">
                {formatDuration(before.latencyMs ?? 0)} → {formatDuration(after.latencyMs ?? 0)}
              </span>
            )}
            {before.key && after.key && (
              <button type="button" class="last" onClick={() => go({ against: before.key, call: after.key })}>
                {t(msg`Open both`)}
              </button>
            )}
          </header>
          {isApproximate && (
            <p class="hint">
              {t(
                msg`The arguments differ in values that the client made up, which may be why the answers do.`,
              )}
            </p>
          )}
          {changes.length > 0 && <Changes changes={changes} omitted={omitted} />}
        </article>
      ))}
      {more}
      <Unpaired title={msg`Only before`} calls={onlyBefore} />
      <Unpaired title={msg`Only after`} calls={onlyAfter} />
    </>
  );
}

function Unpaired({
  title,
  calls,
}: {
  readonly title: Text;
  readonly calls: readonly ComparedCall[];
}): JSX.Element | null {
  const [shown, more] = useFirstFew(calls, AT_ONCE);
  if (calls.length === 0) return null;
  return (
    <section class="card finding">
      <h2>{t(title)}</h2>
      {shown.map(({ key, name, preview }, index) => (
        <header key={index}>
          <b>{key ? <CallLink call={key}>{escapeLine(name)}</CallLink> : escapeLine(name)}</b>
          <code class="preview">{escapeLine(preview)}</code>
        </header>
      ))}
      {more}
    </section>
  );
}
