// A server on the official SDK 2. Arguments: stdio or http, then optionally "modern-only".
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { acceptedContent, createMcpHandler, inputRequired, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const [transport = 'stdio', eras] = process.argv.slice(2);
const text = (value) => ({ content: [{ type: 'text', text: value }] });
const question = (message, name, type) => ({
  method: 'elicitation/create',
  params: {
    mode: 'form',
    message,
    requestedSchema: { type: 'object', properties: { [name]: { type } }, required: [name] },
  },
});
let counter = 0;
let handler;

function factory() {
  const server = new McpServer({ name: 'sdk2', version: '2.0.0' });
  server.registerTool('count', { inputSchema: z.object({}) }, () => text(`count ${++counter}`));
  server.registerTool(
    'locate',
    { inputSchema: z.object({ region: z.string().meta({ 'x-mcp-header': 'Region' }) }) },
    ({ region }) => text(`in ${region}`),
  );
  server.registerTool('book', { inputSchema: z.object({ city: z.string() }) }, ({ city }, { mcpReq }) => {
    const { inputResponses } = mcpReq;
    if (!inputResponses)
      return inputRequired({ inputRequests: { nights: question(`Nights in ${city}?`, 'n', 'number') } });
    const nights = acceptedContent(inputResponses, 'nights');
    if (nights)
      return inputRequired({
        inputRequests: { sure: question('Sure?', 'ok', 'boolean') },
        requestState: `nights=${nights.n}`,
      });
    return text(
      acceptedContent(inputResponses, 'sure')?.ok ? `booked ${city}, ${mcpReq.requestState()}` : 'not booked',
    );
  });
  server.registerTool(
    'slow',
    { inputSchema: z.object({ steps: z.number() }) },
    async ({ steps }, { mcpReq }) => {
      const { progressToken } = mcpReq._meta ?? {};
      mcpReq.signal.addEventListener('abort', () => console.error('slow was aborted'));
      for (let progress = 1; progress <= steps && !mcpReq.signal.aborted; progress++) {
        if (progressToken !== undefined)
          await mcpReq.notify({
            method: 'notifications/progress',
            params: { progressToken, progress, total: steps },
          });
        await sleep(150);
      }
      return text(`took ${steps} steps`);
    },
  );
  server.registerTool('change', { inputSchema: z.object({}) }, () => {
    if (handler) handler.notify.toolsChanged();
    else server.sendToolListChanged();
    return text('changed');
  });
  return server;
}

const options = eras === 'modern-only' ? { legacy: 'reject' } : {};
if (transport === 'stdio') serveStdio(factory, options);
else {
  handler = createMcpHandler(factory, options);
  const http = createServer(async (request, response) => {
    const left = new AbortController();
    response.on('close', () => response.writableEnded || left.abort());
    const { method, headers, url } = request;
    const body = method === 'POST' ? Readable.toWeb(request) : undefined;
    const answer = await handler.fetch(
      new Request(`http://${headers.host}${url}`, {
        method,
        headers,
        body,
        duplex: 'half',
        signal: left.signal,
      }),
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).flushHeaders();
    if (answer.body)
      Readable.fromWeb(answer.body)
        .on('error', () => response.destroy())
        .pipe(response);
    else response.end();
  });
  http.listen(0, '127.0.0.1', () =>
    console.error(`Listening on http://127.0.0.1:${http.address().port}/mcp`),
  );
}
