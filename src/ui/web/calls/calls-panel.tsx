import type { JSX } from 'preact';
import { msg } from '../../../core/base/text.ts';
import { attempt, request } from '../api/request.ts';
import { useFirstFew } from '../parts/first-few.tsx';
import { server } from '../state/server.ts';
import { isInScope, view } from '../state/view.ts';
import { t } from '../words.ts';
import { answerDrafts, callsToAnswer } from './answer-drafts.ts';
import { HeldCall } from './held-call.tsx';
import { RecentCall } from './recent-call.tsx';
import { Welcome } from './welcome.tsx';

export function CallsPanel(): JSX.Element {
  const waiting = callsToAnswer().filter(isInScope);
  const underWay = [...server.openCalls.values()].filter(
    ({ id, status }) => status === 'running' && !answerDrafts.has(id),
  );
  const others = [...underWay.reverse(), ...server.endedCalls, ...server.formerCalls].filter(isInScope);
  const [held, moreHeld] = useFirstFew(waiting, 10, ({ id }) => answerDrafts.has(id));
  const [recent, moreRecent] = useFirstFew(others, 25);
  const hasNoClient = server.sessions.size === 0 && !view.session;
  return (
    <>
      <section id="held" tabIndex={-1} aria-label={t(msg`Held calls`)}>
        <div class="stack">
          {held.map((call) => (
            <HeldCall key={call.id} call={call} />
          ))}
        </div>
        {moreHeld}
        {held.length === 0 && hasNoClient && <Welcome />}
        {held.length === 0 && !hasNoClient && (
          <p class="empty">
            {t(
              server.upstream
                ? msg`No call is held. The tab “Real server” chooses the tools whose calls wait here for you.`
                : msg`No call is held. In manual mode, a call without a preset waits here for you.`,
            )}
          </p>
        )}
      </section>
      {recent.length > 0 && (
        <section aria-label={t(msg`Recent calls`)}>
          <div class="heading">
            <h2>{t(msg`Recent calls`)}</h2>
            {!view.session && (
              <button type="button" class="quiet last" onClick={() => attempt(request('DELETE', 'journal'))}>
                {t(msg`Reset the journal`)}
              </button>
            )}
          </div>
          <div class="card table">
            {recent.map((call) => (
              <RecentCall key={call.id} call={call} />
            ))}
          </div>
          {moreRecent}
        </section>
      )}
      {server.earlierCalls > 0 && (
        <p class="hint">
          {t(
            msg`This page has only the latest calls of all sessions, and leaves out ${server.earlierCalls} earlier ones. GET /api/journal lists more.`,
          )}
        </p>
      )}
    </>
  );
}
