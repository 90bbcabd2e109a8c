import { expect, test } from 'vitest';
import { fromRoot, quoted, sandbox } from '../support/cli.ts';
import { describeWithPython, pythonPath } from '../support/python.ts';
import planted from './servers/planted.json';

/** An SDK decides in which of these ways an exception arrives. */
const kindOf = (rule) => rule.replace('fuzz.', '').replace(/internal-error|stack-trace/, 'exception');

/** The limit is on calls and not on time, so that a busy machine makes the same ones. */
async function expectFound(program, file, leastShare, ...flags) {
  const box = sandbox();
  const server = [program, fromRoot(`test/fuzz-command/servers/${file}`)];
  const fuzz = (...more) =>
    box.run(['fuzz', '--allow-tool-calls', '--json', '--seed', '1', '--duration', '280', ...flags, ...more]);
  const { json } = await fuzz('--max-calls', '3000', '-o', 'faults', '--', ...server);
  const found = json.findings.map(({ subject, rule }) => `${subject} ${kindOf(rule)}`);
  const wanted = planted[file].map(({ tool, kind }) => `${tool} ${kindOf(kind)}`);
  expect(found.filter((each) => !wanted.includes(each))).toEqual([]);
  expect(new Set(found).size / wanted.length).toBeGreaterThanOrEqual(leastShare);

  const sound = await fuzz('--max-calls', '1200', '--', ...server, '--sound');
  expect([sound.code, sound.json.findings]).toEqual([0, []]);
  return { box, server, count: found.length };
}

test('the faults of a TypeScript server are found, and their scenarios pass on its sound twin', {
  timeout: 400_000,
}, async () => {
  const { box, server, count } = await expectFound(process.execPath, 'warehouse.mjs', 0.9);
  const tested = (...more) =>
    box.run(['test', 'faults', '--json', '--timeout', '3', '--server', quoted([...server, ...more])]);
  expect((await tested()).json.findings.filter(({ severity }) => severity === 'error').length).toBe(count);
  expect((await tested('--sound')).code).toBe(0);
});

describeWithPython('Python', () => {
  test('the faults of a server on the official SDK are found', { timeout: 400_000 }, async () => {
    await expectFound(pythonPath, 'bookings.py', 0.9, '--allow-tool', 'cancel_booking');
  });
});
