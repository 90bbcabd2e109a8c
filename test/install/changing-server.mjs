// Its one tool gives its process id, and what src/version.txt held when it started.
import { readFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const text = JSON.stringify({ pid: process.pid, version: readFileSync('src/version.txt', 'utf8') });

serveStdio(() => {
  const server = new McpServer({ name: 'changing', version: '1.0.0' });
  server.registerTool('about', {}, () => ({ content: [{ type: 'text', text }] }));
  return server;
});
