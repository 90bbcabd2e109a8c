import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const server = new McpServer({ name: 'notes', version: '1.0.0' });
server.registerTool(
  'count_words',
  {
    description: 'Count the words of a note.',
    inputSchema: { note: z.string(), limit: z.number().int().optional() },
    outputSchema: { words: z.number() },
  },
  ({ note }) => {
    const structuredContent = { words: note.split(' ').length };
    return { structuredContent, content: [{ type: 'text', text: JSON.stringify(structuredContent) }] };
  },
);
server.registerResource('first', 'notes://first', { mimeType: 'text/plain' }, ({ href }) => ({
  contents: [{ uri: href, text: 'Buy milk.' }],
}));
server.registerPrompt('shorten', { argsSchema: { note: z.string() } }, ({ note }) => ({
  messages: [{ role: 'user', content: { type: 'text', text: `Shorten this: ${note}` } }],
}));
await server.connect(new StdioServerTransport());
