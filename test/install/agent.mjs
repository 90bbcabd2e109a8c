// A test command for `mcptap run`. It swallows errors, so only mcptap can fail it for a miss.
import './wine-fetch.mjs';
import { readFileSync } from 'node:fs';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const entry = JSON.parse(readFileSync(process.env.MCPTAP_MCP_CONFIG, 'utf8')).mcpServers.a;
const titles = [];
for (const transport of [
  new StdioClientTransport(entry),
  new StreamableHTTPClientTransport(new URL(process.env.MCPTAP_URL_A)),
]) {
  const client = new Client({ name: 'agent', version: '1.0.0' });
  await client.connect(transport);
  await client
    .callTool({ name: 'create_issue', arguments: { title: process.argv[2] } })
    .then(({ content }) => titles.push(JSON.parse(content[0].text).title))
    .catch(() => {});
  await client.close();
}
console.log(JSON.stringify({ command: [entry.command, ...entry.args], titles }));
