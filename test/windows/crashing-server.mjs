// Its one tool exits on a negative number, and has a name that no file on Windows can have.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

serveStdio(() => {
  const server = new McpServer({ name: 'crashing', version: '1.0.0' });
  server.registerTool('math:root?', { inputSchema: z.object({ n: z.number() }) }, ({ n }) =>
    n < 0 ? process.exit(3) : { content: [{ type: 'text', text: String(Math.sqrt(n)) }] },
  );
  return server;
});
