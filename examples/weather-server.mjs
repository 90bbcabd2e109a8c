// The "real" server of the examples. It runs only when a recording is missing.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const SKIES = { Oslo: 'snow', Lima: 'sun' };

serveStdio(() => {
  const server = new McpServer({ name: 'weather', version: '1.0.0' });
  server.registerTool(
    'forecast',
    { description: "Tomorrow's weather in a city.", inputSchema: z.object({ city: z.string() }) },
    ({ city }) => ({ content: [{ type: 'text', text: SKIES[city] ?? 'rain' }] }),
  );
  return server;
});
