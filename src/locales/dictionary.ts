import { english, Text, type TextValue } from '../base/text.ts';

/** From a message's English wording to its translation. In both, `{0}` stands for the first value. */
export type Dictionary = Readonly<Record<string, string>>;

export function keyOf(wording: readonly string[]): string {
  return wording.reduce((key, part, index) => `${key}{${index - 1}}${part}`);
}

/** The same message in the dictionary's language. What the dictionary lacks stays English. */
export function translated(text: Text, dictionary: Dictionary | undefined): Text {
  if (!dictionary) return text;
  const values = text.values.map((value) => (value instanceof Text ? translated(value, dictionary) : value));
  const key = keyOf(text.wording);
  const parts = Object.hasOwn(dictionary, key) ? dictionary[key]?.split(/\{(\d+)\}/) : undefined;
  if (!parts) return new Text(text.wording, values);
  const isWording = (_: string, index: number): boolean => index % 2 === 0;
  const places = parts.filter((part, index) => !isWording(part, index));
  return new Text(
    parts.filter(isWording),
    places.map((place): TextValue => values[Number(place)] ?? ''),
  );
}

/** Like `english`, in the dictionary's language. */
export function translate(
  text: Text,
  dictionary: Dictionary | undefined,
  quote?: (value: string) => string,
): string {
  return english(translated(text, dictionary), quote);
}

/** For a locale such as zh_CN.UTF-8, or a language tag such as zh-Hans. */
export function isChinese(language: string): boolean {
  return /^zh(?![a-z])/i.test(language.trim());
}
