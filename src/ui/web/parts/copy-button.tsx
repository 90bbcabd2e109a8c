import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { msg, type Text } from '../../../core/base/text.ts';
import { t } from '../words.ts';

const CONFIRMED_MS = 1500;

interface Props {
  readonly text: string;
  readonly label?: Text | undefined;
}

export function CopyButton({ text, label = msg`Copy` }: Props): JSX.Element | null {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), CONFIRMED_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);
  // Over plain HTTP, only a page on loopback has a clipboard.
  if (!isSecureContext) return null;
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => setCopied(true),
      () => setCopied(false),
    );
  return (
    <button type="button" class="quiet copy" onClick={copy}>
      {t(isCopied ? msg`Copied` : label)}
    </button>
  );
}
