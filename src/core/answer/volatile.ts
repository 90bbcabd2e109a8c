import { asNumber, type Json } from '../base/json.ts';
import { sameJson } from '../base/json-write.ts';
import { placeholdersIn } from '../trace/placeholder.ts';

const UUID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi;
const CLOCK =
  '\\d{1,2}:\\d\\d:\\d\\d(?:[.,]\\d{1,9})?(?:\\s?[AP]M)?(?: ?(?:Z|GMT|UTC))?(?: ?[+-]\\d\\d:?\\d\\d)?';
const DAY =
  '\\d{4}-\\d\\d-\\d\\d|\\d{1,2}/\\d{1,2}/\\d{4}|[A-Z][a-z]{2},? (?:\\d\\d [A-Z][a-z]{2}|[A-Z][a-z]{2} \\d\\d) \\d{4}';
const TIME = new RegExp(`(?:(?:${DAY})(?:T|,? ))?${CLOCK}|\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\dZ?`, 'g');
const TIME_NAME =
  /(?:^|_)(?:ts|at|now|date|created|updated|modified|expires|epoch|iat|exp)$|time|[a-z](?:At|Date)$/;
/** Seconds or milliseconds since 1970, from 2001 to 2096. */
export const isEpoch = (value: number | undefined): boolean =>
  value !== undefined && ((value >= 1e9 && value < 4e9) || (value >= 1e12 && value < 4e12));

/** Replaces each time and each UUID in a text with a fixed marker. */
export function maskVolatile(text: string): string {
  return maskTimes(text.replace(UUID, '<uuid>'));
}

export function maskTimes(text: string): string {
  return text.replace(TIME, '<time>');
}

/** Whether two plain values under `key` differ in no more than a time, a UUID or a secret that was masked. */
export function isSameButVolatile(key: string, recorded: Json, live: Json): boolean {
  if (sameJson(recorded, live)) return true;
  if (typeof recorded === 'string' && typeof live === 'string')
    return fitsTemplate(maskVolatile(recorded), maskVolatile(live));
  // A large number is a time only if its name says so; otherwise it may be an id or an amount.
  return (TIME_NAME.test(key) || /time/i.test(key)) && isEpoch(asNumber(recorded)) && isEpoch(asNumber(live));
}

function fitsTemplate(template: string, text: string): boolean {
  const placeholders = placeholdersIn(template);
  if (placeholders.length === 0) return template === text;
  if (!text.startsWith(template.slice(0, placeholders[0]?.start))) return false;
  let position = placeholders[0]?.start ?? 0;
  return placeholders.every(({ end }, index) => {
    const next = placeholders[index + 1];
    const following = template.slice(end, next?.start);
    const found = next ? text.indexOf(following, position + 1) : text.length - following.length;
    const fits = found > position && text.startsWith(following, found);
    position = found + following.length;
    return fits;
  });
}
