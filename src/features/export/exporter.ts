import type { TraceEvent } from '../../core/trace/event.ts';

export type Write = (text: string) => void;

/** Turns events into a document piece by piece, holding on only to what is still under way. */
export interface Exporter {
  add(event: TraceEvent, line: number): void;
  /** Gets what a filter leaves out, for an export that needs to know a connection's handshake. */
  skip?(event: TraceEvent, line: number): void;
  /** One that writes much at the end awaits `flush` between its pieces, and stops if that gives false. */
  finish(flush: () => Promise<boolean>): Promise<void> | void;
}

/** Writes the items of a JSON array whose brackets are the caller's. */
export function itemWriter(write: Write, separator = ','): Write {
  let isFirst = true;
  return (item) => {
    if (!isFirst) write(separator);
    write(item);
    isFirst = false;
  };
}
