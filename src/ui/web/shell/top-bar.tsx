import type { ComponentChildren, JSX } from 'preact';
import { msg } from '../../../core/base/text.ts';
import { MCP_URL } from '../calls/welcome.tsx';
import { CopyButton } from '../parts/copy-button.tsx';
import { ThemeButton } from '../parts/theme-button.tsx';
import { view } from '../state/view.ts';
import { t } from '../words.ts';

const CONNECTIONS = {
  connecting: msg`Connecting…`,
  live: msg`Live`,
  lost: msg`Reconnecting…`,
  locked: msg`Locked`,
};

export function TopBar(): JSX.Element {
  const docs = (
    <a href="/docs" target="_blank" rel="noreferrer">
      {t(msg`API docs`)}
    </a>
  );
  return (
    <Bar hasConnection links={docs}>
      <span class="address">
        <code>{MCP_URL}</code>
        <CopyButton text={MCP_URL} />
      </span>
    </Bar>
  );
}

interface Props {
  readonly hasConnection: boolean;
  readonly links?: ComponentChildren;
  readonly children?: ComponentChildren;
}

/** The bar that the dashboard and the viewer share. */
export function Bar({ hasConnection, links, children }: Props): JSX.Element {
  return (
    <header class="top-bar">
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <rect width="24" height="24" rx="6" />
        <path d="M4 12h4l2.5-6 3 12 2.5-6h4" />
      </svg>
      <strong>mcptap</strong>
      {children}
      <span class={hasConnection ? `connection last ${view.connection}` : 'last'} role="status">
        {hasConnection && t(CONNECTIONS[view.connection])}
      </span>
      {links}
      <ThemeButton />
    </header>
  );
}
