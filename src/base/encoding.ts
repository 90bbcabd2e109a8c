export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** How a file that starts with ASCII text was saved, and how many bytes its byte order mark takes. */
export function detectEncoding([first, second, third]: Uint8Array): {
  encoding: Encoding;
  markBytes: number;
} {
  if (first === 0xef && second === 0xbb && third === 0xbf) return { encoding: 'utf-8', markBytes: 3 };
  if (first === 0xff && second === 0xfe) return { encoding: 'utf-16le', markBytes: 2 };
  if (first === 0xfe && second === 0xff) return { encoding: 'utf-16be', markBytes: 2 };
  if (first && second === 0) return { encoding: 'utf-16le', markBytes: 0 };
  if (first === 0 && second) return { encoding: 'utf-16be', markBytes: 0 };
  return { encoding: 'utf-8', markBytes: 0 };
}

/** The text of a whole file, or nothing if its bytes are not valid in the encoding that they announce. */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(detectEncoding(bytes).encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

export function encodeText(text: string, encoding: Encoding): Buffer {
  if (encoding === 'utf-8') return Buffer.from(text);
  const bytes = Buffer.from(text, 'utf16le');
  return encoding === 'utf-16le' ? bytes : bytes.swap16();
}
