import { isJsonText } from '../../base/json-parse.ts';
import { JsonScanner } from '../../base/json-scanner.ts';
import { type Candidate, type Position, ScanLimit } from '../candidate.ts';
import { isTelling, type Name, type Names, UNKNOWN } from '../name-kind.ts';
import { credentialParts } from './credential-parts.ts';
import { DATA_KEY, secretData } from './kubernetes.ts';
import { findAttachedPassword, nameOfFlag } from './launch.ts';

/** JSON inside a string inside JSON, and so on: each level costs a further pass. */
const MAX_EMBEDDING = 12;

/**
 * What kind of content a string is. In `data` all evidence counts. `structure` is schemas, listings and keys, where
 * "password" is a name and not a value. A `choice` is a member of a schema's enum. A `handle` is a cursor or the
 * like, which may be a JWT without being a credential.
 */
export type Zone = 'data' | 'structure' | 'choice' | 'handle';

export type TextScanner = (text: string, zone: Zone) => Candidate[];

interface Leaf {
  readonly start: number;
  readonly source: string;
  readonly value: string;
}

/** An object or an array that is being read. */
interface Level {
  readonly isArray: boolean;
  readonly zone: Zone;
  /** The name that it stands under, as in `"secrets": {…}`. */
  readonly group: Name | undefined;
  /** Sample values in a schema are part of the schema, whatever their keys. */
  readonly isSample: boolean;
  key: string;
  count: number;
  previous?: string | undefined;
  pairName?: Name;
  pairValue?: Leaf;
  /** The names in its `columns`, which say what the items of its `rows` are. */
  columns?: Name[];
  isKubernetesSecret?: boolean;
  /** The entries of its `data`, which are secret if it turns out to be a Kubernetes Secret. */
  data?: { readonly leaf: Leaf; readonly key: string; readonly isEncoded: boolean }[];
}

const SCHEMA_KEY = /^(?:input|output|requested)_?schema$/i;
const LISTING_KEY = /^(?:tools|prompts|resourceTemplates|capabilities)$/;
const SAMPLE_KEY = /^(?:examples?|default|const|enum|dependen\w+)$/;
const COLUMNS_KEY = /^(?:columns|column_?names|fields|headers?)$/i;
const HANDLE_KEY = /(?:cursor|token)$/i;
const PAIR_NAME_KEY = /^(?:(?:parameter)?(?:name|key)|header|field|variable|var|param|label|id)$/i;
const PAIR_VALUE_KEY = /^(?:(?:parameter|secret|current|initial)?_?value|val|values)$/i;

/** The candidates in valid JSON text, as places in that text. They lie inside strings, so masking keeps it valid. */
export function findInJson(text: string, scanText: TextScanner, names: Names, embedding = 0): Candidate[] {
  if (embedding > MAX_EMBEDDING) throw new ScanLimit();
  const scanner = new JsonScanner(text);
  const candidates: Candidate[] = [];
  const outer: Level[] = [];
  let level: Level = { isArray: true, zone: 'data', group: undefined, isSample: false, key: '', count: 0 };
  // JSON inside a string is often a file, such as a translation, and so no better evidence than other text.
  const own: Position = embedding > 0 ? 'literal' : 'member';
  const report = (leaf: Leaf, inValue: Candidate[]): void => {
    if (inValue.length > 0) for (const candidate of placeInSource(leaf, inValue)) candidates.push(candidate);
  };
  const reportNamed = (leaf: Leaf, name: Name | undefined, position: Position): void => {
    if (name && isTelling(name)) report(leaf, credentialParts(0, leaf.value, { name, position }, names));
  };
  /** In a list, a flag names the item after it, and so may a header's name. */
  const reportAfter = (leaf: Leaf, previous: string): void => {
    if (previous.startsWith('-')) reportNamed(leaf, nameOfFlag(previous, names), own);
    else if (/^[\w-]+$/.test(previous)) reportNamed(leaf, names.read(previous), 'nearby');
    if (leaf.value.startsWith('-p')) report(leaf, findAttachedPassword(leaf.value));
  };
  /** The depth inside a JSON-RPC message, whose own members are not data. */
  const depth = (): number => (embedding > 0 ? Number.NaN : outer.length);

  for (let token = scanner.next(); token !== 'end'; token = scanner.next()) {
    if (token === '}' || token === ']') {
      const { pairName, pairValue, isArray, count, isKubernetesSecret, data = [] } = level;
      const isPair = !isArray || (count === 2 && outer.length > 1 && outer.at(-1)?.isArray);
      if (pairValue && isPair) reportNamed(pairValue, pairName, isArray ? 'literal' : own);
      for (const { leaf, key, isEncoded } of isKubernetesSecret ? data : [])
        report(leaf, [secretData(0, leaf.value, key, isEncoded, names)]);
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
    const name = level.isArray ? UNKNOWN : names.read(level.key);
    const zone = zoneOfString(level, name, depth());
    report(
      leaf,
      zone === 'data' && holdsJson(leaf.value)
        ? findInJson(leaf.value, scanText, names, embedding + 1)
        : scanText(leaf.value, zone),
    );
    if (level.zone !== 'data') {
      // A default may have been read from the server's configuration.
      if (!level.isSample) reportNamed(leaf, level.key === 'default' ? level.group : name, 'nearby');
      continue;
    }
    reportNamed(leaf, name, own);
    if (name.kind === 'unknown') reportNamed(leaf, level.group, positionInGroup(level, own));
    if (level.isArray && level.previous !== undefined && !leaf.value.startsWith('--'))
      reportAfter(leaf, level.previous);
    if (level.isArray && outer.at(-1)?.isArray)
      reportNamed(leaf, outer.at(-2)?.columns?.[level.count - 1], 'bare');
    remember(level, outer.at(-1), leaf, names);
  }
  return candidates;
}

export function holdsJson(text: string): boolean {
  return /^\s*(?:[{[]|"[{[])/.test(text) && isJsonText(text);
}

function enter(parent: Level, isArray: boolean, isInResult: boolean, names: Names): Level {
  const { key } = parent;
  const name = parent.isArray ? UNKNOWN : names.read(key);
  const isStructure = SCHEMA_KEY.test(key) || (isInResult && LISTING_KEY.test(key));
  const isChoice = key === 'enum' && parent.zone === 'structure';
  const zone = isStructure ? 'structure' : isChoice ? 'choice' : parent.zone;
  const startsGroup = isTelling(name) && (isArray || name.kind !== 'key');
  const inherited = name.kind === 'unknown' && zone === 'data' ? parent.group : undefined;
  return {
    isArray,
    zone,
    group: startsGroup ? name : inherited,
    isSample: parent.isSample || (zone !== 'data' && SAMPLE_KEY.test(key)),
    key: '',
    count: 0,
  };
}

/** `"token": {"value": …}` and `"api_keys": […]` hold the secret itself. Other members may be anything about it. */
function positionInGroup({ isArray, key }: Level, own: Position): Position {
  if (PAIR_VALUE_KEY.test(key)) return own;
  return own === 'member' && (isArray || !PAIR_NAME_KEY.test(key)) ? 'bare' : 'nearby';
}

function zoneOfString({ zone, key }: Level, name: Name, depth: number): Zone {
  if (name.kind === 'plain' && HANDLE_KEY.test(key)) return 'handle';
  if (depth === 1 && (key === 'method' || key === 'id')) return 'structure';
  return depth === 2 && (key === 'name' || key === 'instructions') ? 'structure' : zone;
}

/** Keeps what later members may turn into evidence: `{"name": "API_KEY", "value": …}` in either order, and the like. */
function remember(level: Level, parent: Level | undefined, leaf: Leaf, names: Names): void {
  const { isArray, count, key } = level;
  level.previous = leaf.value;
  if (isArray ? count === 1 : PAIR_NAME_KEY.test(key)) {
    const name = names.read(leaf.value);
    if (isTelling(name)) level.pairName = name;
  } else if (isArray || PAIR_VALUE_KEY.test(key)) level.pairValue = leaf;
  if (parent && isArray && COLUMNS_KEY.test(parent.key)) {
    parent.columns ??= [];
    parent.columns[count - 1] = names.read(leaf.value);
  }
  if (key === 'kind' && leaf.value === 'Secret') level.isKubernetesSecret = true;
  if (parent && !isArray && DATA_KEY.test(parent.key)) {
    parent.data ??= [];
    parent.data.push({ leaf, key, isEncoded: parent.key === 'data' });
  }
}

/** Turns places in a string's value into places in the text, where each escape is longer than its character. */
function placeInSource({ start, source }: Leaf, candidates: readonly Candidate[]): Candidate[] {
  const offsets: number[] = [];
  for (const each of candidates) offsets.push(each.start, each.end);
  const places = new Map<number, number>();
  let shift = 1;
  let backslash = source.indexOf('\\');
  for (const offset of offsets.sort((a, b) => a - b)) {
    while (backslash >= 0 && backslash < offset + shift) {
      const length = source[backslash + 1] === 'u' ? 6 : 2;
      shift += length - 1;
      backslash = source.indexOf('\\', backslash + length);
    }
    places.set(offset, start + offset + shift);
  }
  return candidates.map((each) => ({
    ...each,
    start: places.get(each.start) ?? start,
    end: places.get(each.end) ?? start,
  }));
}
