// A client as users have them: it starts every server of a config at once, uses each, and exits.
import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const { mcpServers } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const clients = await Promise.all(
  Object.values(mcpServers).map(async (entry) => {
    const client = new Client({ name: 'an-agent', version: '1' });
    await client
      .connect(new StdioClientTransport({ ...entry, env: process.env, stderr: 'ignore' }))
      .catch(() => {});
    return client;
  }),
);
for (const client of clients) await client.listTools().catch(() => {});
for (const client of clients) await client.close();
