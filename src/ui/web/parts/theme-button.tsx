import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { msg } from '../../../core/base/text.ts';
import { store, stored } from '../state/storage.ts';
import { t } from '../words.ts';

const { style } = document.documentElement;

/** Switches between the system's theme and the other one, and remembers the choice. */
export function ThemeButton(): JSX.Element {
  useLayoutEffect(() => {
    style.colorScheme = stored('localStorage', 'theme') ?? style.colorScheme;
  }, []);
  return (
    <button
      type="button"
      class="quiet theme"
      aria-label={t(msg`Switch between light and dark`)}
      onClick={switchTheme}
    />
  );
}

function switchTheme(): void {
  const other = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
  style.colorScheme = style.colorScheme === other ? '' : other;
  store('localStorage', 'theme', style.colorScheme);
}
