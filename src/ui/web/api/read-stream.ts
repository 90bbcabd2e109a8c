import { createParser } from 'eventsource-parser';
import { authorization } from './token.ts';

/** The server says something every 15 s, so a longer silence is a dead connection. */
const SILENCE_MS = 40_000;

interface Reader {
  onOpen(): void;
  onEvent(data: string): void;
}

/** Reads one response of server-sent events to its end, and returns its HTTP status. */
export async function readStream(url: string, attempt: AbortController, reader: Reader): Promise<number> {
  const parser = createParser({ onEvent: ({ data }) => reader.onEvent(data) });
  const unlessSilent = <Result>(waited: Promise<Result>): Promise<Result> => {
    const timer = setTimeout(() => attempt.abort(), SILENCE_MS);
    return waited.finally(() => clearTimeout(timer));
  };
  const { ok, status, body } = await unlessSilent(
    fetch(url, { headers: authorization(), signal: attempt.signal, cache: 'no-store' }),
  );
  if (!ok || !body || attempt.signal.aborted) return status;
  reader.onOpen();
  const chunks = body.pipeThrough(new TextDecoderStream()).getReader();
  for (;;) {
    const { done, value } = await unlessSilent(chunks.read());
    if (done || attempt.signal.aborted) return status;
    parser.feed(value);
  }
}
