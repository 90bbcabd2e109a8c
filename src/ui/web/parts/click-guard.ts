/** About the time that a person needs to see a change and hold back a click. */
const SETTLE_MS = 500;
/** A smaller shift, such as that of an animation, leaves a control where it was aimed at. */
const MIN_SHIFT_PX = 8;
/** What does something when it is clicked. */
const CONTROLS = 'button, a[href], label:has(input)';
/** Rows that only open or select are in constant motion in a live list, so only a double click is kept off them. */
const CLICKABLE = `${CONTROLS}, summary, [role=row], [role=option], [role=treeitem]`;

interface Place {
  readonly box: DOMRect;
  readonly label: string;
}

let places = new Map<Element, Place>();
const blocked = new Map<Element, number>();
let pointer: { readonly x: number; readonly y: number } | undefined;
let firstPressed: { readonly element: Element | null; readonly label: string } | undefined;
let isPressRefused = false;
let isHandlingInput = false;

/**
 * Keeps a click from landing on something that has just moved or appeared there. For a moment a control ignores the
 * pointer if it came under it, or if it took the place of another control without the user's doing. The later clicks
 * of a double click reach only what the first one hit. The keyboard is never held back.
 */
export function guardClicks(): void {
  const early = { capture: true };
  new MutationObserver(blockMoved).observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ['class', 'open', 'hidden'],
  });
  // Scrolling moves everything, and as the user expects.
  for (const type of ['scroll', 'resize']) addEventListener(type, () => (places = measure()), early);
  for (const type of ['click', 'keydown']) addEventListener(type, noteInput, early);
  addEventListener('pointermove', (event) => (pointer = event), early);
  addEventListener('mousedown', checkPress, early);
  // A click that comes from the keyboard has a detail of 0.
  addEventListener('click', (event) => isPressRefused && event.detail > 0 && refuse(event), early);
  addEventListener('keydown', refuseRepeatedEnter, early);
}

function blockMoved(): void {
  const before = places;
  const earlier = [...before];
  places = measure();
  for (const [element, { box, label }] of places) {
    const was = before.get(element);
    if (was?.label === label && Math.hypot(box.x - was.box.x, box.y - was.box.y) < MIN_SHIFT_PX) continue;
    const tookAnothersPlace = (): boolean =>
      earlier.some(([other, old]) => (other !== element || old.label !== label) && overlap(old.box, box));
    if (isUnderPointer(box) || (!isHandlingInput && tookAnothersPlace())) block(element);
  }
}

function measure(): Map<Element, Place> {
  return new Map(
    [...document.querySelectorAll(CONTROLS)].map((element) => [
      element,
      { box: element.getBoundingClientRect(), label: labelOf(element) },
    ]),
  );
}

/** A new label makes a new control, but a count that changes does not. */
function labelOf(element: Element | null): string {
  return (element?.getAttribute('aria-label') ?? element?.textContent ?? '').replace(/[\d\s.,]/g, '');
}

function block(element: Element): void {
  clearTimeout(blocked.get(element));
  element.toggleAttribute('data-just-moved', true);
  const release = (): void => {
    blocked.delete(element);
    element.removeAttribute('data-just-moved');
  };
  blocked.set(element, setTimeout(release, SETTLE_MS));
}

/** A press on a blocked control reaches what lies behind it, which was not aimed at either. */
function checkPress(event: MouseEvent): void {
  pointer = event;
  const element = event.target instanceof Element ? event.target.closest(CLICKABLE) : null;
  const label = element?.matches(CONTROLS) ? labelOf(element) : '';
  if (event.detail <= 1) firstPressed = { element, label };
  const hasChanged = element !== firstPressed?.element || label !== firstPressed.label;
  const isBlocked = (each: Element): boolean =>
    element?.contains(each) !== false && isUnderPointer(each.getBoundingClientRect());
  isPressRefused = hasChanged || [...blocked.keys()].some(isBlocked);
  if (isPressRefused) refuse(event);
}

/** The focus goes on to the next button, so an Enter key that is held down would press them all. */
function refuseRepeatedEnter(event: KeyboardEvent): void {
  if (event.repeat && event.key === 'Enter' && event.target instanceof HTMLButtonElement) refuse(event);
}

/** What changes in the same task as an input is what the user asked for. */
function noteInput(): void {
  isHandlingInput = true;
  setTimeout(() => (isHandlingInput = false));
}

function refuse(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function isUnderPointer({ left, right, top, bottom }: DOMRect): boolean {
  const { x, y } = pointer ?? { x: -1, y: -1 };
  return left <= x && x < right && top <= y && y < bottom;
}

function overlap(a: DOMRect, b: DOMRect): boolean {
  const shared = (from: number, to: number): boolean => to - from >= MIN_SHIFT_PX;
  return (
    shared(Math.max(a.left, b.left), Math.min(a.right, b.right)) &&
    shared(Math.max(a.top, b.top), Math.min(a.bottom, b.bottom))
  );
}
