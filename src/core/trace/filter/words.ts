const NOT_ASCII = /[^\0-\x7f]/;
const ESCAPE = /\\(?:u([\da-fA-F]{4})|(["\\/bfnrt]))/g;
const CONTROLS: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };
/** A frame, JSON in its text, and JSON in that. */
const MAX_ESCAPE_DEPTH = 3;

/** The same for two texts that differ only in letter case or in how Unicode composes them. */
export function fold(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  // The way through capitals joins ß with ss. Lower case has two sigmas, and İ keeps its dot there.
  return text
    .normalize('NFKC')
    .toLowerCase()
    .toUpperCase()
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replaceAll('i\u0307', 'i');
}

/** Those of some folded words that stand in one of the texts, also where JSON spells them in escapes. */
export function wordsIn(texts: readonly string[], words: readonly string[]): string[] {
  let missing = words;
  for (const source of texts) {
    let text = source;
    for (let depth = 0; depth <= MAX_ESCAPE_DEPTH && missing.length > 0; depth++) {
      const hasEscapes = text.includes('\\');
      // In JSON, the n of \n is no letter. Only a word that has a backslash itself is meant as it was written.
      const isEncoded = depth === 0 && hasEscapes && /^\s*[[{]\s*[{"]/.test(text);
      if (!isEncoded || missing.some(hasBackslash)) {
        const folded = fold(text);
        missing = missing.filter((word) => (isEncoded && !hasBackslash(word)) || !folded.includes(word));
      }
      if (!hasEscapes) break;
      text = withoutEscapes(text);
    }
  }
  return words.filter((word) => !missing.includes(word));
}

function hasBackslash(word: string): boolean {
  return word.includes('\\');
}

function withoutEscapes(text: string): string {
  return text.replace(ESCAPE, (_, digits: string | undefined, letter: string) =>
    digits ? String.fromCharCode(Number.parseInt(digits, 16)) : (CONTROLS[letter] ?? letter),
  );
}
