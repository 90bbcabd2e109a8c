import { readdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DEMO, official, sandbox } from '../support/cli.ts';
import { everythingOverHttp } from '../support/http-servers.ts';
import { call, recordingText, start } from './recording.ts';

test('takes the latest run, and finds nothing in real traffic of either era or transport', async () => {
  const box = sandbox();
  expect((await box.run(['triage'])).code).toBe(2);
  const upstream = await everythingOverHttp(box);
  const proxy = await box.serve(['record', '-o', 'http.jsonl', '--listen', '0', upstream.url]);
  await box.run(['call', proxy.url, 'get-structured-content', 'location=Chicago']);
  await proxy.stop();
  expect((await box.run(['triage', 'http.jsonl', '--json'])).json.findings).toEqual([]);
  for (const command of [DEMO, official('everything')]) {
    await box.run([
      'ls',
      '--env',
      `MCPTAP_HOME=${box.env.MCPTAP_HOME}`,
      '--',
      ...DEMO.slice(0, 2),
      'watch',
      '--',
      ...command,
    ]);
    const run = await box.run(['triage']);
    expect([run.code, run.stdout]).toEqual([0, expect.stringContaining('no findings')]);
    expect(run.stderr).toContain(readdirSync(box.path('state/recordings')).sort().at(-1));
  }
});

test('reads a recording that is far larger than its heap', async () => {
  const box = sandbox();
  const bulk = 'x '.repeat(20_000);
  const tools = [{ name: 'a', inputSchema: { type: 'object', required: ['b'] } }];
  const calls = Array.from({ length: 1500 }, (_, index) =>
    call(index % 2 ? 'a' : `t${index}`, { bulk }, { error: { message: bulk } }),
  );
  writeFileSync(box.path('r.jsonl'), recordingText(start(tools), calls));
  const run = await box.run(['triage', 'r.jsonl', '--json'], {
    env: { NODE_OPTIONS: '--max-old-space-size=40' },
  });
  expect(run.json.findings[0].message).toContain('750 times');
});
