// What the table runs. The first of `npm` or `conda` is the package that a row is about.
import { randomBytes } from 'node:crypto';

/** Some of the servers need a newer Node than mcptap does. */
export const NODE = ['nodejs=22'];

// The namespace is ours alone, and one server runs at a time, so the port is free.
const PORT = '3900';
const MCP_URL = `http://127.0.0.1:${PORT}/mcp`;
const ZOD = 'zod@4.6.7';
const madeUp = () => randomBytes(16).toString('hex');

const published = (spec, bin, more) => ({ npm: [spec], bin, ...more });
const reference = (name, more) =>
  published(`@modelcontextprotocol/server-${name}@2026.8.31`, `mcp-server-${name}`, more);
const python = (conda, framework, url) => ({
  conda: [...conda, 'python=3.12'],
  sample: 'notes.py',
  args: url ? [framework, PORT] : [framework],
  url,
});

export const SERVERS = [
  reference('everything'),
  reference('everything', { args: ['streamableHttp'], env: { PORT }, url: MCP_URL }),
  reference('filesystem', { args: ['.'] }),
  reference('memory'),
  reference('sequential-thinking'),
  published('@modelcontextprotocol/server-pdf@2.0.4', 'mcp-pdf-server', { args: ['--stdio'] }),
  published('@brave/brave-search-mcp-server@2.1.4', 'brave-search-mcp-server', {
    env: { BRAVE_API_KEY: madeUp() },
  }),
  published('@eslint/mcp@0.3.13', 'mcp'),
  published('@notionhq/notion-mcp-server@2.5.2', 'notion-mcp-server'),
  published('@playwright/mcp@0.0.83', 'playwright-mcp'),
  published('@sentry/mcp-server@0.39.0', 'sentry-mcp', { env: { SENTRY_ACCESS_TOKEN: madeUp() } }),
  published('@supabase/mcp-server-supabase@0.13.0', 'mcp-server-supabase', {
    // With the feature docs, it lists no tool until it has fetched a schema.
    args: ['--features=account,database,debugging,development,functions,branching,storage'],
    env: { SUPABASE_ACCESS_TOKEN: madeUp() },
  }),
  published('@upstash/context7-mcp@4.1.1', 'context7-mcp'),
  published('@upstash/context7-mcp@4.1.1', 'context7-mcp', {
    args: ['--transport', 'http', '--port', PORT],
    url: MCP_URL,
  }),
  published('chrome-devtools-mcp@1.11.0', 'chrome-devtools-mcp'),
  published('firecrawl-mcp@3.26.0', 'firecrawl-mcp', { env: { FIRECRAWL_API_KEY: madeUp() } }),
  published('mongodb-mcp-server@3.0.4', 'mongodb-mcp-server'),
  published('tavily-mcp@0.2.22', 'tavily-mcp'),

  { npm: ['@modelcontextprotocol/sdk@1.32.3', ZOD], sample: 'sdk1.mjs' },
  { npm: ['@modelcontextprotocol/server@2.6.0', ZOD], sample: 'sdk2.mjs' },
  { npm: ['fastmcp@4.20.16', ZOD], sample: 'fastmcp.mjs' },
  { npm: ['fastmcp@4.20.16', ZOD], sample: 'fastmcp.mjs', args: [PORT], url: MCP_URL },
  python(['mcp=1.28.1'], 'mcp'),
  python(['mcp=1.28.1'], 'mcp', MCP_URL),
  python(['fastmcp=3.1.0', 'mcp=1.28.1'], 'fastmcp'),
  python(['fastmcp=3.1.0', 'mcp=1.28.1'], 'fastmcp', MCP_URL),
  // Its package forgets pytz, and cannot be installed beside a newer mcp.
  python(['gradio=6.8.0', 'mcp=1.26.0', 'pytz'], 'gradio', `http://127.0.0.1:${PORT}/gradio_api/mcp/`),
].map((server) => {
  const [, name, version] = /^(.+)[@=](.+)$/.exec((server.npm ?? server.conda)[0]);
  const transport = server.url ? 'HTTP' : 'stdio';
  const id = `${server.npm ? 'npm' : 'conda'}-${name}-${transport}`.replace(/\W+/g, '-').toLowerCase();
  return { args: [], env: {}, ...server, id, name, version, transport };
});

/** The servers whose id holds one of the words, or all of them. */
export function chosenServers(words) {
  return SERVERS.filter(({ id }) => words.length === 0 || words.some((word) => id.includes(word)));
}
