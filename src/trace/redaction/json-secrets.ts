import { isJsonText } from '../../base/json-parse.ts';
import { JsonScanner } from '../../base/json-scanner.ts';
import { type Find, ScanLimit } from './find.ts';
import { findInNamedValue, isGenerated, looksRandom } from './named-value.ts';
import {
  isDescriptiveName,
  isHandleName,
  isSecretFlag,
  isSecretGroup,
  type Vocabulary,
} from './secret-names.ts';

/** JSON inside a string inside JSON, and so on: each level costs a further pass. */
const DEEPEST_EMBEDDING = 12;

/**
 * How far a string's surroundings can be trusted as evidence.
 * In `data` every rule applies. `structure` is schemas, listings and keys, where "password" is a name and
 * not a value. A `choice` is a member of a schema's enum. A `handle` is a cursor or the like, which may be a JWT without being a credential.
 */
export type Zone = 'data' | 'structure' | 'choice' | 'handle';

export type TextScanner = (text: string, zone: Zone) => Find[];

interface Leaf {
  readonly start: number;
  readonly source: string;
  readonly value: string;
}

interface Level {
  readonly isArray: boolean;
  readonly zone: Zone;
  /** The secret name that this object or array stands under. */
  readonly group: string | undefined;
  /** Sample values in a schema are part of the schema, whatever their keys. */
  readonly isSample: boolean;
  /** The schema of a property with a secret name. */
  readonly describesSecret?: boolean;
  key: string;
  count: number;
  previous?: string | undefined;
  pairName?: string;
  pairValue?: Leaf;
}

const SCHEMA_KEY = /^(?:input|output|requested)_?schema$/i;
const LISTING_KEY = /^(?:tools|prompts|resourceTemplates|capabilities)$/;
const SAMPLE_KEY = /^(?:examples?|default|const|enum|dependen\w+)$/;
const PAIR_NAME_KEY = /^(?:(?:parameter)?(?:name|key)|header|field|variable|var|param|label)$/i;
const PAIR_VALUE_KEY = /^(?:(?:parameter)?value|val|values)$/i;

/** The secrets in valid JSON text, as places in that text. They lie inside strings, so masking keeps it valid. */
export function findInJson(text: string, scanText: TextScanner, names: Vocabulary, embedding = 0): Find[] {
  if (embedding > DEEPEST_EMBEDDING) throw new ScanLimit();
  const scanner = new JsonScanner(text);
  const finds: Find[] = [];
  const outer: Level[] = [];
  let level: Level = { isArray: true, zone: 'data', group: undefined, isSample: false, key: '', count: 0 };
  const report = (leaf: Leaf, inValue: Find[]): void => {
    for (const find of placeInSource(leaf, inValue)) finds.push(find);
  };
  /** The depth inside a JSON-RPC message, whose own members are not data. */
  const depth = (): number => (embedding > 0 ? Number.NaN : outer.length);

  for (let token = scanner.next(); token !== 'end'; token = scanner.next()) {
    if (token === '}' || token === ']') {
      const { pairName, pairValue, isArray, count } = level;
      const isPair = !isArray || (count === 2 && outer.length > 1 && outer.at(-1)?.isArray);
      if (pairName && pairValue && isPair) report(pairValue, findInNamedValue(pairName, pairValue.value));
      level = outer.pop() ?? level;
      continue;
    }
    if (token !== 'key') level.count++;
    if (token === '{' || token === '[') {
      outer.push(level);
      level = enter(level, token === '[', depth() === 3 && outer[1]?.key === 'result', names);
    }
    if (token !== 'key' && token !== 'string') continue;
    const leaf = { start: scanner.start, source: scanner.source, value: scanner.string };
    if (token === 'key') {
      level.key = leaf.value;
      report(leaf, scanText(leaf.value, 'structure'));
      continue;
    }
    const zone = zoneOfString(level, depth());
    const name = secretNameOf(level, leaf.value, names);
    const inside =
      zone === 'data' && holdsJson(leaf.value)
        ? findInJson(leaf.value, scanText, names, embedding + 1)
        : scanText(leaf.value, zone);
    report(leaf, name === undefined ? inside : [...inside, ...findInNamedValue(name, leaf.value)]);
    notePair(level, leaf, names);
  }
  return finds;
}

export function holdsJson(text: string): boolean {
  return /^\s*(?:[{[]|"[{[])/.test(text) && isJsonText(text);
}

function enter(parent: Level, isArray: boolean, isInResult: boolean, names: Vocabulary): Level {
  const { key } = parent;
  const isStructure = SCHEMA_KEY.test(key) || (isInResult && LISTING_KEY.test(key));
  const zone = isStructure
    ? 'structure'
    : key === 'enum' && parent.zone === 'structure'
      ? 'choice'
      : parent.zone;
  const startsGroup = isSecretGroup(key) || (isArray && names.isSecret(key));
  const inherited = isDescriptiveName(key) ? undefined : parent.group;
  return {
    isArray,
    zone,
    group: zone === 'data' ? (startsGroup ? key : inherited) : undefined,
    isSample: parent.isSample || (zone !== 'data' && SAMPLE_KEY.test(key)),
    describesSecret: zone === 'structure' && names.isSecret(key),
    key: '',
    count: 0,
    // `"token": {"value": …}` names its value from outside.
    ...(zone === 'data' && !isArray && names.isSecret(key) ? { pairName: key } : {}),
  };
}

function zoneOfString({ zone, key }: Level, depth: number): Zone {
  if (isHandleName(key)) return 'handle';
  if (depth === 1 && (key === 'method' || key === 'id')) return 'structure';
  return depth === 2 && (key === 'name' || key === 'instructions') ? 'structure' : zone;
}

function secretNameOf(
  { key, group, isSample, describesSecret, isArray, previous, zone }: Level,
  value: string,
  names: Vocabulary,
): string | undefined {
  if (isSample) return undefined;
  // A default that was read from the server's configuration.
  if (describesSecret && key === 'default' && isGenerated(value)) return key;
  if (names.isSecret(key)) return key;
  if (isArray && zone === 'data' && previous && isSecretFlag(previous, names) && !value.startsWith('--'))
    return previous;
  return isDescriptiveName(key) || PAIR_NAME_KEY.test(key) ? undefined : group;
}

/** Collects `{"name": "API_KEY", "value": …}` in either order, and `[["Authorization", …]]`. */
function notePair(level: Level, leaf: Leaf, names: Vocabulary): void {
  if (level.zone !== 'data') return;
  const { isArray, count, key } = level;
  level.previous = leaf.value;
  if (isArray ? count === 1 : PAIR_NAME_KEY.test(key)) {
    if (names.isSecret(leaf.value)) level.pairName = leaf.value;
  } else if (isArray ? looksRandom(leaf.value) : PAIR_VALUE_KEY.test(key)) level.pairValue = leaf;
}

/** Turns places in a string's value into places in the text, where each escape is longer than its character. */
function placeInSource({ start, source, value }: Leaf, finds: Find[]): Find[] {
  if (finds.length === 0) return finds;
  const places = new Map<number, number>();
  let inValue = 0;
  let inSource = 1;
  for (const offset of finds.flatMap((find) => [find.start, find.end]).sort((a, b) => a - b)) {
    if (source.length === value.length + 2) [inValue, inSource] = [offset, offset + 1];
    for (; inValue < offset; inValue++) {
      inSource += source[inSource] !== '\\' ? 1 : source[inSource + 1] === 'u' ? 6 : 2;
    }
    places.set(offset, start + inSource);
  }
  return finds.map((find) => ({
    ...find,
    start: places.get(find.start) ?? start,
    end: places.get(find.end) ?? start,
  }));
}
