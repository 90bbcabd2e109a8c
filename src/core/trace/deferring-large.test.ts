import { expect, onTestFinished, test, vi } from 'vitest';
import { Frame } from '../protocol/frame.ts';
import { deferringLarge, MAX_RECORD_FIRST_BYTES } from './deferring-large.ts';

function flushedTimes() {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const [written, flushed] = [[], []];
  const sink = deferringLarge({
    write: ({ t }) => written.push(t),
    flush: () => flushed.push(...written.splice(0)),
  });
  const send = (t, length) => {
    sink.write({ t, conn: 'a', kind: 'frame', from: 'server', frame: new Frame(Buffer.alloc(length)) });
    sink.flush();
  };
  return { flushed, send };
}

test('large frames wait for a moment, counted from the first of them', () => {
  const { flushed, send } = flushedTimes();
  send(1, MAX_RECORD_FIRST_BYTES + 1);
  vi.advanceTimersByTime(9);
  send(2, MAX_RECORD_FIRST_BYTES + 1);
  expect(flushed).toEqual([]);
  vi.advanceTimersByTime(1);
  expect(flushed).toEqual([1, 2]);
});

test('a small frame never waits, and comes after the large ones before it', () => {
  const { flushed, send } = flushedTimes();
  send(1, MAX_RECORD_FIRST_BYTES + 1);
  send(2, MAX_RECORD_FIRST_BYTES);
  expect([flushed, vi.getTimerCount()]).toEqual([[1, 2], 0]);
});
