import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { msg, type Text } from '../../../core/base/text.ts';
import { formatBytes } from '../../../core/base/units.ts';
import { parseRowKey } from '../../../features/viewer/list/rows.ts';
import type { Session } from '../../../features/viewer/shapes.ts';
import { escapeLine } from '../../view/escape.ts';
import { useFirstFew } from '../parts/first-few.tsx';
import { t } from '../words.ts';
import type { Actions } from './data/viewer-data.ts';
import { openFiles } from './open-files.tsx';
import { dateAndTime, sessionTitle } from './parts/words.ts';
import { go, place } from './place.ts';

const AT_ONCE = 12;
const GROUPS: readonly (readonly [Text, readonly Session['kind'][]])[] = [
  [msg`Running`, ['tap', 'session', 'sent']],
  [msg`Files`, ['file']],
  [msg`Recent`, ['recent']],
];

interface Props {
  readonly actions: Actions;
  readonly sessions: readonly Session[];
  readonly shown: readonly string[];
}

export function SessionList({ actions, sessions, shown }: Props): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  const pick = async (): Promise<void> => {
    await openFiles(actions, picker.current?.files);
    if (picker.current) picker.current.value = '';
  };
  return (
    <nav class="sources" aria-label={t(msg`Recordings`)}>
      <div class="scroller">
        {GROUPS.map(([title, kinds]) => (
          <Group
            key={kinds[0]}
            title={title}
            sessions={sessions.filter(({ kind }) => kinds.includes(kind))}
            shown={shown}
          />
        ))}
        {sessions.length === 0 && <p class="hint">{t(msg`No tap is running.`)}</p>}
      </div>
      {place.sessions && (
        <button
          type="button"
          class="quiet"
          onClick={() => go({ sessions: undefined, call: undefined, against: undefined })}
        >
          {t(msg`Reset the choice`)}
        </button>
      )}
      <button type="button" onClick={() => picker.current?.click()}>
        {t(msg`Open a file…`)}
      </button>
      <input ref={picker} type="file" multiple hidden onChange={pick} />
    </nav>
  );
}

function Group({
  title,
  sessions,
  shown,
}: Omit<Props, 'actions'> & { readonly title: Text }): JSX.Element | null {
  // What is running stays in one order, however busy it is.
  const ordered =
    sessions[0]?.kind === 'recent'
      ? sessions
      : sessions.toSorted((a, b) => (a.path ?? '').localeCompare(b.path ?? ''));
  const [few, more] = useFirstFew(ordered, AT_ONCE, ({ id }) => shown.includes(id));
  if (sessions.length === 0) return null;
  return (
    <section>
      <h2>{t(title)}</h2>
      {few.map((session) => (
        <Item key={session.id} session={session} shown={shown} />
      ))}
      {more}
    </section>
  );
}

function Item({
  session,
  shown,
}: {
  readonly session: Session;
  readonly shown: readonly string[];
}): JSX.Element {
  const { id, kind, client, path, bytes, changedAt, isLive, hasFailed, problem } = session;
  const name = escapeLine(kind === 'session' ? `@${session.name}` : sessionTitle(session));
  const failure = t(msg`The server crashed, or did not start.`);
  const isShown = shown.includes(id);
  const facts = kind === 'recent' ? [dateAndTime(changedAt, true), client] : [client, formatBytes(bytes)];
  return (
    <div class={isShown ? 'source shown' : 'source'} title={path}>
      <input
        type="checkbox"
        aria-label={t(msg`Show ${name}`)}
        checked={isShown}
        onChange={() => choose(isShown ? shown.filter((each) => each !== id) : [...shown, id])}
      />
      <button type="button" onClick={() => choose([id])}>
        <b>{name}</b>
        <small>{escapeLine(facts.filter(Boolean).join(' · '))}</small>
      </button>
      {hasFailed && <span class="flag error" role="img" aria-label={failure} title={failure} />}
      {problem ? <span class="flag warning" /> : isLive && <span class="pulse" title={t(msg`Live`)} />}
    </div>
  );
}

function choose(sessions: readonly string[]): void {
  const keepsCall = sessions.includes(parseRowKey(place.call ?? '').session);
  go(keepsCall ? { sessions } : { sessions, call: undefined, against: undefined });
}
