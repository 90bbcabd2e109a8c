import { store, stored } from '../state/storage.ts';

let token = stored('sessionStorage', 'token');

export function hasToken(): boolean {
  return token !== undefined;
}

export function keepToken(given: string): void {
  token = given;
  store('sessionStorage', 'token', given);
}

/** Takes `#token=…`, and leaves it neither in the address bar nor behind the Back button. */
export function takeTokenFromAddress(): boolean {
  const [, given] = /^#token=(.+)$/.exec(location.hash) ?? [];
  if (given === undefined) return false;
  history.replaceState(null, '', location.pathname + location.search);
  try {
    keepToken(decodeURIComponent(given));
  } catch {
    keepToken(given);
  }
  return true;
}

/** A token that no header can carry is left out, so that it is turned down like any wrong one. */
export function authorization(): Record<string, string> {
  return token === undefined || /[^\t -~\xa0-\xff]/.test(token) ? {} : { authorization: `Bearer ${token}` };
}
