/** Controls, and the characters that reorder or break a line unseen. */
const UNSAFE = /[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;
const NAMED: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Text that cannot control a terminal. The escapes are JSON's, so a frame that is shown stays valid. */
export function escapeLine(text: string): string {
  return text.replace(
    UNSAFE,
    (unit) => NAMED[unit] ?? `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The same for running text, which keeps its lines and tabs. */
export function escapeLines(text: string): string[] {
  return text.split(/\r?\n/).map((line) => line.split('\t').map(escapeLine).join('\t'));
}
