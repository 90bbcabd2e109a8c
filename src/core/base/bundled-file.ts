import { readFileSync } from 'node:fs';
import { getAsset, isSea } from 'node:sea';

/** Reads a file that the build left in `dist`, such as `lib/dashboard/app.js`. The single executable holds its own. */
export function readBundledFile(name: string): Buffer {
  if (isSea()) return Buffer.from(getAsset(name));
  // Whichever chunk this code ends up in, it is below dist/lib.
  const url = import.meta.url;
  return readFileSync(new URL(`${url.slice(0, url.lastIndexOf('/lib/'))}/${name}`));
}
