import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { msg } from '../../../core/base/text.ts';
import { escapeLine } from '../../view/escape.ts';
import { attempt, request, sessionPath } from '../api/request.ts';
import { currentMode, fateOfCalls } from '../calls/fate-of-calls.ts';
import { Choice } from '../parts/choice.tsx';
import type { Session } from '../state/model.ts';
import { hasChosenSessionEnded, show, view } from '../state/view.ts';
import { t } from '../words.ts';

const MODES = [
  ['manual', msg`Manual`],
  ['auto', msg`Auto`],
] as const;

/** Names the session that the page is about, and shows its controls. */
export function ScopeHeader(): JSX.Element {
  const { session } = view;
  if (session && hasChosenSessionEnded())
    return (
      <header class="scope">
        <h1>{escapeLine(session.name)}</h1>
        <p class="warning">{t(msg`This session has ended. It is shown as it last was.`)}</p>
      </header>
    );
  return (
    <header class="scope">
      {session ? <SessionTitle session={session} /> : <h1>{t(msg`All sessions`)}</h1>}
      <ModeChoice session={session} />
      <p class="hint">{t(fateOfCalls())}</p>
      {session && <SessionFacts session={session} />}
    </header>
  );
}

function ModeChoice({ session }: { readonly session: Session | undefined }): JSX.Element {
  const path = session ? `${sessionPath(session.id)}/mode` : 'mode';
  return (
    <div class="buttons">
      {session?.hasOwnMode && (
        <button type="button" class="quiet" onClick={() => attempt(request('DELETE', path))}>
          {t(msg`Use the default mode`)}
        </button>
      )}
      <Choice
        label={session ? msg`Mode` : msg`Default mode`}
        look="pills"
        options={MODES}
        value={currentMode()}
        onChange={(mode) => attempt(request('PUT', path, { mode }))}
      />
    </div>
  );
}

function SessionTitle({ session }: { readonly session: Session }): JSX.Element {
  const [typed, setTyped] = useState<string>();
  const input = useRef<HTMLInputElement>(null);
  const button = useRef<HTMLButtonElement>(null);
  const wasRenaming = useRef(false);
  const isRenaming = typed !== undefined;
  const nameAtStart = useRef('');
  if (!isRenaming) nameAtStart.current = session.name;
  useLayoutEffect(() => {
    if (isRenaming || wasRenaming.current) (input.current ?? button.current)?.focus();
    input.current?.select();
    wasRenaming.current = isRenaming;
  }, [isRenaming]);

  function rename(event: Event): void {
    event.preventDefault();
    // A name that was not edited must not undo a renaming through the API.
    if (typed === nameAtStart.current) return void setTyped(undefined);
    attempt(
      request('PUT', `${sessionPath(session.id)}/name`, { name: typed }).then(() => setTyped(undefined)),
    );
  }

  if (!isRenaming)
    return (
      <div class="title">
        <h1>{escapeLine(session.name)}</h1>
        <button type="button" class="quiet" ref={button} onClick={() => setTyped(session.name)}>
          {t(msg`Rename`)}
        </button>
      </div>
    );
  return (
    <form class="title" onSubmit={rename}>
      <input
        ref={input}
        aria-label={t(msg`Session name`)}
        required
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={({ key, isComposing }) => key === 'Escape' && !isComposing && setTyped(undefined)}
      />
      <button type="submit">{t(msg`Save`)}</button>
    </form>
  );
}

function SessionFacts({ session }: { readonly session: Session }): JSX.Element {
  const { id, client, protocolVersion, endpoint } = session;
  const [isArmed, setArmed] = useState(false);
  const end = (): Promise<void> =>
    attempt(request('DELETE', sessionPath(id)).then(() => show({ session: undefined })));
  return (
    <div class="buttons">
      {[client, protocolVersion, endpoint, id].filter(Boolean).map((fact) => (
        <span class="tag" key={fact}>
          {escapeLine(fact)}
        </span>
      ))}
      <button
        type="button"
        class="quiet danger last"
        onClick={() => (isArmed ? end() : setArmed(true))}
        onBlur={() => setArmed(false)}
      >
        {t(isArmed ? msg`Really end it?` : msg`End the session`)}
      </button>
    </div>
  );
}
