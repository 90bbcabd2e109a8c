import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

serveStdio(() => {
  const server = new McpServer({ name: 'notes', version: '1.0.0' });
  server.registerTool(
    'count_words',
    {
      description: 'Count the words of a note.',
      inputSchema: z.object({ note: z.string(), limit: z.number().int().optional() }),
      outputSchema: z.object({ words: z.number() }),
    },
    ({ note }) => {
      const structuredContent = { words: note.split(' ').length };
      return { structuredContent, content: [{ type: 'text', text: JSON.stringify(structuredContent) }] };
    },
  );
  server.registerResource('first', 'notes://first', { mimeType: 'text/plain' }, ({ href }) => ({
    contents: [{ uri: href, text: 'Buy milk.' }],
  }));
  server.registerPrompt('shorten', { argsSchema: z.object({ note: z.string() }) }, ({ note }) => ({
    messages: [{ role: 'user', content: { type: 'text', text: `Shorten this: ${note}` } }],
  }));
  return server;
});
