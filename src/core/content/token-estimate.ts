/** The kinds of character that tokenizers keep apart. */
type Kind = 'small' | 'capital' | 'digit' | 'sign' | 'space' | 'alphabet' | 'ideograph';

const ASCII_KINDS = Array.from({ length: 128 }, (_, code): Kind => {
  const character = String.fromCharCode(code);
  if (/[a-z]/.test(character)) return 'small';
  if (/[A-Z]/.test(character)) return 'capital';
  if (/\d/.test(character)) return 'digit';
  return /\s/.test(character) ? 'space' : 'sign';
});
/** Below this are the letters of Latin, Greek, Cyrillic, Hebrew, Arabic and Indic scripts. */
const FIRST_IDEOGRAPH = 0x1100;

/**
 * About how many tokens a model reads for a text. It cuts the text where tokenizers do, and prices each run by its
 * kind and length, since digits and ids take twice the tokens that a count of bytes would suggest.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (let start = 0, end = 0, next = kindAt(text, 0); start < text.length; start = end) {
    let kind = next;
    next = kindAt(text, ++end);
    if (kind === 'capital' && next === 'small') kind = 'small';
    while (next === kind) next = kindAt(text, ++end);
    if (kind !== undefined && (kind !== 'space' || !joinsNeighbour(text, start, end)))
      tokens += tokensOfRun(kind, end - start);
  }
  return Math.ceil(tokens);
}

function kindAt(text: string, index: number): Kind | undefined {
  // Reading past an end would make the engine compile every read here for that slow case.
  if (index < 0 || index >= text.length) return undefined;
  const code = text.charCodeAt(index);
  if (code < 128) return ASCII_KINDS[code] ?? 'sign';
  return code < FIRST_IDEOGRAPH ? 'alphabet' : 'ideograph';
}

/** One space is a part of the next word, and one line break is a part of the sign before it. */
function joinsNeighbour(text: string, start: number, end: number): boolean {
  if (end - start > 1) return false;
  return text[start] === ' ' ? kindAt(text, end) !== 'digit' : kindAt(text, start - 1) === 'sign';
}

function tokensOfRun(kind: Kind, length: number): number {
  switch (kind) {
    case 'small':
    case 'capital':
      return Math.max(1, (length - 4) / 4);
    case 'digit':
      return Math.ceil(length / 3);
    case 'sign':
      return Math.max(1, length / 4);
    case 'space':
      return Math.ceil(length / 32);
    case 'alphabet':
      return length / 3;
    case 'ideograph':
      return length * 0.75;
  }
}
