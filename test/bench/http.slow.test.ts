import { expect, test } from 'vitest';
import { sandbox, until } from '../support/cli.ts';
import { everythingOverHttp } from '../support/http-servers.ts';

test('drives the official server over HTTP, and stops when it is gone', async () => {
  const box = sandbox();
  const server = await everythingOverHttp(box);
  const bench = (...flags) =>
    box.start(['bench', server.url, 'echo', 'message=hi', '-c', '12', '--json', ...flags]);
  expect(await bench().done).toMatchObject({ code: 0, stderr: '', json: { calls: 100, errors: 0 } });

  const posts = () => server.stdout.split('POST').length;
  const before = posts();
  const running = bench('--duration', '600');
  await until(() => posts() > before + 50);
  await server.stop('SIGKILL');
  const { code, json } = await running.done;
  expect([code, json.failure.kind, json.calls > json.errors]).toEqual([4, 'unreachable', true]);
});
