import type { JsonObject } from '../../core/base/json.ts';
import { english, type Text } from '../../core/base/text.ts';

interface Explained {
  readonly kind: string;
  readonly text: Text;
  readonly hint: Text | undefined;
  readonly details: readonly Text[];
}

export function failureJson(
  { kind, text, hint, details }: Explained,
  clean: (value: string) => string,
): JsonObject {
  const lines = details.length > 0 ? details.map((detail) => english(detail, clean)) : undefined;
  return { kind, message: english(text, clean), hint: hint && english(hint, clean), details: lines };
}
