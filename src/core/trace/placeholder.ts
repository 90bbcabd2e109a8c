import type { Span } from '../base/json-spans.ts';

/** mcpgaze's placeholder. It has neither rule nor hash, and may stand for a value of any type. */
export const BLIND_MASK = '***REDACTED***';

const PLACEHOLDER = /\[REDACTED:([a-z0-9-]{1,32}):([0-9a-f]{8})\]|\*{3}REDACTED\*{3}/g;

export interface Placeholder extends Span {
  readonly rule: string;
  readonly hash: string;
}

export function formatPlaceholder(rule: string, hash: string): string {
  return `[REDACTED:${rule}:${hash}]`;
}

export function hasPlaceholder(text: string): boolean {
  return placeholdersIn(text).length > 0;
}

export function withoutPlaceholders(text: string): string {
  return text.includes('REDACTED') ? text.replace(PLACEHOLDER, '') : text;
}

export function placeholdersIn(text: string): Placeholder[] {
  if (!text.includes('REDACTED')) return [];
  const found: Placeholder[] = [];
  for (let match = PLACEHOLDER.exec(text); match; match = PLACEHOLDER.exec(text))
    found.push({
      start: match.index,
      end: PLACEHOLDER.lastIndex,
      rule: match[1] ?? '',
      hash: match[2] ?? '',
    });
  return found;
}
