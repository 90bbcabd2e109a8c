import { expect, test } from 'vitest';
import { Frame } from '../protocol/frame.ts';
import { redactingStderr } from './redacting-stderr.ts';
import { Redactor } from './redactor.ts';

const SECRET = ['made', 'up', '4711', 'value'].join('-');

test.each([0, 200])('a secret in a frame, after %i others, stays out of stderr and of messages', (others) => {
  const redactor = new Redactor({ key: () => Buffer.alloc(32) });
  const lines = [];
  const sink = redactingStderr(redactor, {
    write: (event) => event.kind === 'stderr' && lines.push(event.text),
  });
  const send = (json) =>
    sink.write({ t: 0, conn: 'a', kind: 'frame', from: 'client', frame: new Frame(JSON.stringify(json)) });
  for (let id = 0; id < others; id++) send({ id });
  send({ password: `${SECRET}1` });
  sink.write({ t: 0, conn: 'a', kind: 'stderr', text: `got ${SECRET}1` });
  send({ password: `${SECRET}2` });
  for (const text of [...lines, redactor.text(`got ${SECRET}2`)]) expect(text).toMatch(/^got \[REDACTED:/);
  expect(lines).toHaveLength(1);
});
