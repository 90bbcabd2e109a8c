// A legacy stdio server in a few lines, for tests that need one to misbehave in one particular way.
import { createInterface } from 'node:readline';

export const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
export const text = (value) => ({ content: [{ type: 'text', text: value }] });

/** Each handler gets the params and the whole message. It returns a result, or nothing to stay silent. */
export function serve(
  handlers = {},
  { capabilities = { tools: {} }, tools = [{ name: 'echo', inputSchema: { type: 'object' } }] } = {},
) {
  const all = {
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities,
      serverInfo: { name: 'scripted', version: '1' },
    }),
    ping: () => ({}),
    'tools/list': () => ({ tools }),
    'tools/call': (params) => text(JSON.stringify(params.arguments)),
    ...handlers,
  };
  return createInterface({ input: process.stdin }).on('line', async (line) => {
    const message = JSON.parse(line);
    const { id, method = 'response', params = {} } = message;
    const isRequest = id !== undefined && method !== 'response';
    if (!all[method]) {
      if (isRequest) send({ id, error: { code: -32601, message: 'Method not found' } });
      return;
    }
    const result = await all[method](params, message, line);
    if (isRequest && result !== undefined) send({ id, result });
  });
}
