// A tool that costs next to nothing, so that a load test measures the client.
const results = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'echo', version: '1' },
  },
  'tools/list': { tools: [{ name: 'echo', inputSchema: { type: 'object' } }] },
};
require('node:readline')
  .createInterface(process.stdin)
  .on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    const result =
      method === 'tools/call'
        ? { content: [{ type: 'text', text: params.arguments.text }] }
        : results[method];
    const outcome = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
    if (id !== undefined) process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...outcome })}\n`);
  });
