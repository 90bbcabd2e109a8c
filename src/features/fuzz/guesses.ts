import { asString, type Json } from '../../core/base/json.ts';
import { leafText } from '../../core/base/json-leaves.ts';
import type { Place } from '../../core/schema/inputs/place.ts';
import { isHarmless, spaced } from '../../core/schema/inputs/text-kinds.ts';
import { fitted } from './found-values.ts';
import type { Tool } from './tool.ts';

const MAX_GUESSES = 14;

/** What arguments of these names usually hold, where the schema says only that they are text. */
const USUAL: readonly (readonly [RegExp, readonly string[]])[] = [
  [/\bp?[pg]id\b|process id/, ['987654321']],
  [/currenc|\b(?:from|to|base)\b/, ['USD', 'EUR']],
  [/time ?zone|\btz\b/, ['UTC', 'Europe/Paris']],
  [/\b(?:lang|language|locale)\b/, ['en', 'en-US']],
  [/country|region/, ['US']],
  [/city|location/, ['London', 'Paris']],
  [/colou?r/, ['#336699', 'red']],
  [/phone/, ['+15555550100']],
  [/version/, ['1.2.3']],
  [/cron|schedule/, ['0 9 * * 1']],
  [/month|period/, ['2031-06']],
  [/duration|interval|window|ttl/, ['1h', 'PT1H']],
  [/expression|formula/, ['1 + 2']],
  [/csv/, ['name,value\na,1\nb,2']],
  [/json|payload|\bdata\b/, ['{"name":"a"}', '[1,2]']],
  [/base ?64|encoded/, ['bWNwdGFw']],
  [/amount|price|total/, ['10.50']],
  [
    /\b(?:start|end|from|to|time|when|at)\b/,
    ['2031-06-02', '2031-06-02T10:00:00Z', '2031-06-04', '2031-06-04T11:00:00Z', '10:00'],
  ],
];

/** Values for an argument that the server has refused: those that its error, the schema or the name suggests. */
export function guessesFor(place: Place, tool: Tool, refusal = ''): Json[] {
  const texts = [
    ...namedIn(refusal),
    ...place.suggestions.flatMap((value) => leafText(value) ?? []),
    ...namedIn(place.description),
    ...namedIn(asString(tool.definition.description) ?? ''),
    ...USUAL.flatMap(([pattern, values]) =>
      pattern.test(spaced(`${place.name} ${place.description.slice(0, 40)}`)) ? values : [],
    ),
    ...(place.kind === 'file' || place.kind === 'folder' ? (tool.effect === 'reads' ? ['.'] : []) : []),
    ...(place.shapes.some(({ kind }) => kind === 'number') ? ['0', '2', '10', '100', '2031'] : []),
  ];
  const safe = [...new Set(texts)].filter((text) => isHarmless(place, text));
  return safe.flatMap((text) => fitted(text, place, tool) ?? []).slice(0, MAX_GUESSES);
}

/** The values that a sentence quotes, or lists after words such as "one of" and "e.g.". */
function namedIn(sentence: string): string[] {
  const text = sentence.slice(0, 600).replace(/^Error \w+ tool \S+: /, '');
  const lists = text.matchAll(
    /(?:one of|e\.g\.|such as|like|example|expected|choose from|available|valid|known|supported|allowed|try|use)\b[\w ]{0,12}?[:,]?\s+([^)\n]+?)(?:\.\s|\.?$|\))/gi,
  );
  return [
    ...[...text.matchAll(/(?<!\w)(["'`])([^"'`\n]{1,80})\1/g)].map(([, , quoted = '']) => quoted),
    ...[...lists]
      .flatMap(([, list = '']) => list.split(/\s*(?:,|\||\bor\b|\band\b)\s*/))
      .map((item) => item.replace(/^[\s["'`]+|[\s\]"'`]+$/g, '')),
  ].filter((value) => value !== '' && !value.includes('mcptap'));
}
