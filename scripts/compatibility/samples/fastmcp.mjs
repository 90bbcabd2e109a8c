// With a port as its argument, it serves HTTP.
import { FastMCP } from 'fastmcp';
import { z } from 'zod';

const server = new FastMCP({ name: 'notes', version: '1.0.0' });
server.addTool({
  name: 'count_words',
  description: 'Count the words of a note.',
  parameters: z.object({ note: z.string(), limit: z.number().int().optional() }),
  execute: async ({ note }) => String(note.split(' ').length),
});
server.addResource({
  name: 'first',
  uri: 'notes://first',
  mimeType: 'text/plain',
  load: async () => ({ text: 'Buy milk.' }),
});
server.addPrompt({
  name: 'shorten',
  arguments: [{ name: 'note', required: true }],
  load: async ({ note }) => `Shorten this: ${note}`,
});
const port = Number(process.argv[2]);
await server.start(
  port
    ? { transportType: 'httpStream', httpStream: { host: '127.0.0.1', port } }
    : { transportType: 'stdio' },
);
