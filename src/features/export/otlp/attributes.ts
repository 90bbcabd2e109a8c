import { shorten } from '../../../core/base/text.ts';

export type Values = Readonly<Record<string, string | number | undefined>>;

export interface Attribute {
  readonly key: string;
  readonly value: { readonly stringValue: string } | { readonly intValue: string };
}

/** Half of a surrogate pair is not UTF-8, and a collector may refuse the whole batch for it. */
export function wellFormed(text: string): string {
  return text.toWellFormed();
}

/** Numbers are whole. Those that are `undefined` are left out. */
export function attributesOf(values: Values, longest = Number.POSITIVE_INFINITY): Attribute[] {
  const attributes: Attribute[] = [];
  for (const key in values) {
    const value = values[key];
    if (typeof value === 'string')
      attributes.push({ key, value: { stringValue: wellFormed(shorten(value, longest)) } });
    else if (Number.isSafeInteger(value)) attributes.push({ key, value: { intValue: String(value) } });
  }
  return attributes;
}
