import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const MAX_FILE_BYTES = 500_000;

/** The source, config and doc files below a folder. */
export function filesIn(root: string): string[] {
  return readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter(
      (name) => /\.(?:[cm]?[jt]s|py|md|rst|json|ya?ml)$/.test(name) && !name.startsWith('site-packages'),
    )
    .map((name) => join(root, name))
    .filter((path) => statSync(path).isFile() && statSync(path).size <= MAX_FILE_BYTES)
    .sort();
}
