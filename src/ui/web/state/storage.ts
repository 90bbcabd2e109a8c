/** `sessionStorage` belongs to one tab, and `localStorage` to all. */
type Store = 'sessionStorage' | 'localStorage';

export function stored(place: Store, key: string): string | undefined {
  try {
    return window[place].getItem(`mcptap-${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function store(place: Store, key: string, value: string): void {
  try {
    window[place].setItem(`mcptap-${key}`, value);
  } catch {
    // A browser may forbid storage. The setting then lasts until the page is left.
  }
}
