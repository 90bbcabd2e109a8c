// About the least that a Node server can be.
const results = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'tiny', version: '1' },
  },
  'tools/list': { tools: [{ name: 'echo', description: 'Echoes.', inputSchema: { type: 'object' } }] },
};
require('node:readline')
  .createInterface(process.stdin)
  .on('line', (line) => {
    const { id, method } = JSON.parse(line);
    const outcome = results[method]
      ? { result: results[method] }
      : { error: { code: -32601, message: 'Method not found' } };
    if (id !== undefined) process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...outcome })}\n`);
  });
