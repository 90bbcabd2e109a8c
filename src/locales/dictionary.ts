import { english, Text } from '../base/text.ts';

/** From a message's English wording to its translation. In both, `{0}` stands for the first value. */
export type Dictionary = Readonly<Record<string, string>>;

export function keyOf(wording: readonly string[]): string {
  return wording.reduce((key, part, index) => `${key}{${index - 1}}${part}`);
}

/** Like `english`, in the dictionary's language. What the dictionary lacks stays English. */
export function translate(
  text: Text,
  dictionary: Dictionary | undefined,
  quote: (value: string) => string = (value) => value,
): string {
  if (!dictionary) return english(text, quote);
  const values = text.values.map((value) =>
    value instanceof Text ? translate(value, dictionary, quote) : quote(String(value)),
  );
  const key = keyOf(text.wording);
  const translation = Object.hasOwn(dictionary, key) ? dictionary[key] : undefined;
  if (translation === undefined) return english(new Text(text.wording, values));
  return translation.replace(/\{(\d+)\}/g, (whole, index: string) => values[Number(index)] ?? whole);
}

/** For a locale such as zh_CN.UTF-8, or a language tag such as zh-Hans. */
export function isChinese(language: string): boolean {
  return /^zh(?![a-z])/i.test(language.trim());
}
