import type { Json } from '../../base/json.ts';
import { writeJson } from '../../base/json-write.ts';
import { shorten } from '../../base/text.ts';

/** How much of two long values is shown before the place where they part. */
const LEAD_LENGTH = 40;

/** Two values as JSON, each cut to about `maxLength` in such a way that their first difference stays in sight. */
export function shownValues(
  before: Json | undefined,
  after: Json | undefined,
  maxLength: number,
): (string | undefined)[] {
  const texts = [before, after].map((value) => (value === undefined ? '' : writeJson(value)));
  const [old = '', current = ''] = texts;
  let same = 0;
  while (same < old.length && old[same] === current[same]) same++;
  const start = same > maxLength - LEAD_LENGTH ? same - LEAD_LENGTH : 0;
  return texts.map((text) => {
    const shown = start > 0 ? `…${text.slice(start).replace(/^[\udc00-\udfff]/, '')}` : text;
    return text === '' ? undefined : shorten(shown, maxLength);
  });
}
