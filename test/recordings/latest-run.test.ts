import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CURSOR, machineWith, picky, servers } from '../configs/support.ts';
import { fromRoot } from '../support/cli.ts';

test('triage finds the one of three servers that crashed, and passes once the next run is healthy', async () => {
  const box = machineWith();
  const script = box.path('db.mjs');
  const db = { command: process.execPath, args: [script] };
  box.write(CURSOR, servers({ files: picky(), db, search: picky() }));
  writeFileSync(script, 'throw new Error("no database")');
  const runAgent = () =>
    box.launch([process.execPath, fromRoot('test/recordings/agent.mjs'), box.path(CURSOR)]).done;
  expect((await box.run(['attach', '--all', '--yes'])).code).toBe(0);
  await runAgent();

  expect((await box.run(['show', '--errors'])).stdout).not.toContain('exit');
  const { code, json, stderr } = await box.run(['triage', '--json']);
  expect([code, json.recordings.map(({ server }) => server).sort()]).toEqual([1, ['db', 'files', 'search']]);
  for (const { path } of json.recordings) expect(stderr).toContain(path);
  expect(json.findings[0]).toMatchObject({
    rule: 'triage.crash',
    server: 'db',
    file: json.recordings.find(({ server }) => server === 'db').path,
  });
  expect((await box.run(['triage', '@files', '@search'])).code).toBe(0);

  writeFileSync(script, `import ${JSON.stringify(picky().args[0])}`);
  await runAgent();
  expect((await box.run(['triage'])).stdout).toMatch(/^Passed.*Read 3 recordings/m);
  const { recordings } = (await box.run(['recordings', '@db', '--json'])).json;
  expect(recordings).toMatchObject([
    { run: 1, server: 'db', client: 'an-agent', state: 'closed' },
    { run: 2, server: 'db', client: 'an-agent', state: 'failed', exitCode: 1 },
  ]);
});
