const CONTROL = /[^\P{Cc}\t\n\r]/u;

/** The text that some base64 stands for, if that is text. It also runs in a browser. */
export function textInBase64(base64: string): string | undefined {
  try {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return CONTROL.test(text) ? undefined : text;
  } catch {
    return undefined;
  }
}
