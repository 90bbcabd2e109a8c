import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { msg } from '../../../core/base/text.ts';
import { Toast } from '../shell/toast.tsx';
import { TokenGate } from '../shell/token-gate.tsx';
import { Bar } from '../shell/top-bar.tsx';
import { view } from '../state/view.ts';
import { t } from '../words.ts';
import { usePolled } from './data/use-polled.ts';
import type { ViewerData } from './data/viewer-data.ts';
import { AskDialog } from './send/ask-dialog.tsx';
import { update, work } from './work.ts';
import { Workspace } from './workspace.tsx';

const POLL_MS = 1000;
const READING_POLL_MS = 300;

export function Viewer({ data }: { readonly data: ViewerData }): JSX.Element {
  const { value } = usePolled('sessions', data.sessions, {
    revision: work.changes,
    again(last) {
      if (!data.actions || view.connection === 'locked') return undefined;
      return last?.sessions.some(({ progress }) => progress !== undefined) ? READING_POLL_MS : POLL_MS;
    },
  });
  const { sessions, asks: [ask] = [] } = value ?? {};
  const isLocked = view.connection === 'locked';
  const files = sessions?.filter(({ kind, isDefault }) => kind === 'file' && isDefault) ?? [];
  const title = [...files.map(({ name }) => name), 'mcptap'].join(' · ');
  useLayoutEffect(() => {
    document.title = title;
  }, [title]);

  async function unlock(): Promise<void> {
    await data.sessions().catch(() => {});
    update({ changes: work.changes + 1 });
  }

  return (
    <>
      {sessions && !isLocked ? (
        <Workspace data={data} sessions={sessions} />
      ) : (
        <Bar hasConnection={data.actions !== undefined} />
      )}
      {isLocked && (
        <TokenGate
          hint={msg`It is in the address that mcptap web printed, after #token=. Each start makes a new one.`}
          retry={unlock}
        />
      )}
      {!sessions && view.connection === 'lost' && (
        <p class="banner">{t(msg`The server did not answer. Check that it is running.`)}</p>
      )}
      {ask && data.actions && view.connection === 'live' && (
        <AskDialog key={ask.id} actions={data.actions} ask={ask} />
      )}
      <Toast />
    </>
  );
}
