import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { fromRoot } from './cli.ts';

let count = 0;

/** The command of a stdio server made of `body`, a script that has `serve` and `send` from test/servers/kit.mjs. */
export function scripted(box, body) {
  const path = box.path(`server-${++count}.mjs`);
  writeFileSync(
    path,
    `import { serve, send, text } from '${pathToFileURL(fromRoot('test/servers/kit.mjs'))}';\n${body}\n`,
  );
  return [process.execPath, path];
}
