import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { tryParseJson } from '../../../core/base/json-parse.ts';
import { msg, type Text } from '../../../core/base/text.ts';
import { formatBytes } from '../../../core/base/units.ts';
import { useLoaded } from '../api/use-loaded.ts';
import { Choice } from '../parts/choice.tsx';
import { Code, JsonView } from '../parts/code.tsx';
import { useFirstFew } from '../parts/first-few.tsx';
import { Fold } from '../parts/fold.tsx';
import { SessionName } from '../parts/session-name.tsx';
import { type FeedEntry, feed, MAX_FEED_ENTRIES } from '../state/feed.ts';
import { textAt } from '../state/model.ts';
import { redraw } from '../state/redraw.ts';
import { server } from '../state/server.ts';
import { isInScope } from '../state/view.ts';
import { clockTime, t } from '../words.ts';

const KINDS = [
  ['all', msg`All`],
  ['frames', msg`Frames`],
  ['events', msg`Events`],
] as const;
const SENDERS: Readonly<Record<string, readonly [arrow: string, meaning: Text]>> = {
  client: ['→', msg`From the client`],
  server: ['←', msg`From the server`],
};

export function StreamPanel(): JSX.Element {
  const [kind, setKind] = useState<(typeof KINDS)[number][0]>('all');
  const [search, setSearch] = useState('');
  const [paused, setPaused] = useState<readonly FeedEntry[]>();
  const wanted = search.trim().toLowerCase();
  const found = (paused ?? feed).filter(
    (entry) =>
      (isInScope(entry) || !entry.sessionId) &&
      (kind === 'all' || (kind === 'frames') === (entry.from !== '')) &&
      (!wanted ||
        `${server.nameOf(entry.sessionId)} ${entry.title} ${entry.raw}`.toLowerCase().includes(wanted)),
  );
  const [shown, more] = useFirstFew(found.reverse(), 100);

  function clear(): void {
    feed.length = 0;
    setPaused(undefined);
    redraw();
  }

  return (
    <aside class="stream" aria-label={t(msg`Live stream`)}>
      <div class="heading">
        <h2>{t(msg`Live stream`)}</h2>
        <button
          type="button"
          class={paused ? 'last' : 'quiet last'}
          onClick={() => setPaused(paused ? undefined : [...feed])}
        >
          {t(paused ? msg`Resume` : msg`Pause`)}
        </button>
        <button type="button" class="quiet" onClick={clear}>
          {t(msg`Clear`)}
        </button>
      </div>
      <div class="heading">
        <Choice label={msg`What to show`} look="pills" options={KINDS} value={kind} onChange={setKind} />
        <input
          type="search"
          placeholder={t(msg`Filter`)}
          aria-label={t(msg`Filter`)}
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      </div>
      <div class="scroller">
        {shown.map((entry) => (
          <Row key={entry.serial} entry={entry} />
        ))}
        {more}
        {!more && feed.length === MAX_FEED_ENTRIES && (
          <p class="empty">{t(msg`Only the latest ${MAX_FEED_ENTRIES} entries are kept.`)}</p>
        )}
        {shown.length === 0 && (
          <p class="empty">
            {t(wanted ? msg`Nothing matches.` : msg`Frames and events appear here as they happen.`)}
          </p>
        )}
      </div>
    </aside>
  );
}

function Row({ entry }: { readonly entry: FeedEntry }): JSX.Element {
  const { timestamp, sessionId, from, title, detail, isBad } = entry;
  // Preact skips an element that it has already drawn, so memoizing keeps a busy stream cheap.
  return useMemo(() => {
    const [arrow, meaning] = SENDERS[from] ?? ['•', msg`An event`];
    const summary = (
      <>
        <time>{clockTime(timestamp)}</time>
        <span class="arrow" role="img" aria-label={t(meaning)} title={t(meaning)}>
          {arrow}
        </span>
        <span class="what">
          <b>{title}</b> {detail}
        </span>
        {sessionId && <SessionName id={sessionId} />}
      </>
    );
    return (
      <Fold
        look={`entry ${from || 'event'}${isBad ? ' bad' : ''}`}
        summary={summary}
        body={() => <Raw entry={entry} />}
      />
    );
  }, [entry, server.nameOf(sessionId)]);
}

function Raw({ entry }: { readonly entry: FeedEntry }): JSX.Element {
  const { frameId, bytes } = entry;
  const whole = textAt(useLoaded(frameId ? `frames/${frameId}` : undefined), 'text');
  const raw = whole || entry.raw;
  const parsed = useMemo(() => tryParseJson(raw), [raw]);
  return (
    <>
      {parsed !== undefined && <JsonView value={parsed} />}
      {(parsed === undefined || bytes !== undefined) && (
        <Code
          text={raw}
          isCut={entry.isCut && !whole}
          label={bytes === undefined ? undefined : msg`Raw frame, ${formatBytes(bytes)}`}
        />
      )}
    </>
  );
}
