// The code under test: an agent on the official SDK that, like most, carries on when a tool fails.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

/** `server` is a URL, or `{ command, args }`. */
export async function whatToWear(server, city) {
  const client = new Client({ name: 'wardrobe', version: '1.0.0' });
  await client.connect(
    typeof server === 'string'
      ? new StreamableHTTPClientTransport(new URL(server))
      : new StdioClientTransport(server),
  );
  try {
    const { content } = await client.callTool({ name: 'forecast', arguments: { city } });
    return content[0].text === 'sun' ? 'a hat' : 'a coat';
  } catch {
    return 'a coat';
  } finally {
    await client.close();
  }
}
