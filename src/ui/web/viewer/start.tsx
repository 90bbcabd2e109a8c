import { render } from 'preact';
import { authorization, keepToken, takeTokenFromAddress } from '../api/token.ts';
import { onRedraw } from '../state/redraw.ts';
import { store, stored } from '../state/storage.ts';
import { API_DATA } from './data/api-data.ts';
import type { ViewerData } from './data/viewer-data.ts';
import { followAddress } from './place.ts';
import { followViewerShortcut } from './shortcuts.ts';
import { Viewer } from './viewer.tsx';
import { update, work } from './work.ts';

const SHARED_TOKEN = 'viewer-token';

export function startViewer(inline: ViewerData | undefined): void {
  if (!inline) {
    shareToken();
    addEventListener('storage', ({ key }) => key?.endsWith(SHARED_TOKEN) && tryAgain());
    addEventListener('hashchange', () => location.hash.startsWith('#token=') && tryAgain());
  }
  addEventListener('popstate', followAddress);
  addEventListener('keydown', followViewerShortcut);
  onRedraw(() => render(<Viewer data={inline ?? API_DATA} />, document.body));
}

function tryAgain(): void {
  shareToken();
  update({ changes: work.changes + 1 });
}

/** The address of a call holds no token, so other tabs get it from this one. It is worthless once the server has ended. */
function shareToken(): void {
  if (takeTokenFromAddress())
    store('localStorage', SHARED_TOKEN, authorization().authorization?.replace('Bearer ', '') ?? '');
  const shared = stored('localStorage', SHARED_TOKEN);
  if (shared) keepToken(shared);
}
