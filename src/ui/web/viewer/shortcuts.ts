import { closePanel } from './detail/detail-panel.tsx';
import { go, place } from './place.ts';
import { update, work } from './work.ts';

const TARGETS = new Map([
  ['e', 'edit-call'],
  ['n', 'new-call'],
]);
const LIST_KEYS = ['ArrowDown', 'ArrowUp', 'j', 'k'];

/** The keys that work anywhere outside a field. The list has its own. */
export function followViewerShortcut(event: KeyboardEvent): void {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.defaultPrevented) return;
  if (!(target instanceof HTMLElement) || document.querySelector('dialog[open]')) return;
  const list = document.getElementById('calls');
  if (target.matches('textarea, select, input:not([type=radio], [type=checkbox])')) {
    if (key === 'Escape') (list ?? target)[list ? 'focus' : 'blur']();
    return;
  }
  if (key === '/') {
    if (!document.getElementById('filter')) go({ tab: 'calls' });
    document.getElementById('filter')?.focus();
  } else if (key === 'Escape') {
    if (work.draft) update({ draft: undefined });
    else if (place.against) go({ against: undefined });
    else if (place.call) closePanel();
  } else if (TARGETS.has(key)) document.getElementById(TARGETS.get(key) ?? '')?.click();
  else if (list && target === document.body && LIST_KEYS.includes(key)) {
    list.focus();
    list.dispatchEvent(new KeyboardEvent('keydown', { key }));
  } else return;
  event.preventDefault();
}
