import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { fromRoot, isRunning, until } from './plain.mjs';
import { scratch } from './scratch.ts';

export { fromRoot, isRunning, until };

export const MCPTAP = [process.execPath, fromRoot('dist/cli.js')];
export const DEMO = [...MCPTAP, 'demo', '--serve'];

export const official = (name, ...args) => [
  process.execPath,
  fromRoot(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`),
  ...args,
];
export const testServer = (name, ...args) => [
  process.execPath,
  fromRoot(`test/servers/${name}.mjs`),
  ...args,
];
export const quoted = (words) => words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');

/** What has been written to the two streams so far. */
export function outputOf({ stdout, stderr }) {
  const out = [];
  const err = [];
  stdout.on('data', (chunk) => out.push(chunk));
  stderr.on('data', (chunk) => err.push(chunk));
  return {
    get bytes() {
      return Buffer.concat(out);
    },
    get stdout() {
      return this.bytes.toString();
    },
    get stderr() {
      return Buffer.concat(err).toString();
    },
    get json() {
      return JSON.parse(this.stdout);
    },
    /** The complete lines so far, parsed. */
    get messages() {
      return this.stdout
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line));
    },
  };
}

/** A scratch folder that is also the home and the system's root, with ways to run the built CLI in it. */
export function sandbox() {
  const folder = scratch();
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    MCPTAP_HOME: join(folder, 'state'),
    MCPTAP_SYSTEM_ROOT: folder,
  };

  function launch([program, ...args], options = {}) {
    const child = spawn(program, args, { cwd: options.cwd ?? folder, env: { ...env, ...options.env } });
    child.stdin.on('error', () => {});
    const running = Object.assign(outputOf(child), {
      child,
      send: (...messages) => child.stdin.write(lines(...messages)),
      end() {
        child.stdin.end();
        return running.done;
      },
      stop(signal = 'SIGINT') {
        child.kill(signal);
        return running.done;
      },
      done: new Promise((resolve) =>
        child.on('close', (code, signal) => resolve(Object.assign(running, { code, signal }))),
      ),
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    return running;
  }

  const start = (args, options) => launch([...MCPTAP, ...args], options);
  return {
    folder,
    env,
    path: (name) => join(folder, name),
    read: (name) => readFileSync(join(folder, name), 'utf8'),
    launch,
    start,
    run(args, options = {}) {
      const running = start(args, options);
      if (options.input !== undefined) running.child.stdin.write(options.input);
      return running.end();
    },
    /** Starts a command that listens, and waits for its URL. */
    async serve(args, options) {
      const running = start(args, options);
      const [, url] = await until(() => {
        if (running.code !== undefined) throw new Error(running.stderr);
        return /Listening on (\S+)\n/.exec(running.stderr);
      });
      return Object.assign(running, { url });
    },
  };
}

/** Messages as JSON-RPC lines. A string is taken as it is. */
export function lines(...messages) {
  return messages
    .map((each) => `${typeof each === 'string' ? each : JSON.stringify({ jsonrpc: '2.0', ...each })}\n`)
    .join('');
}

export const initialize = (capabilities = {}, protocolVersion = '2025-11-25') => ({
  id: 'init',
  method: 'initialize',
  params: { protocolVersion, capabilities, clientInfo: { name: 'test', version: '1' } },
});

export const toolCall = (id, name, args = {}) => ({
  id,
  method: 'tools/call',
  params: { name, arguments: args },
});
