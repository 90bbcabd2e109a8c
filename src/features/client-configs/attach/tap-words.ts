/** npm's command, the script, or the single executable, which may be named as downloaded: `mcptap-linux-x64 (1)`. */
const MCPTAP = /(?:^|[\\/])(?:mcptap(?:[-_. (][^\\/]*)?|(?:dist|mcptap)[\\/]cli\.js)$/i;
const NAME_FLAG = '--name=';

/** The words that go before a server's command to run it behind `watch`. A whole command line takes no `--`. */
export function tapWords(self: readonly string[], isCommandLine: boolean, name?: string): string[] {
  return [
    ...self,
    'watch',
    ...(name === undefined ? [] : [NAME_FLAG + name]),
    ...(isCommandLine ? [] : ['--']),
  ];
}

/** Whether `tapLength` would know a tap that these words run. */
export function isKnownAsMcptap(self: readonly string[]): boolean {
  return MCPTAP.test(self.at(-1) ?? '');
}

/** How many of an entry's leading words belong to the tap. */
export function tapLength(words: readonly string[]): number {
  const watch = words.findIndex(
    (word, index) => index < 3 && word === 'watch' && MCPTAP.test(words[index - 1] ?? ''),
  );
  if (watch < 0) return 0;
  const dashes = words.indexOf('--', watch);
  if (dashes > 0) return dashes < words.length - 1 ? dashes + 1 : 0;
  const length = watch + (words[watch + 1]?.startsWith(NAME_FLAG) ? 2 : 1);
  return words.length > length && !/^(?:[-@]|https?:)/.test(words[length] ?? '') ? length : 0;
}
