import { nextHeldCard } from '../calls/answer-drafts.ts';
import { focusFirstField } from '../forms/form.tsx';
import { server } from '../state/server.ts';
import { isInScope, show, view } from '../state/view.ts';

/** Outside a field, A goes to the oldest held call and / to the search for a session. Escape leaves a field. */
export function followShortcut(event: KeyboardEvent): void {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const isTyping =
    target instanceof HTMLElement &&
    target.matches('textarea, select, input:not([type=radio], [type=checkbox])');
  if (isTyping && key === 'Escape') target.blur();
  if (isTyping || !['a', 'A', '/'].includes(key)) return;
  event.preventDefault();
  if (key === '/') document.getElementById('find-session')?.focus();
  else {
    show({ tab: 'calls', session: server.heldCalls.some(isInScope) ? view.session : undefined });
    focusFirstField(nextHeldCard());
  }
}
