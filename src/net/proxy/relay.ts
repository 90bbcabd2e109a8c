import type { Readable, Writable } from 'node:stream';
import { MAX_RECORD_FIRST_BYTES } from '../../core/trace/deferring-large.ts';
import type { TappedLines } from '../../core/trace/tap.ts';

/** Copies one direction of a stdio wire, byte for byte and with backpressure, showing it to the tap on the way. */
export function relay(source: Readable, lines: TappedLines, target: Writable): void {
  let isBroken = false;
  const forward = (bytes: Buffer): void => {
    if (!isBroken && bytes.length > 0 && !target.write(bytes)) source.pause();
  };
  target.on('drain', () => source.resume());
  // If the reader is gone, the rest is still read and tapped, so that the writer does not block.
  const breakOff = (): void => {
    isBroken = true;
    source.resume();
  };
  target.on('error', breakOff).on('close', breakOff);
  source.on('data', (chunk: Buffer) => {
    if (lines.pendingBytes <= MAX_RECORD_FIRST_BYTES) {
      lines.push(chunk);
      forward(chunk);
      return;
    }
    const largeEnd = chunk.indexOf(0x0a) + 1 || chunk.length;
    forward(chunk.subarray(0, largeEnd));
    lines.push(chunk);
    forward(chunk.subarray(largeEnd));
  });
}
