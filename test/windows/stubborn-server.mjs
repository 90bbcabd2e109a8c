// A server that outlives its input, with a child that Node does not end for it. Its one tool gives both ids.
import { spawn } from 'node:child_process';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const LIFE_MS = 120_000;
const child = spawn(process.execPath, ['-e', `setTimeout(() => {}, ${LIFE_MS})`], {
  stdio: 'ignore',
  detached: true,
});
setTimeout(() => process.exit(), LIFE_MS);

serveStdio(() => {
  const server = new McpServer({ name: 'stubborn', version: '1.0.0' });
  server.registerTool('pids', {}, () => ({
    content: [{ type: 'text', text: JSON.stringify([process.pid, child.pid]) }],
  }));
  return server;
});
