import { parsePointer } from '../base/json-pointer.ts';
import { mockServer } from '../mock/mock.ts';
import { ScriptBuilder } from '../mock/script-builder.ts';
import type { Dial } from '../transport/link.ts';
import { type ListenOptions, listen } from '../transport/listener/listener.ts';
import { ENDPOINT_PATH, McpEndpoint, MOST_CLIENTS } from '../transport/listener/mcp-endpoint.ts';
import { readIntactEvents } from './intact-events.ts';
import type { Surroundings } from './surroundings.ts';
import type { MatchOptions } from './types.ts';

const BODY_LIMIT = 64 * 2 ** 20;

export async function replaying(
  surroundings: Surroundings,
  path: string,
  { ignore = [], match }: MatchOptions,
  onMiss: (reason: string) => void,
): Promise<Dial> {
  const builder = new ScriptBuilder();
  await readIntactEvents(path, (event) => builder.add(event));
  return mockServer(builder.build(), {
    path,
    isLoose: match === 'method',
    exactSecrets: false,
    ignored: ignore.map((pointer) => parsePointer(pointer) ?? []),
    keepsTiming: false,
    newRedactor: () => surroundings.newRedactor(),
    note() {},
    onMiss: (reason) => onMiss(surroundings.say(reason)),
  });
}

export function onLoopback(port = 0): ListenOptions {
  return { host: '127.0.0.1', port, allowed: { hosts: [], origins: [] }, bodyLimit: BODY_LIMIT, note() {} };
}

export async function offerOverHttp(
  dial: Dial,
  port?: number,
): Promise<{ url: string; close(): Promise<void> }> {
  const endpoint = new McpEndpoint(dial, { mostClients: MOST_CLIENTS, onLost() {} });
  const listening = await listen(endpoint, onLoopback(port)).catch(async (error: unknown) => {
    await endpoint.close();
    throw error;
  });
  return { url: listening.origin + ENDPOINT_PATH, close: listening.close };
}
