import { render } from 'preact';
import { follow } from './api/follow.ts';
import { takeTokenFromAddress } from './api/token.ts';
import { guardClicks } from './parts/click-guard.ts';
import { App } from './shell/app.tsx';
import { followShortcut } from './shell/shortcuts.ts';
import { onRedraw } from './state/redraw.ts';
import { takeInlineData } from './viewer/data/inline-data.ts';
import { startViewer } from './viewer/start.tsx';
import { LANGUAGE } from './words.ts';
import './styles/base.css';
import './styles/forms.css';
import './styles/panels.css';
import './styles/shell.css';
import './viewer/styles/layout.css';
import './viewer/styles/list.css';
import './viewer/styles/detail.css';
import './viewer/styles/views.css';

document.documentElement.lang = LANGUAGE;
const inline = takeInlineData();
guardClicks();
if (inline || !location.pathname.startsWith('/live')) startViewer(inline);
else startDashboard();

function startDashboard(): void {
  onRedraw(() => render(<App />, document.body));
  addEventListener('keydown', followShortcut);
  addEventListener('hashchange', () => takeTokenFromAddress() && follow());
  takeTokenFromAddress();
  follow();
}
