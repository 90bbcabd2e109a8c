import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { msg, type Text } from '../../../core/base/text.ts';
import { follow } from '../api/follow.ts';
import { hasToken, keepToken } from '../api/token.ts';
import { t } from '../words.ts';

interface Props {
  /** Where the token comes from. */
  readonly hint?: Text;
  readonly retry?: () => Promise<void>;
}

export function TokenGate({ hint, retry = follow }: Props): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const [isTrying, setTrying] = useState(false);
  useLayoutEffect(() => input.current?.focus(), []);

  async function unlock(event: Event): Promise<void> {
    event.preventDefault();
    keepToken(input.current?.value.trim() ?? '');
    setTrying(true);
    await retry();
    setTrying(false);
    input.current?.select();
  }

  return (
    <main class="gate">
      <form class="card form" onSubmit={unlock}>
        <h1>{t(msg`This server asks for its token`)}</h1>
        <p class="hint">
          {t(hint ?? msg`It was set with --token or MCP_EXPLORER_API_TOKEN. Only this tab keeps it.`)}
        </p>
        <div class="field field-text">
          <label for="token">{t(msg`Token`)}</label>
          <input id="token" ref={input} type="password" autocomplete="off" required />
          {hasToken() && !isTrying && (
            <p class="problem" role="alert">
              {t(msg`The server did not accept that token.`)}
            </p>
          )}
        </div>
        <button type="submit" class="primary">
          {t(msg`Unlock`)}
        </button>
      </form>
    </main>
  );
}
