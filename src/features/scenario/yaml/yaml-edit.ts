import { isMap, isSeq } from 'yaml';
import { Failure } from '../../../core/base/failure.ts';
import { asArray, isArray, type Json, members } from '../../../core/base/json.ts';
import type { JsonPath } from '../../../core/base/json-leaves.ts';
import { resolvePath } from '../../../core/base/json-pointer.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { msg } from '../../../core/base/text.ts';
import { type Splice, Splices } from './splices.ts';
import { blockOf, listOf, nodeOf } from './write-yaml.ts';
import { pairOf, YamlSource } from './yaml-source.ts';

/** Changes values in a YAML file. All around them stays as it was typed, byte for byte. */
export class YamlEdit {
  readonly #source: YamlSource;
  readonly #finder: Splices;
  /** Of two insertions at one place, the deeper comes first, since it still belongs to what ends there. */
  readonly #splices: (Splice & { readonly depth: number })[] = [];
  readonly #set: { readonly path: JsonPath; readonly value: Json }[] = [];
  readonly #inserted: {
    readonly path: JsonPath;
    readonly index: number;
    readonly values: readonly Json[];
  }[] = [];

  constructor(source: YamlSource) {
    this.#source = source;
    this.#finder = new Splices(source.text);
  }

  /** Sets a member of the object at `path`. A new one follows the last of `after` that is there. */
  set(path: JsonPath, key: string, value: Json, after: readonly string[] = []): void {
    const old = resolvePath(this.#source.value, [...path, key]);
    if (old !== undefined && writeJson(old) === writeJson(value)) return;
    this.#set.push({ path: [...path, key], value });
    const map = this.#source.nodeAt(path);
    if (!isMap(map)) return;
    const pair = pairOf(map, key);
    if (pair)
      for (const splice of this.#finder.inPair(map, pair, old, value)) this.#add(splice, [...path, key]);
    else {
      const previous = map.items.findLast((each) => after.some((name) => pairOf(map, name) === each));
      const added = blockOf([[key, nodeOf(value, map.flow)]]);
      this.#add(this.#finder.insertion(map, previous ?? map.items.at(-1), added), path);
    }
  }

  /** Adds objects to a list, each group before the element of its index. */
  insert(path: JsonPath, groups: ReadonlyMap<number, readonly Json[]>): void {
    const list = this.#source.nodeAt(path);
    for (const [index, values] of groups) {
      this.#inserted.push({ path, index, values });
      if (!isSeq(list)) continue;
      const isSpaced = list.items.some((item) => isMap(item) && item.spaceBefore) || list.items.length === 1;
      const items = values.map((value) =>
        list.flow ? nodeOf(value, true) : blockOf(members(value).map(([key, item]) => [key, nodeOf(item)])),
      );
      for (const item of items) {
        const splice = this.#finder.insertion(list, list.items[index - 1], listOf([item]));
        this.#add(
          isSpaced && !list.flow && index > 0 ? { ...splice, text: `\n${splice.text}` } : splice,
          path,
        );
      }
    }
  }

  /** Throws if the text would not mean what was asked, as when a changed value has an anchor. */
  toString(): string {
    const { path, text } = this.#source;
    const [first] = [...this.#set, ...this.#inserted];
    if (!first) return text;
    const newline = text.includes('\r\n') ? '\r\n' : '\n';
    let edited = '';
    let copied = 0;
    for (const { start, end, text: part } of this.#splices.toSorted(
      (a, b) => a.start - b.start || a.end - b.end || b.depth - a.depth,
    )) {
      edited += text.slice(copied, start) + part.replaceAll('\n', newline);
      copied = end;
    }
    edited += text.slice(copied);
    if (sortedText(tryRead(path, edited)) === sortedText(this.#wantedValue())) return edited;
    throw this.#source.failureAt(
      first.path,
      msg`The file was left as it is, because a value that must change shares an anchor or an alias with another.`,
      msg`Write that value out in each place.`,
    );
  }

  #add(splice: Splice, { length: depth }: JsonPath): void {
    this.#splices.push({ ...splice, depth });
  }

  #wantedValue(): Json {
    let wanted = this.#set.reduce(
      (root, { path, value }) => withValue(root, path, value),
      this.#source.value,
    );
    for (const { path, index, values } of this.#inserted.toSorted((a, b) => b.index - a.index))
      wanted = withValue(
        wanted,
        path,
        asArray(resolvePath(wanted, path))?.toSpliced(index, 0, ...values) ?? [],
      );
    return wanted;
  }
}

function withValue(root: Json | undefined, [step, ...rest]: JsonPath, value: Json): Json {
  if (step === undefined) return value;
  const child = withValue(resolvePath(root, [step]), rest, value);
  if (isArray(root)) return root.toSpliced(Number(step), 1, child);
  return Object.fromEntries([...members(root), [step, child]]);
}

function tryRead(path: string, text: string): Json {
  try {
    return new YamlSource(path, text).value;
  } catch (error) {
    if (error instanceof Failure) return null;
    throw error;
  }
}

function sortedText(value: Json): string {
  return writeJson(value, { sortKeys: true });
}
