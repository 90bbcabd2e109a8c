import fc from 'fast-check';

export const pieces = (...parts) =>
  fc
    .array(fc.oneof(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))), {
      maxLength: 10,
    })
    .map((all) => all.join(''));

const space = fc.constantFrom('', '', '', ' ', '\t', '\r\n');
const NUMBERS =
  '0 -0 1 -1 1.0 1.50 1e2 1E+2 1e400 -1e-400 0.1 9007199254740993 123456789012345678901234567890 1e21 0.0000001';
export const awkwardText = pieces(
  'a',
  '"',
  '\\',
  ':',
  ',',
  '{',
  ']',
  ' ',
  '\n',
  '\0',
  'é',
  '🦉',
  '\ud800',
  '\u2028',
  '1.0',
  '/',
);

/** One string in any of the spellings that JSON allows. */
const spelled = (text) =>
  fc.tuple(text, fc.nat(3)).map(([value, style]) => {
    const plain = JSON.stringify(value);
    if (style > 1) return plain;
    if (style === 1) return plain.replaceAll('/', '\\/');
    return `"${value
      .split('')
      .map((each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join('')}"`;
  });

/** Valid JSON text, with repeated keys, odd spacing and numbers that a double would change. */
export function jsonText(keys, strings = awkwardText) {
  const padded = (inner) => fc.tuple(space, inner, space).map((parts) => parts.join(''));
  return fc.letrec((tie) => ({
    value: padded(
      fc.oneof(
        { maxDepth: 4 },
        spelled(strings),
        fc.constantFrom('null', 'true', ...NUMBERS.split(' ')),
        tie('array'),
        tie('object'),
      ),
    ),
    array: fc.array(tie('value'), { maxLength: 3 }).map((items) => `[${items}]`),
    object: fc
      .array(fc.tuple(padded(spelled(fc.constantFrom(...keys))), tie('value')), { maxLength: 4 })
      .map((members) => `{${members.map((member) => member.join(':'))}}`),
  }));
}

const ODD_VALUES = [
  'null',
  '[]',
  '{}',
  '[null]',
  '""',
  '-1',
  '1e400',
  '-1e400',
  '1e300',
  '1.0',
  'true',
  '"__proto__"',
  '"***REDACTED***"',
  '"\\ud800"',
];
const VALUE = /(?<=": ?)(?:"(?:[^"\\]|\\.)*"|[\w.+-]+|\{[^{}]*\}|\[[^[\]]*\])/g;

/** `text` with a few values swapped, lines repeated or moved, and characters lost. */
export function damaged(text) {
  const edit = fc.tuple(
    fc.nat(9),
    fc.noBias(fc.nat(9999)),
    fc.noBias(fc.nat(9999)),
    fc.constantFrom(...ODD_VALUES),
  );
  return fc.array(edit, { minLength: 1, maxLength: 4 }).map((edits) =>
    edits.reduce((current, [how, first, second, value]) => {
      const [lines, found, at] = [
        current.split('\n'),
        [...current.matchAll(VALUE)],
        first % (current.length + 1),
      ];
      const match = found[first % found.length];
      if (how < 6 && match)
        return current.slice(0, match.index) + value + current.slice(match.index + match[0].length);
      if (how === 6) return lines.toSpliced(first % lines.length, 1).join('\n');
      if (how === 7) return lines.toSpliced(first % lines.length, 0, lines[second % lines.length]).join('\n');
      return current.slice(0, at) + (how === 8 ? current.slice(at + 1 + (second % 3)) : '');
    }, text),
  );
}

const KEYWORDS = {
  type: ['object', 'array', 'string', 'integer', ['number', 'null'], [], 'any'],
  $ref: [
    '#',
    '#/$defs/a',
    '#/properties/a',
    '#/$defs/none',
    '#/%',
    'other.json',
    '#a',
    '#/type',
    '#/__proto__',
  ],
  $id: ['#a', 'http://[', 'urn:a', ''],
  $anchor: ['a'],
  $schema: ['http://json-schema.org/draft-07/schema#', 'http://json-schema.org/draft-04/schema#'],
  pattern: ['^a+$', '(', '(a*)*b', '\\p{L}', '(?<=a)b', 'a{1000}', '(a)\\1', '[^]', '\\u{1F989}'],
  format: ['date', 'uri', 'int32', 'constructor'],
  required: [['a'], ['__proto__', 'b'], ['a', 'a']],
  enum: [[], [1, 'a', null], [{ a: 1 }, [1]]],
  dependentRequired: [{ a: ['b'] }],
};
const BOUNDS =
  'minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems minProperties maxProperties minContains const default uniqueItems nullable';
const NESTED =
  'items additionalItems contains additionalProperties unevaluatedProperties unevaluatedItems propertyNames not if then else';

/** Schemas whose keywords may refer in circles, contradict each other or hold the wrong type. */
export const { schema: roughSchema } = fc.letrec((tie) => {
  const named = fc.dictionary(fc.constantFrom('a', 'b', '__proto__', '('), tie('schema'), { maxKeys: 2 });
  const member = (names, value) => fc.tuple(fc.constantFrom(...names.split(' ')), value);
  const flat = fc.oneof(
    ...Object.entries(KEYWORDS).map(([name, values]) => member(name, fc.constantFrom(...values))),
    {
      weight: 5,
      arbitrary: member(BOUNDS, fc.constantFrom(0, 1, 3, -1, 0.1, 1e9, 1e308, 5e-324, true, '2', null)),
    },
    member(
      `${Object.keys(KEYWORDS).join(' ')} ${NESTED} properties anyOf`,
      fc.constantFrom(null, 1, 'a', [null], {}),
    ),
  );
  const deep = fc.oneof(
    flat,
    member(NESTED, tie('schema')),
    member('properties properties patternProperties $defs dependentSchemas dependencies', named),
    member('anyOf oneOf allOf prefixItems items', fc.array(tie('schema'), { maxLength: 3 })),
  );
  const objectOf = (entry) => fc.array(entry, { maxLength: 4 }).map(Object.fromEntries);
  return {
    schema: fc.oneof({ maxDepth: 3 }, objectOf(flat), fc.boolean(), { weight: 3, arbitrary: objectOf(deep) }),
  };
});
