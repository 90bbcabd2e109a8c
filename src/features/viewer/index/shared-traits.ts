import { shorten } from '../../../core/base/text.ts';
import type { Traits } from '../shapes.ts';
import { Interned } from './interned.ts';

/** Past so many different traits, rows lose their names, so that made-up names cannot fill the memory. */
const MAX_NAMED_TRAITS = 100_000;
const MAX_NAME_LENGTH = 300;
const MAX_RECENT = 8;

/** Keeps each combination of traits once. */
export class SharedTraits extends Interned<Traits> {
  /** Making a key took a tenth of the time of indexing, and most rows are like one just before. */
  #recent: number[] = [];

  numberFor(traits: Traits): number {
    const recent = this.#recent.find((number) => isSame(this.at(number), traits));
    if (recent !== undefined) return recent;
    const number = this.#lookUp(traits);
    this.#recent = [number, ...this.#recent.slice(0, MAX_RECENT - 1)];
    return number;
  }

  #lookUp(traits: Traits): number {
    const [method, tool] = [traits.method, traits.tool].map((name) => name && shorten(name, MAX_NAME_LENGTH));
    const named = { ...traits, method, tool };
    const hasRoom = this.count < MAX_NAMED_TRAITS || this.numberOf(named) !== undefined;
    return this.intern(hasRoom ? named : { ...traits, method: '…', tool: undefined });
  }
}

function isSame(a: Traits, b: Traits): boolean {
  return (
    a.status === b.status &&
    a.tool === b.tool &&
    a.method === b.method &&
    a.kind === b.kind &&
    a.from === b.from &&
    a.waitsFor === b.waitsFor &&
    a.isError === b.isError &&
    a.isQuiet === b.isQuiet &&
    a.httpStatus === b.httpStatus &&
    a.errorCode === b.errorCode
  );
}
