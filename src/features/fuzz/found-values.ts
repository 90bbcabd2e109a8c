import { viewOf } from '../../core/answer/answer-view.ts';
import { type Capture, captureOf } from '../../core/answer/capture.ts';
import { keyOf, namesAnId, nounsOf, rarityOf, wordsOf } from '../../core/answer/id-evidence.ts';
import { labelsIn } from '../../core/answer/labels.ts';
import { tokensIn } from '../../core/answer/tokens.ts';
import { asString, isArray, isObject, type Json } from '../../core/base/json.ts';
import { forEachLeaf, type JsonPath, leafText } from '../../core/base/json-leaves.ts';
import { numberInside } from '../../core/base/json-parse.ts';
import type { Place } from '../../core/schema/inputs/place.ts';
import { MARK } from '../../core/schema/inputs/plain-value.ts';
import { leadsNowhere } from '../../core/schema/inputs/text-kinds.ts';
import { accepts } from '../../core/schema/model/accepts.ts';
import type { Exchange } from './step.ts';
import type { Tool } from './tool.ts';

const MAX_VALUES = 200;
const MAX_VALUE_LENGTH = 500;
const MAX_PROSE_LENGTH = 3000;
/** From this score on, a value is likely to be what the argument asks for. */
export const LIKELY = 4;

/** A value of a call that succeeded, which a later call may need. It stands in the answer or in the arguments. */
export type FoundValue = {
  readonly text: string;
  /** The key or the word that it stands after. */
  readonly label: string;
  /** The kinds of thing that it may belong to. */
  readonly nouns: readonly string[];
} & ({ readonly capture: Capture } | { readonly argument: JsonPath });

export function valuesIn({ step: { tool }, args, answer }: Exchange): FoundValue[] {
  const values: FoundValue[] = [];
  const add = (leaf: Json, path: JsonPath, source: { capture: Capture } | { argument: JsonPath }): void => {
    const text = leafText(leaf);
    if (!text || text.length > MAX_VALUE_LENGTH || values.length >= MAX_VALUES) return;
    const own = nounsOf(...path.filter((step) => !/^\d+$/.test(step)).slice(-2));
    const isGeneric = nounsOf(keyOf(path)).length === 0 || !namesAnId(keyOf(path));
    values.push({
      text,
      label: keyOf(path),
      nouns: isGeneric ? [...own, ...nounsOf(tool.name)] : own,
      ...source,
    });
  };
  forEachLeaf(args, (leaf, path) => add(leaf, path, { argument: path }));
  const { json, text } = viewOf(answer ?? {});
  forEachLeaf(json ?? null, (leaf, path) => add(leaf, path, { capture: { path: ['json', ...path] } }));
  const prose = asString(text)?.slice(0, MAX_PROSE_LENGTH) ?? '';
  const isProse = !/^\s*[[{]\s*["{[]/.test(prose) || !(isObject(json) || isArray(json));
  const labelOf = labelsIn(prose);
  for (const token of isProse ? tokensIn(prose) : []) {
    const label = labelOf(token);
    const isListed =
      /(?:^|\n)(?:[-*] |\[\w+\] )?$/.test(prose.slice(Math.max(0, token.start - 8), token.start)) &&
      prose.includes('\n');
    const isQuoted = /["'`]/.test(prose.charAt(token.start - 1));
    const isCandidate = /[\d_/-]/.test(token.text) || namesAnId(label) || isListed || isQuoted;
    const capture = isCandidate && values.length < MAX_VALUES && captureOf(['text'], prose, token);
    if (capture) values.push({ text: token.text, label, nouns: nounsOf(label, tool.name), capture });
  }
  return values;
}

/** The value in a type that the argument takes, if it fits there and the tool may be given it. */
export function fitted(text: string, place: Place, tool: Tool): Json | undefined {
  // A path in an answer may lead anywhere, so it is only read. An address is never followed.
  const isReadablePath =
    tool.effect === 'reads' && ['file', 'folder'].includes(place.kind) && !text.includes('://');
  const isOwnScheme =
    /^(?!https?:|wss?:|s?ftp:|file:)[a-z][\w+.-]*:\/\//i.test(text) &&
    !/[.@]|:\d/.test(text.split('/')[2] ?? '');
  if (!leadsNowhere(place.kind, text) && !isReadablePath && !isOwnScheme) return undefined;
  const isOpen = place.shapes.some(({ kind }) => kind === 'string' || kind === 'number');
  return [text, numberInside(text)].find(
    (value) => isOpen && value !== undefined && accepts(place.term, value) !== false,
  );
}

export function asksForId({ name, description }: Place): boolean {
  return (
    namesAnId(name) ||
    /\b(?:code|sku)$/i.test(wordsOf(name).join(' ')) ||
    /\b(?:id|identifier)\b/i.test(description)
  );
}

/** How well a value of the tool `source` suits an argument of `tool`, judged by the names on both sides. */
export function scoreOf(value: FoundValue, source: Tool, place: Place, tool: Tool): number {
  const [wanted, given] = [wordsOf(place.name), wordsOf(value.label)];
  const isAnswer = 'capture' in value;
  const isSameName = wanted.join() === given.join();
  const isGenerated = isAnswer && rarityOf(value.text) === 'unique' && !/^\d{4}-\d\d-/.test(value.text);
  const isId =
    namesAnId(value.label) ||
    isGenerated ||
    (isAnswer &&
      'capture' in value &&
      value.capture.pattern !== undefined &&
      /\d/.test(value.text) &&
      nounsOf(source.name).includes(given.at(-1) ?? ''));
  const own = nounsOf(place.name);
  const shares = (nouns: readonly string[]): boolean => nouns.some((noun) => value.nouns.includes(noun));
  const isSameThing = shares(own) || (own.length === 0 && shares(nounsOf(tool.name, place.description)));
  const isSameKind =
    place.kind !== 'text' &&
    ['file', 'folder'].includes(place.kind) &&
    /path|file|dir|folder/i.test(value.label);
  const isNamed = isSameName || isSameKind || wanted.at(-1) === given.at(-1) || (isId && asksForId(place));
  const identifies = isId || ['name', 'title', 'code', 'username'].includes(given.at(-1) ?? '');
  // Any text that was stored may be asked for again, as when an edit names what it replaces.
  if (!isNamed && !identifies && !isSameThing) return !isAnswer && value.text.includes(MARK) ? 0.5 : 0;
  return (
    (isSameName ? 3 : isNamed ? 2 : 0) +
    (isSameThing ? (identifies ? 3 : 1) : shares(nounsOf(tool.name, place.description)) ? 1.5 : 0) +
    (isId ? 1 : identifies ? 0.5 : 0) +
    (source.effect === 'writes' ? 1 : 0)
  );
}
