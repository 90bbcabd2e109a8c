// The files in frozen/ are what users have committed. Never edit one: a new version of a format gets a new file.
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DEMO, fromRoot, initialize, lines, sandbox, toolCall } from '../support/cli.ts';
import { SAVINGS } from './saving.ts';

const frozen = (name) => readFileSync(fromRoot(`test/switching/frozen/${name}`), 'utf8');

describe.each(Object.entries(SAVINGS).filter(([name]) => !/big-endian|CR alone/.test(name)))(
  '%s',
  (_, save) => {
    function project() {
      const box = sandbox();
      for (const name of [
        'recording-v1.jsonl',
        'snapshot-v1.json',
        'config-v1.json',
        'health-v1.json',
        'serve-state-v1.json',
      ])
        writeFileSync(box.path(name), save(frozen(name)));
      return box;
    }

    test('a version 1 recording is shown and served', async () => {
      const box = project();
      const { json } = await box.run(['show', 'recording-v1.jsonl', '--json']);
      expect(json.badLines).toEqual([]);
      expect(json.steps.map(({ kind }) => kind).join(' ')).toBe(
        'open request stderr noise response notification request response request response noise gap close ' +
          'open http request http http response http http http http http',
      );
      expect(json.steps[2].text).toBe('prêt 準備');
      expect(json.steps[9]).toMatchObject({ tool: 'count', id: 'two', latencyMs: 12 });

      const input = lines(initialize(), toolCall(1, 'count', { wood: 'forêt' }));
      const { stdout, code } = await box.run(['mock', 'recording-v1.jsonl'], { input });
      expect(stdout).toContain('"12 🦉 for [REDACTED:named:0a1b2c3d]"');
      expect(stdout).toContain('"ring":9007199254740993');
      expect(code).toBe(0);
    });

    test('a version 1 snapshot is compared, under the rules of a config', async () => {
      const args = ['diff', 'snapshot-v1.json', 'recording-v1.jsonl', '--config', 'config-v1.json', '--json'];
      const { json, code } = await project().run(args);
      expect(
        json.findings.map(({ rule, subject, severity }) => `${severity} ${rule} ${subject}`).sort(),
      ).toEqual([
        'info drift.capability-removed server',
        'info drift.capability-removed server',
        'info drift.resource-removed owls://map',
        'warning drift.tool-removed ring',
      ]);
      expect(json.suppressed).toMatchObject([{ rule: 'drift.prompt-removed', reason: 'Retiré.' }]);
      expect(code).toBe(0);
    });

    test('a version 1 status file is continued', async () => {
      const { json } = await project().run([
        'health',
        './missing',
        '--status-file',
        'health-v1.json',
        '--json',
      ]);
      expect(json.servers).toMatchObject([{ probes: 4, failures: 2, since: '2026-01-05T09:00:30.000Z' }]);
    });

    test('a version 1 state file of serve is continued', async () => {
      const box = project();
      const { url } = await box.serve(['serve', '--listen', '0', '--state', 'serve-state-v1.json']);
      const { stdout } = await box.run(['call', url, 'hoot', 'at=dusk', '--no-wire']);
      expect(stdout).toBe('forêt 🦉\n');
      expect(JSON.parse(box.read('serve-state-v1.json'))).toEqual(JSON.parse(frozen('serve-state-v1.json')));
    });

    test('--args @file is sent', async () => {
      const box = sandbox();
      writeFileSync(box.path('args.json'), save('{\n  "text": "forêt 🦉",\n  "more": 1\n}\n'));
      const { json } = await box.run(['call', 'echo', '--args', '@args.json', '--json', '--', ...DEMO]);
      expect(json.result.content[0].text).toBe('forêt 🦉');
    });
  },
);

test('agreeing to a project server outlasts saving its config another way', async () => {
  const box = sandbox();
  const [command, ...args] = DEMO;
  const config = `${JSON.stringify({ servers: { demo: { command, args, env: { A: '1', B: '2' } } } }, null, 2)}\n`;
  writeFileSync(box.path('mcptap.json'), config);
  await box.run(['ls', '@demo', '--yes']);
  writeFileSync(
    box.path('mcptap.json'),
    SAVINGS['UTF-16 from PowerShell'](SAVINGS['keys in another order'](config)),
  );
  expect(await box.run(['ls', '@demo'])).toMatchObject({ code: 0 });
});
