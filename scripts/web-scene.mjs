// An agent's work with three official servers behind taps, and mcptap web beside it.
import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const CLI = resolve('dist/cli.js');

export function scratchProject() {
  const folder = mkdtempSync(join(tmpdir(), 'shop-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
  mkdirSync(join(folder, 'src'));
  writeFileSync(
    join(folder, 'src/cart.js'),
    'export const total = (items) => items.reduce((sum, { price }) => sum + price);\n',
  );
  writeFileSync(
    join(folder, 'package.json'),
    '{ "name": "shop", "version": "2.4.0", "scripts": { "test": "node --test" } }\n',
  );
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    MCPTAP_HOME: join(folder, '.state'),
    MCPTAP_SYSTEM_ROOT: folder,
    MEMORY_FILE_PATH: join(folder, 'memory.jsonl'),
  };
  return { cwd: folder, env };
}

export async function startWeb(project, ...files) {
  const web = spawn(process.execPath, [CLI, 'web', '--no-browser', ...files], project);
  process.on('exit', () => web.kill());
  for await (const line of createInterface(web.stderr)) {
    const [, url] = /Listening on (\S+)/.exec(line) ?? [];
    if (url) return url;
  }
  throw new Error('web did not start. Run npm run build first.');
}

async function connect(project, name, server, ...args) {
  const command = ['node', `node_modules/.bin/mcp-server-${server}`, ...args];
  const client = new Client({ name: 'coding-agent', version: '1.0' });
  const transport = {
    command: process.execPath,
    args: [CLI, 'watch', '--name', name, '--', ...command],
    stderr: 'ignore',
  };
  await client.connect(new StdioClientTransport({ ...transport, ...project }));
  await client.listTools();
  const call = (tool, input) =>
    client.callTool({ name: tool, arguments: input }, undefined, { onprogress() {} }).catch(() => {});
  return Object.assign(call, { client });
}

export async function playAgent(project) {
  const [files, memory, everything] = await Promise.all([
    connect(project, 'files', 'filesystem', '.'),
    connect(project, 'memory', 'memory'),
    connect(project, 'everything', 'everything'),
  ]);
  const entities = [
    {
      name: 'cart-bug',
      entityType: 'issue',
      observations: ['total() throws on an empty cart', 'Seen in 2.4.0'],
    },
    { name: 'checkout', entityType: 'module', observations: ['Calls total() before tax'] },
  ];
  await files('list_directory', { path: 'src' });
  await files('read_text_file', { path: 'package.json' });
  const build = everything('trigger-long-running-operation', { duration: 1.2, steps: 3 });
  await files('read_text_file', { path: 'src/carts.js' });
  await files('read_text_file', { path: 'src/cart.js' });
  await memory('create_entities', { entities });
  await build;
  await everything('get-structured-content', { location: 'Chicago' });
  await memory('search_nodes', { text: 'cart' });
  await memory('search_nodes', { query: 'cart' });
  await everything('trigger-long-running-operation', { duration: 0.4, steps: 1 });
  await everything('get-tiny-image', {});
  await files('search_files', { path: 'src', pattern: '*.test.js' });
  return { files, memory, everything };
}
