import type { Sink } from '../trace/sink.ts';
import { EventRedactor, redacting } from './event-redactor.ts';
import type { Redactor } from './redactor.ts';

/** Enough for the opening of a conversation and a call. What is put off stays in memory. */
const MAX_PUT_OFF_BYTES = 2 ** 18;
const EVENT_OVERHEAD = 4096;

/**
 * For a sink that shows nothing but stderr, and so may get other events as they are. The redactor learns their
 * secrets before it masks a line or a message, which a short command may never ask of it.
 */
export function redactingStderr(redactor: Redactor, sink: Sink): Sink {
  const learner = redacting(redactor, { write() {} });
  const lines = new EventRedactor(redactor);
  let room = MAX_PUT_OFF_BYTES;
  return {
    write(event) {
      if (event.kind !== 'stderr') {
        redactor.learnLater(() => learner.write(event));
        room -= EVENT_OVERHEAD + (event.kind === 'frame' ? event.frame.content.length : 0);
        if (room < 0) redactor.catchUp();
      }
      sink.write(event.kind === 'stderr' ? lines.redact(event) : event);
    },
    flush: () => sink.flush?.(),
  };
}
