import { expect, test } from 'vitest';
import { MAX_BUFFERED_BYTES } from '../../src/net/api/event-stream.ts';
import { sandbox } from '../support/cli.ts';
import { bareClient } from './support.ts';

test('a reader is not dropped for the size of the state that it begins with', async () => {
  const { url } = await sandbox().serve(['serve', '--listen', '0']);
  const body = JSON.stringify([{ uri: 'big://one', text: 'y'.repeat(MAX_BUFFERED_BYTES * 1.1) }]);
  await (await fetch(new URL('/api/resources', url), { method: 'PUT', body })).arrayBuffer();
  const stream = await fetch(new URL('/api/events?full=1', url));
  await bareClient(url, 'latecomer');
  let tail = '';
  for await (const chunk of stream.body) {
    tail = tail.slice(-20) + Buffer.from(chunk).toString();
    if (tail.includes('session_created')) break;
  }
  expect(tail).toContain('session_created');
});
