import { pathToFileURL } from 'node:url';
import { fromRoot, official, testServer, until } from './cli.ts';

async function started(box, command, path = '') {
  const running = box.launch(command);
  const [, url] = await until(() => /Listening on (http\S+)\n/.exec(running.stderr));
  return Object.assign(running, { url: url + path });
}

/** `mode` is streamableHttp or sse. */
export function everythingOverHttp(box, mode = 'streamableHttp') {
  const [node, ...rest] = official('everything', mode);
  const preload = pathToFileURL(fromRoot('test/servers/loopback.mjs')).href;
  return started(box, [node, '--import', preload, ...rest], mode === 'sse' ? '/sse' : '/mcp');
}

export function sdk2OverHttp(box, ...args) {
  return started(box, testServer('sdk2', 'http', ...args));
}
