/** A century. A damaged `t` must not make a date that no format can hold. */
const MAX_MS = 100 * 365 * 86_400_000;
const LATEST_START_MS = 4 * MAX_MS;

export function sensibleMs(ms: number): number {
  return Math.round(Math.min(Math.max(ms, 0), MAX_MS) * 1000) / 1000 || 0;
}

/** Milliseconds since 1970, or `undefined` if the recording does not say. */
export function startOf(at: string): number | undefined {
  const ms = Date.parse(at);
  return ms >= 0 && ms < LATEST_START_MS ? ms : undefined;
}

let lastSecond = { number: Number.NaN, text: '' };

/** The engine is slow to print a date, and calls in a row mostly share their second. */
export function isoDate(startedAt: number, t: number): string {
  const ms = Math.floor(startedAt + sensibleMs(t));
  const number = Math.floor(ms / 1000);
  if (number !== lastSecond.number) lastSecond = { number, text: new Date(ms).toISOString().slice(0, -4) };
  return `${lastSecond.text}${String(ms % 1000).padStart(3, '0')}Z`;
}
