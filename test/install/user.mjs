// The .mjs files here use nothing of Vitest, so that Node for Windows can run them under Wine.
import './wine-fetch.mjs';
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { removeFolder } from '../support/plain.mjs';

const MAC_FOLDER = 'Library/Application Support';
/** Where desktop clients keep their configs, and where mcptap keeps its state, in a user's home. */
export const APP_FOLDER = { win32: 'Roaming', darwin: MAC_FOLDER }[process.platform] ?? '.config';
export const STATE_FOLDER = `${{ win32: 'Local', darwin: MAC_FOLDER }[process.platform] ?? '.local/state'}/mcptap`;

/**
 * Someone who runs mcptap by the words `self`, with an empty PATH, in a new home with an awkward name.
 * `afterwards` is given the function that cleans up.
 */
export function newUser(self, afterwards) {
  const home = realpathSync.native(mkdtempSync(join(tmpdir(), 'mcptap user ä 用户-')));
  const endings = [];
  afterwards(async () => {
    for (const end of endings.reverse()) await end();
    await removeFolder(home);
  });
  return userAt(home, self, endings);
}

function userAt(home, self, endings) {
  const path = (...names) => join(home, ...names);
  const env = {
    PATH: '',
    HOME: home,
    USERPROFILE: home,
    APPDATA: path('Roaming'),
    LOCALAPPDATA: path('Local'),
    MCPTAP_SYSTEM_ROOT: home,
    MCPTAP_LANG: 'en',
  };

  function start(args, more = {}) {
    const child = spawn(self[0], [...self.slice(1), ...args], {
      cwd: home,
      env: { ...env, ...more },
      windowsHide: true,
    });
    const running = { child, stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => {
        running[name] += text;
      });
    running.done = once(child, 'close').then(([code]) => ({ ...running, code }));
    endings.push(() => child.kill('SIGKILL') && once(child, 'exit'));
    return running;
  }

  /** Expects the exit code `code`, and gives what was printed. */
  async function run(args, { code = 0, env: more } = {}) {
    const running = start(args, more);
    running.child.stdin.end();
    const result = await running.done;
    assert.equal(result.code, code, `mcptap ${args.join(' ')}\n${result.stdout}${result.stderr}`);
    return result.stdout;
  }

  return {
    self,
    using: (other) => userAt(home, other, endings),
    path,
    start,
    run,
    afterwards: (end) => endings.push(end),
    json: async ([name, ...args], options) => JSON.parse(await run([name, '--json', ...args], options)),
    read: (name) => readFileSync(path(name), 'utf8'),
    write(name, text) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), text);
    },
    /** The official SDK's client, on a server as a config's entry names it. */
    async connect(entry) {
      const client = new Client({ name: 'real-client', version: '1.0.0' });
      const launch = { ...entry, cwd: home, env: { ...env, ...entry.env }, stderr: 'ignore' };
      endings.push(() => client.close());
      await client.connect(new StdioClientTransport(launch));
      return client;
    },
  };
}

export const entryOf = ([command, ...args]) => ({ command, args });

/** The text of a tool's answer. */
export const call = async (client, name, args = {}) =>
  (await client.callTool({ name, arguments: args })).content[0].text;
