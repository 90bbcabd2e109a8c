import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { msg } from '../../../core/base/text.ts';
import { server } from '../state/server.ts';
import { view } from '../state/view.ts';
import { t } from '../words.ts';
import { RestartBanner } from './restart-banner.tsx';
import { SessionList } from './session-list.tsx';
import { StreamPanel } from './stream-panel.tsx';
import { Toast } from './toast.tsx';
import { TokenGate } from './token-gate.tsx';
import { TopBar } from './top-bar.tsx';
import { Workspace } from './workspace.tsx';

export function App(): JSX.Element {
  const held = server.heldCalls;
  useLayoutEffect(() => {
    document.title = held.length > 0 ? `(${held.length}) mcptap` : 'mcptap';
  }, [held.length]);
  const isLocked = view.connection === 'locked';
  return (
    <>
      <TopBar />
      {view.connection === 'lost' && (
        <p class="banner" role="alert">
          {t(msg`The server cannot be reached. This page keeps trying, and keeps what you type.`)}
        </p>
      )}
      {view.connection === 'live' && <RestartBanner />}
      {isLocked && <TokenGate />}
      {!isLocked && server.isLoaded && (
        <div class="columns">
          <SessionList held={held} />
          <Workspace held={held} />
          <StreamPanel />
        </div>
      )}
      <Toast />
    </>
  );
}
