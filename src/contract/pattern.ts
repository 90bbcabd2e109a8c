import { TIMED_OUT, withinTime } from './time-limit.ts';

const MATCH_MILLISECONDS = 300;

const runaways = new Set<string>();

/** JSON Schema asks for Unicode mode, but real patterns hold escapes such as `\-` that only the old mode allows. */
export function compilePattern(source: string): RegExp {
  try {
    return new RegExp(source, 'u');
  } catch {
    return new RegExp(source);
  }
}

export function tryCompilePattern(source: string): RegExp | undefined {
  try {
    return compilePattern(source);
  } catch {
    return undefined;
  }
}

/** Nothing if the pattern is broken or runs away. One that ran away once is not tried again. */
export function matchesPattern(source: string, text: string): boolean | undefined {
  const pattern = runaways.has(source) ? undefined : tryCompilePattern(source);
  if (!pattern) return undefined;
  const matched = withinTime(MATCH_MILLISECONDS, () => pattern.test(text));
  if (matched !== TIMED_OUT) return matched;
  runaways.add(source);
  return undefined;
}
