import type { Format } from 'ajv';
import { fullFormats } from 'ajv-formats/dist/formats.js';

const DEFINITIONS = new Map<string, Format>(Object.entries(fullFormats));

/** Formats that constrain no string. */
const INERT = new Set(['password', 'binary', 'int32', 'int64', 'float', 'double']);

/** Every string of the first format also has the second. */
const INCLUSIONS = new Set([
  'uri uri-reference',
  'date-time iso-date-time',
  'time iso-time',
  'ipv4 hostname',
]);

const SAMPLES = new Map<string, readonly string[]>([
  ['date', ['2024-01-15', '1999-12-31', '2031-06-01']],
  ['time', ['12:30:00Z', '08:00:00+02:00', '23:59:59.123Z']],
  ['date-time', ['2024-01-15T12:30:00Z', '1999-12-31T08:00:00+02:00', '2031-06-01T23:59:59.123456789Z']],
  ['iso-time', ['12:30:00Z', '12:30:00']],
  ['iso-date-time', ['2024-01-15T12:30:00Z', '2024-01-15T12:30:00']],
  ['duration', ['P1D', 'PT30M']],
  ['uri', ['https://example.com/', 'http://example.org/a?b=c', 'urn:example:a', 'file:///a', 'a:b']],
  ['uri-reference', ['https://example.com/', '/a/b', '#a']],
  ['uri-template', ['https://example.com/{id}']],
  ['url', ['https://example.com/', 'http://example.org/a?b=c', 'ftp://example.net/']],
  ['iri', ['https://example.com/']],
  ['email', ['user@example.com', 'First.Last+tag@example.org', 'a@b.co']],
  ['idn-email', ['user@example.com']],
  ['hostname', ['example.com', 'localhost']],
  ['ipv4', ['192.0.2.1', '198.51.100.200']],
  ['ipv6', ['2001:db8::1', '::1']],
  ['uuid', ['123e4567-e89b-42d3-a456-426614174000', '123E4567-E89B-12D3-A456-426614174000']],
  ['json-pointer', ['/a/b']],
  ['byte', ['YWJj', 'YQ==']],
]);

export function constrainsStrings(format: string): boolean {
  return !INERT.has(format);
}

/** Nothing for a format that the validator does not know. */
export function hasFormat(format: string, text: string): boolean | undefined {
  const definition = DEFINITIONS.get(format);
  if (definition instanceof RegExp) return definition.test(text);
  const check: unknown = typeof definition === 'object' ? definition.validate : definition;
  return typeof check === 'function' ? check(text) === true : undefined;
}

/** The regular expression that defines a format, where one does. */
export function formatPattern(format: string): RegExp | undefined {
  const definition = DEFINITIONS.get(format);
  return definition instanceof RegExp ? definition : undefined;
}

export function formatImplies(format: string, other: string): boolean {
  return INCLUSIONS.has(`${format} ${other}`);
}

export function formatSamples(format: string): readonly string[] {
  return SAMPLES.get(format) ?? [];
}
