import type { ComponentChildren, CSSProperties, JSX } from 'preact';
import { msg, type Text } from '../../../../core/base/text.ts';
import type { Row } from '../../../../features/viewer/shapes.ts';
import { escapeLine } from '../../../view/escape.ts';
import { t } from '../../words.ts';
import { addressOf } from '../place.ts';
import { openCall } from '../work.ts';
import { statusOf } from './words.ts';

/** Far apart, and none of them the red of an error. */
const HUES = [250, 150, 310, 75, 200, 350, 115, 280];
const hues = new Map<string, number>();

export function ServerName({ name }: { readonly name: string | undefined }): JSX.Element | null {
  if (name === undefined) return null;
  if (!hues.has(name)) hues.set(name, HUES[hues.size % HUES.length] ?? 0);
  return (
    <span class="session-name" style={{ '--hue': hues.get(name) }} title={name}>
      {escapeLine(name)}
    </span>
  );
}

export function Status({ row }: { readonly row: Row }): JSX.Element | null {
  const status = statusOf(row);
  return status ? <span class={`tag status ${status.tone}`}>{status.text}</span> : null;
}

interface LinkProps {
  readonly call: string;
  readonly class?: string;
  readonly title?: string;
  readonly style?: CSSProperties;
  readonly children?: ComponentChildren;
}

/** A plain click keeps the filter and the tab. Any other opens the call's own address. */
export function CallLink({ call, children, ...rest }: LinkProps): JSX.Element {
  const onClick = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openCall(call);
  };
  return (
    <a {...rest} href={addressOf(call)} onClick={onClick}>
      {children}
    </a>
  );
}

export function Trouble({ text }: { readonly text: Text | undefined }): JSX.Element | null {
  return text ? (
    <p class="trouble" role="alert">
      {t(text)}
    </p>
  ) : null;
}

export function CloseButton({ onClick }: { readonly onClick: () => void }): JSX.Element {
  return (
    <button type="button" class="quiet close" aria-label={t(msg`Close`)} onClick={onClick}>
      ×
    </button>
  );
}
